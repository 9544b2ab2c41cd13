/* Comparing the strengths of edges, which in mixed data come in two measures. */
#ifndef CHD_ENGINE_WRITE_STRENGTH_H
#define CHD_ENGINE_WRITE_STRENGTH_H

#include <math.h>

#include "engine/learn/fit.h"

/* The correlation of two Gaussians that share this information: I = −½ log(1 − ρ²). */
static inline double chd_correlation_worth(double information) {
    return sqrt(-expm1(-2 * fmax(information, 0)));
}

/* From 0 to 1, whichever the measure. */
static inline double chd_edge_magnitude(const chd_fitted_edge *edge) {
    return edge->is_correlation ? fabs(edge->strength) : chd_correlation_worth(edge->strength);
}

#endif
