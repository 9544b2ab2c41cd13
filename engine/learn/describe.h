/* The result of `learn` and `score`. */
#ifndef CHD_ENGINE_LEARN_DESCRIBE_H
#define CHD_ENGINE_LEARN_DESCRIBE_H

#include "report/describe_graph.h"
#include "search/learn/fit.h"

/* Takes over `fit`, also on failure. */
chd_status chd_fit_result(chd_context *context, chd_fit *fit, chd_result **result);

/* Adds the members, and the remarks that read them. */
void chd_describe_fit(chd_report *report, const chd_fit *fit);
void chd_remark_on_fit(chd_report *report, const chd_fit *fit);

/* For a fit that has `accuracy`. */
void chd_add_node_intervals(chd_member *nodes, const chd_fit *fit);
void chd_describe_accuracy(chd_report *report, const chd_fit *fit);
void chd_remark_on_case_dropping(chd_report *report, const chd_fit *fit);

/* Whether pair `e` of the bootstrap is one that most resamples chose but the best graph lacks. */
bool chd_is_passed_over(const chd_fit *fit, size_t e);

chd_ranked_graphs chd_top_graphs_of(const chd_fit *fit);

/* Whether its edges have signs apart from their strengths. */
bool chd_has_signs(const chd_fit *fit);

#endif
