/* Everything that `sample` reports. */
#ifndef CHD_ENGINE_SAMPLE_REPORT_H
#define CHD_ENGINE_SAMPLE_REPORT_H

#include "report/describe_graph.h"
#include "search/learn/fit.h"
#include "search/posterior/posterior.h"
#include "search/posterior/strengths.h"

/* Owns everything it points to, but for `data`. */
typedef struct chd_sample_report {
    const chd_data *data;
    chd_imputation *imputation; /* if values are missing: what was sampled on */
    double effective_n;         /* of latent data */
    chd_distribution distribution;
    const chd_score_traits *score;
    bool has_budget; /* the user gave one */

    bool allows_any_graph;            /* and not only decomposable ones */
    chd_target_settings target;       /* this and the next only if so */
    chd_averaged_strength *strengths; /* of the distribution's pairs */

    /* Of the first of the distribution's graphs, or of a chordal cover of it. */
    chd_decomposition decomposition;
    bool limit_binds;

    chd_edges median; /* the pairs more probable than not, sorted */
    bool median_is_chordal;
    double false_edges; /* how many of them are expected to be */
    chd_node *nodes;    /* in that graph, weighted by those strengths */
} chd_sample_report;

void chd_sample_report_free(void *body);

/* Samples decomposable graphs under the context's options, in this process alone and with no
 * checkpoint. The caller clears the distribution, also on failure. */
chd_status chd_sample_decomposable(chd_context *context, const chd_data *data,
                                   chd_distribution *distribution);

void chd_describe_sample(chd_report *report, const chd_sample_report *sample);

/* Takes over `sample`, also on failure. */
chd_status chd_sample_result(chd_context *context, chd_sample_report *sample, chd_result **result);

chd_ranked_graphs chd_sampled_top_graphs(const chd_sample_report *sample);

/* The summary opens with the warning, if there is cause. Its other remarks read the members. */
void chd_warn_of_disagreement(chd_report *report, const chd_sample_report *sample);
void chd_remark_on_sample(chd_report *report, const chd_sample_report *sample);

#endif
