/* A graph fitted to data: everything that `learn` and `score` report. */
#ifndef CHD_ENGINE_LEARN_FIT_H
#define CHD_ENGINE_LEARN_FIT_H

#include "engine/learn/imputation.h"
#include "engine/learn/nodes.h"
#include "engine/resample/bootstrap.h"

typedef struct chd_fitted_edge {
    int u, v;
    bool is_correlation; /* both ends are continuous, and strength is their partial correlation in
                            the fitted model; otherwise it is the least conditional mutual
                            information I(u; v | rest of the clique) over its cliques, in nats */
    double strength;
    double support;   /* the least gain(u, v | rest of the clique) over its cliques, in nats */
    double precision; /* the entry of the fitted precision matrix, for Gaussian data */
} chd_fitted_edge;

/* Owns everything it points to, but for `data` and `score_traits`. */
typedef struct chd_fit {
    const chd_data *data;
    chd_imputation *imputation; /* if the data have gaps: what the statistics and score are of */
    chd_statistics *statistics;
    chd_adjustment adjustment;
    const chd_score_traits *score_traits;

    chd_decomposition decomposition;
    chd_fitted_edge *edges; /* sorted by (u, v) */
    size_t edge_count;
    double *precision_diagonal; /* for Gaussian data, otherwise NULL */
    chd_node *nodes;            /* one per variable; see chd_fit_nodes */

    double score, empty_score;
    double log_likelihood, parameters;
    double deviance, deviance_df, deviance_p; /* against the saturated model; NaN if that
                                                      cannot be fitted or is too large to matter */
    size_t fill_edges;                        /* added to make a stated graph chordal */

    bool searched; /* the rest is for `learn` alone */
    chd_outcome outcome;
    double *shares;   /* of outcome.graphs; upper bounds where outcome.log_total is NaN */
    int clique_limit; /* the most variables allowed in a clique; 0 if no one number says it */
    bool limit_binds;
    chd_bootstrap *bootstrap; /* or NULL */
} chd_fit;

/* Fits an allowed graph, whose edges are sorted, and fills in all that `score` reports. On success
 * the fit has taken over the set-up's statistics and adjustment, so it must outlive any use of the
 * scorer. */
chd_status chd_fit_graph(chd_setup *setup, const chd_edges *edges, chd_fit **fit);

/* Gives the fit its `nodes`, with each edge weighing the magnitude of its strength. */
chd_status chd_fit_nodes(const chd_context *context, chd_setup *setup, chd_fit *fit);

void chd_fit_free(chd_fit *fit);

#endif
