/* The measures of a fitted graph that need not be decomposable, in the forms that decomposable ones
 * have. Edges are sorted. */
#ifndef CHD_MODEL_FIT_ANY_GRAPH_H
#define CHD_MODEL_FIT_ANY_GRAPH_H

#include "model/fit/strength.h"
#include "model/general/fit.h"

/* Whether the graph is chordal and, for mixed data, has no forbidden path. */
chd_status chd_is_decomposable(const chd_setup *setup, const chd_edges *edges,
                               bool *is_decomposable);

/* The cliques of a chordal graph that holds the edges. Where a prime component is so large that its
 * cliques could take gigabytes to list, the components themselves are the cliques. */
chd_status chd_decompose_cover(int vertices, const chd_edges *edges, chd_decomposition *cover);

/* As chd_measure_edges, from a fit with its strengths and supports. `diagonal` may be NULL. */
void chd_take_measures(const chd_setup *setup, const chd_edges *edges,
                       const chd_general_fit *general, chd_fitted_edge *fitted, double *diagonal);

/* Sets the `sign` of each edge of discrete or mixed data. */
chd_status chd_sign_edges(const chd_statistics *statistics, const chd_edges *edges,
                          chd_fitted_edge *fitted);

#endif
