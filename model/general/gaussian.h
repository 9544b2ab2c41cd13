/* The exact fit of Gaussian data on any graph. fit.h is the way in from other folders. */
#ifndef CHD_MODEL_GENERAL_GAUSSIAN_H
#define CHD_MODEL_GENERAL_GAUSSIAN_H

#include "model/general/fit.h"

/* chd_fit_general but for the supports, on the graph's vertices in an ascending set; NULL is all of
 * them. The edges number the vertices by their place in the set, as the fit's arrays do. */
chd_status chd_fit_gaussian(const chd_fit_request *request, const uint16_t *set, int size,
                            const chd_edges *edges, chd_general_fit *fit);

/* Adds the supports to a fit of the whole graph that has its precision matrix. */
chd_status chd_gaussian_supports(const chd_fit_request *request, const chd_edges *edges,
                                 chd_general_fit *fit);

/* What the score takes for an edge of a component that is not complete, against its log-likelihood:
 * the cost of a parameter, the bias of the fit, and the graph prior. */
double chd_gaussian_edge_price(const chd_scorer *scorer);

#endif
