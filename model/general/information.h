/* The Fisher information of one Gaussian observation about entries of its precision matrix K. With
 * Σ = K⁻¹, that of the pairs (u, v) and (w, x) is Σ[u,w] Σ[v,x] + Σ[u,x] Σ[v,w]. A pair (v, v)
 * stands for half the diagonal entry, which puts it under the same formula. */
#ifndef CHD_MODEL_GENERAL_INFORMATION_H
#define CHD_MODEL_GENERAL_INFORMATION_H

#include "graph/edges.h"

enum {
    /* The most parameters whose information matrix is formed. It takes 128 MB, and the one call
     * that factorises it about half a second. */
    CHD_MAX_INFORMATION = 4096
};

/* Fills the vertices × vertices matrix Σ from the diagonal of K followed by its entry for each
 * edge. Returns false if K is not positive definite. */
bool chd_dense_covariance(int vertices, const chd_edges *edges, const double *precision,
                          double *covariance);

/* Sets row[i] to the information of `pair` and pairs[i]. */
void chd_information_row(int vertices, const double *covariance, chd_edge pair,
                         const chd_edge *pairs, size_t count, double *row);

/* Fills `factor` with the count × count information of the pairs, as chd_cholesky leaves it.
 * Returns false if rounding has made it singular. */
bool chd_factorise_information(int vertices, const double *covariance, const chd_edge *pairs,
                               size_t count, double *factor);

/* Of the first and the last of those, in about nanoseconds. */
double chd_information_work(int vertices, size_t count);

/* Each vertex with itself, and then the edges: for free(), or NULL if memory ran out. */
chd_edge *chd_parameter_pairs(int vertices, const chd_edges *edges);

#endif
