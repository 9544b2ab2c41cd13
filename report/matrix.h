/* A symmetric matrix over the variables, as CSV: whole, or its entries other than zero. */
#ifndef CHD_REPORT_MATRIX_H
#define CHD_REPORT_MATRIX_H

#include <stdio.h>

#include "data/data.h"

typedef struct chd_matrix_entry {
    int u, v; /* u < v */
    double value;
} chd_matrix_entry;

/* Everything is borrowed. */
typedef struct chd_sparse_matrix {
    const chd_data *data;
    const chd_matrix_entry *entries; /* sorted by (u, v) */
    size_t count;
    const double *diagonal; /* or NULL, if it is `constant` throughout */
    double constant;
} chd_sparse_matrix;

/* In the form that the option "sparse" asks for. */
void chd_write_matrix(const chd_context *context, const chd_sparse_matrix *matrix, FILE *stream);

#endif
