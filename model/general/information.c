#include "model/general/information.h"

#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"

bool chd_dense_covariance(int vertices, const chd_edges *edges, const double *precision,
                          double *covariance) {
    size_t p = (size_t)vertices;
    memset(covariance, 0, p * p * sizeof *covariance);
    for (size_t v = 0; v < p; v++) {
        covariance[v * p + v] = precision[v];
    }
    for (size_t e = 0; e < edges->count; e++) {
        covariance[edges->items[e].u * p + edges->items[e].v] = precision[p + e];
    }
    if (chd_cholesky(vertices, covariance) != 0 || !chd_cholesky_invert(vertices, covariance)) {
        return false;
    }
    for (size_t u = 0; u < p; u++) {
        for (size_t v = 0; v < u; v++) {
            covariance[u * p + v] = covariance[v * p + u];
        }
    }
    return true;
}

void chd_information_row(int vertices, const double *covariance, chd_edge pair,
                         const chd_edge *pairs, size_t count, double *row) {
    const double *of_u = covariance + (size_t)pair.u * vertices;
    const double *of_v = covariance + (size_t)pair.v * vertices;
    for (size_t i = 0; i < count; i++) {
        row[i] = of_u[pairs[i].u] * of_v[pairs[i].v] + of_u[pairs[i].v] * of_v[pairs[i].u];
    }
}

bool chd_factorise_information(int vertices, const double *covariance, const chd_edge *pairs,
                               size_t count, double *factor) {
    for (size_t a = 0; a < count; a++) {
        chd_information_row(vertices, covariance, pairs[a], pairs + a, count - a,
                            factor + a * count + a);
    }
    return chd_cholesky((int)count, factor) == 0;
}

double chd_information_work(int vertices, size_t count) {
    double p = vertices, m = (double)count;
    return 1000 + p * p * (10 + p / 30) + m * m * (3 + m / 100);
}

chd_edge *chd_parameter_pairs(int vertices, const chd_edges *edges) {
    chd_edge *pairs = calloc((size_t)vertices + edges->count, sizeof *pairs);
    for (int v = 0; pairs && v < vertices; v++) {
        pairs[v] = (chd_edge){(uint16_t)v, (uint16_t)v};
    }
    for (size_t e = 0; pairs && e < edges->count; e++) {
        pairs[vertices + e] = edges->items[e];
    }
    return pairs;
}
