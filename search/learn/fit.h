/* A graph fitted to data: everything that `learn` and `score` report. */
#ifndef CHD_SEARCH_LEARN_FIT_H
#define CHD_SEARCH_LEARN_FIT_H

#include "model/factors/factors.h"
#include "model/fit/nodes.h"
#include "model/fit/strength.h"
#include "model/general/fit.h"
#include "model/model.h"
#include "search/learn/bootstrap.h"

/* Owns everything it points to, but for `data` and `score_traits`. */
typedef struct chd_fit {
    const chd_data *data;
    chd_imputation *imputation; /* if values are missing: what the statistics and score are of */
    chd_statistics *statistics;
    chd_adjustment adjustment;
    const chd_score_traits *score_traits;

    bool allows_any_graph; /* it was not confined to decomposable ones, and its edges have signs */
    bool is_general;       /* it is not decomposable, and `decomposition` is of a chordal cover */
    const char *surrogate; /* as in chd_general_fit */
    size_t approximate_supports;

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

    bool searched;             /* the rest is for `learn` alone */
    chd_outcome outcome;       /* its graphs are decomposable */
    double edge_probability;   /* if it was learned; otherwise 0 */
    double decomposable_score; /* of outcome.graphs[0], on the scale of `score`; NaN if that lacks
                                  required edges */
    size_t edges_dropped, edges_added; /* from that graph to this */
    double score_forgone;  /* how much more a graph scored that was too far from chordal for that */
    double *probabilities; /* of outcome.graphs; upper bounds where outcome.log_total is NaN */
    int clique_limit;      /* the most variables allowed in a clique; 0 if no one number says it */
    bool limit_binds;
    bool allows_factors;
    chd_factors factors; /* the statistics, edges and nodes are given these */
    double
        factor_gain; /* without them: at least what one would add to the score, if that is much */
    chd_bootstrap *bootstrap;      /* or NULL */
    struct chd_accuracy *accuracy; /* what follows from it; see accuracy.h; or NULL */
} chd_fit;

/* Fits an allowed graph, whose edges are sorted, and fills in all that `score` reports. On success
 * the fit has taken over the set-up's statistics and adjustment, so it must outlive any use of the
 * scorer. */
chd_status chd_fit_graph(chd_setup *setup, const chd_edges *edges, chd_fit **fit);

/* The same for a graph that is not decomposable. The request says whether supports are wanted, and
 * where to start. A graph with no fit gives CHD_ERROR_GRAPH, and one too large CHD_ERROR_LIMIT;
 * they and CHD_ERROR_CANCELLED have a message if there is a reporter. */
chd_status chd_fit_any_graph(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                             chd_fit_request request, chd_fit **fit);

/* Sets `allows_any_graph`, and the signs that go with it. */
chd_status chd_fit_signs(chd_fit *fit);

/* Fills an empty list, which the caller clears, also on failure. */
chd_status chd_fit_edges(const chd_fit *fit, chd_edges *edges);

/* Likewise, with each edge's chd_edge_weight. */
chd_status chd_fit_network(const chd_fit *fit, chd_network *network);

/* Gives the fit the `nodes` of that network. */
chd_status chd_fit_nodes(const chd_reporter *reporter, chd_setup *setup, chd_fit *fit);

/* Fits the first graph of an outcome. Missing values are first imputed under it, unless the outcome
 * has other graphs, whose scores must stay comparable. */
chd_status chd_fit_best_decomposable(chd_reporter *reporter, chd_setup *setup, chd_outcome *outcome,
                                     chd_fit **fit);

/* Makes a fit to completed data speak of the observed ones, and takes over the set-up's imputation.
 * With complete data it does nothing. */
chd_status chd_fit_observed(chd_reporter *reporter, chd_setup *setup, chd_fit *fit);

/* The model that averages the bootstrap's graphs equally if there are any, or else the best graphs
 * by their probabilities. With a discrete variable each is a decomposable one. `class_name` is as
 * in chd_model_source. */
chd_status chd_fit_model(chd_reporter *reporter, const chd_fit *fit, const char *class_name,
                         chd_model **model);

/* Whether the model has the best decomposable graph in place of the fit's own. */
bool chd_model_is_stand_in(const chd_fit *fit);

void chd_fit_free(chd_fit *fit);

#endif
