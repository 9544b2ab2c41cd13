/* How much each edge of a fitted decomposable graph matters. For others see any_graph.h. */
#ifndef CHD_MODEL_FIT_STRENGTH_H
#define CHD_MODEL_FIT_STRENGTH_H

#include <math.h>

#include "model/fit/setup.h"

typedef struct chd_fitted_edge {
    int u, v;
    bool is_correlation; /* both ends are continuous, and strength is their partial correlation in
                            the fitted model; otherwise it is the least conditional mutual
                            information I(u; v | rest of the clique) over its cliques, in nats */
    double strength;
    double support;   /* the least gain(u, v | rest of the clique) over its cliques, in nats */
    double precision; /* the entry of the fitted precision matrix, for Gaussian data */
    int sign;         /* see chd_edge_signs; 0 unless the fit has signs */
} chd_fitted_edge;

/* Fills one entry of `fitted` for each edge, and `diagonal`, which comes in as zeros, with that of
 * the precision matrix for each continuous variable. */
chd_status chd_measure_edges(const chd_setup *setup, const chd_edges *edges,
                             const chd_decomposition *decomposition, chd_fitted_edge *fitted,
                             double *diagonal);

/* The correlation of two Gaussians that share this information: I = −½ log(1 − ρ²). */
static inline double chd_correlation_worth(double information) {
    return sqrt(-expm1(-2 * fmax(information, 0)));
}

/* From 0 to 1, whichever the measure. */
static inline double chd_edge_magnitude(const chd_fitted_edge *edge) {
    return edge->is_correlation ? fabs(edge->strength) : chd_correlation_worth(edge->strength);
}

/* That magnitude, from −1 to 1. An edge that has no sign counts as positive. */
static inline double chd_edge_weight(const chd_fitted_edge *edge) {
    return edge->is_correlation ? edge->strength
                                : (edge->sign < 0 ? -1 : 1) * chd_correlation_worth(edge->strength);
}

#endif
