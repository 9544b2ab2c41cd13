/* How often each edge is chosen when the graph is learned again from resampled observations. */
#ifndef CHD_SEARCH_LEARN_BOOTSTRAP_H
#define CHD_SEARCH_LEARN_BOOTSTRAP_H

#include "search/learn/settings.h"

typedef struct chd_stability {
    double frequency; /* the proportion of the resamples whose graph has the edge */
    double low, high; /* the middle 95% of its strengths, which are 0 where it is absent */
} chd_stability;

/* Owns its arrays. */
typedef struct chd_bootstrap {
    int asked, count;         /* of resamples; they differ after an interruption */
    chd_edges *graphs;        /* of each */
    double **weights;         /* of each one's edges, as in a chd_network */
    chd_edges *decomposable;  /* the best such graph of each, which may be the same */
    chd_edges chosen;         /* the pairs in any of them, sorted */
    chd_stability *stability; /* of each of those */
} chd_bootstrap;

/* Takes over the graphs of any resamples that `persistence` holds. `bootstrap` is NULL if the work
 * was stopped before any resample had its graph. */
chd_status chd_run_bootstrap(chd_reporter *reporter, const chd_learn_settings *settings,
                             const chd_persistence *persistence, const chd_data *data,
                             chd_bootstrap **bootstrap);
void chd_bootstrap_free(chd_bootstrap *bootstrap);

/* Of any pair, chosen or not. */
chd_stability chd_stability_of(const chd_bootstrap *bootstrap, int u, int v);

#endif
