/* The Cholesky factor of a symmetric matrix whose entries off the diagonal are a graph's edges, and
 * the entries of its inverse at the same places. No vertices × vertices matrix is formed: the
 * factor is sparse but for a dense block, which holds the vertices that fill has nearly all joined.
 *
 * A matrix is passed as its diagonal followed by one number for each edge. */
#ifndef CHD_MODEL_GENERAL_SPARSE_FACTOR_H
#define CHD_MODEL_GENERAL_SPARSE_FACTOR_H

#include "graph/elimination.h"

/* Owns its arrays. `entries` holds the pivots of the sparse columns, then the rest of those
 * columns, then the dense block. */
typedef struct chd_sparse_factor {
    int vertices, dense;
    chd_elimination pattern;
    size_t count, size; /* of a matrix as passed, and of `entries` */
    size_t *places;     /* of each number of a matrix within `entries` */
    double *entries, *column;
    double work; /* of factorising and inverting, in about nanoseconds */
} chd_sparse_factor;

/* Returns CHD_ERROR_LIMIT if the fill is too large to work with. Clearing is safe after a failure,
 * and on all zeros. */
chd_status chd_sparse_factor_init(chd_sparse_factor *factor, int vertices, const chd_edges *edges);
void chd_sparse_factor_clear(chd_sparse_factor *factor);

/* Returns the log-determinant, or −∞ if the matrix is not positive definite. */
double chd_sparse_factorise(chd_sparse_factor *factor, const double *matrix);

/* Follows a factorisation that succeeded, and uses it up. */
void chd_sparse_invert(chd_sparse_factor *factor, double *inverse);

#endif
