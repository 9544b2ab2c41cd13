/* Everything that `sample` reports. */
#ifndef CHD_ENGINE_SAMPLE_REPORT_H
#define CHD_ENGINE_SAMPLE_REPORT_H

#include "report/describe_graph.h"
#include "search/learn/fit.h"
#include "search/sample/sample.h"

/* Owns everything it points to, but for `data`. */
typedef struct chd_sample_report {
    const chd_data *data;
    chd_distribution distribution;
    chd_fit *best;   /* of the first of the distribution's graphs */
    bool has_budget; /* the user gave one */

    chd_edges median; /* the pairs more probable than not, sorted */
    bool median_is_chordal;
    chd_node *nodes; /* in that graph, weighted by probability */
} chd_sample_report;

void chd_sample_report_free(void *body);

/* Takes over `sample`, also on failure. */
chd_status chd_sample_result(chd_context *context, chd_sample_report *sample, chd_result **result);

chd_top_graphs chd_sampled_top_graphs(const chd_sample_report *sample);

/* The summary opens with the warning, if there is cause. Its other remarks read the members. */
void chd_warn_of_disagreement(chd_report *report, const chd_sample_report *sample);
void chd_remark_on_sample(chd_report *report, const chd_sample_report *sample);

#endif
