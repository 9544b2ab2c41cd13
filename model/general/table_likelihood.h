/* The exact score of a graph on discrete or mixed data, where it is within reach: while every prime
 * component is complete, or is discrete and has a small chordal cover.
 *
 * Mixed data get one more vertex, numbered last and joined to every discrete variable, so that a
 * graph is split only where the conditional Gaussian likelihood splits. */
#ifndef CHD_MODEL_GENERAL_TABLE_LIKELIHOOD_H
#define CHD_MODEL_GENERAL_TABLE_LIKELIHOOD_H

#include "graph/primes.h"
#include "model/general/fit.h"
#include "scoring/conditional/margins.h"

/* One thread's. It borrows the request and owns the rest. */
typedef struct chd_table_fitter {
    const chd_fit_request *request;
    const chd_statistics *statistics;
    chd_evaluator *evaluator;
    int largest_set;
    chd_margins margins;
    double *singles; /* the log-likelihood of each variable */
    double work;     /* counted, in about nanoseconds */
} chd_table_fitter;

/* Clearing is safe after a failure. */
chd_status chd_table_fitter_init(chd_table_fitter *fitter, const chd_fit_request *request);
void chd_table_fitter_clear(chd_table_fitter *fitter);

/* Without the graph prior. The score is NaN if it is out of reach, and −∞ if a set is refused. */
typedef struct chd_table_score {
    double score, log_likelihood, parameters;
} chd_table_score;

/* A graph split into its prime components. It owns everything. */
typedef struct chd_split_graph {
    chd_adjacency graph; /* with any extra vertex */
    chd_decomposition primes;
    chd_table_score *scores, total; /* each part's is less that of its separator */
    double *works;
} chd_split_graph;

/* The caller clears `split`, also on failure. */
chd_status chd_score_table_graph(chd_table_fitter *fitter, const chd_edges *edges,
                                 chd_split_graph *split);
void chd_split_graph_clear(chd_split_graph *split);

/* What a graph of finite score loses without one edge, from a refit of the components that hold it.
 * The loss is out of reach if those took more than `max_work` to fit. */
chd_status chd_table_edge_loss(chd_table_fitter *fitter, const chd_split_graph *split,
                               chd_edge edge, double max_work, chd_table_score *loss);

#endif
