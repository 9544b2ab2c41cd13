/* A precision matrix in the manner of the G-Wishart with 3 degrees of freedom and unit scale
 * (Lenkoski 2013), as BDgraph's bdgraph.sim draws it: a Wishart matrix is inverted, and the graph
 * is fitted to that covariance. Here it is standardised first, which changes only the units. */
#include <math.h>
#include <stdlib.h>

#include "base/linalg/dense.h"
#include "model/general/selection.h"
#include "model/simulate/truth.h"

enum {
    DEGREES_OF_FREEDOM = 3
};

/* Bartlett's factor U of a Wishart matrix UᵀU, which has DEGREES_OF_FREEDOM + p − 1 of them. */
static void draw_factor(size_t p, chd_random *random, double *factor) {
    for (size_t u = 0; u < p; u++) {
        double chi_square = 0;
        for (size_t i = u + 1; i < p + DEGREES_OF_FREEDOM; i++) {
            chi_square += pow(chd_random_normal(random), 2);
        }
        factor[u * p + u] = sqrt(chi_square);
        for (size_t v = u + 1; v < p; v++) {
            factor[u * p + v] = chd_random_normal(random);
        }
    }
}

static chd_status draw_correlations(size_t p, const chd_edges *edges, chd_random *random,
                                    double *correlations) {
    double *covariance = calloc(p * p, sizeof *covariance);
    if (!covariance) {
        return CHD_ERROR_MEMORY;
    }
    draw_factor(p, random, covariance);
    chd_cholesky_invert((int)p, covariance); /* its diagonal is positive */
    for (size_t v = 0; v < p; v++) {
        correlations[v] = 1;
    }
    for (size_t e = 0; e < edges->count; e++) {
        size_t u = edges->items[e].u, v = edges->items[e].v;
        correlations[p + e] =
            covariance[u * p + v] / sqrt(covariance[u * p + u] * covariance[v * p + v]);
    }
    free(covariance);
    return CHD_OK;
}

chd_status chd_draw_wishart(int vertices, const chd_edges *edges, chd_random *random,
                            chd_limits *limits, double *precision) {
    size_t p = (size_t)vertices;
    double *correlations = calloc(p + edges->count, sizeof *correlations);
    chd_status status =
        correlations ? draw_correlations(p, edges, random, correlations) : CHD_ERROR_MEMORY;
    for (size_t a = 0; a < p + edges->count; a++) {
        precision[a] = a < p;
    }
    chd_selection selection = {vertices, edges, correlations, precision, .tolerance = 1e-10};
    status = status ? status : chd_select_within_limits(&selection, limits);
    free(correlations);
    return !status && isinf(selection.log_determinant) ? CHD_ERROR_GRAPH : status;
}
