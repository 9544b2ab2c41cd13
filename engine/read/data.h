/* Data ready to be modelled: every variable is typed, varies, and has no gaps. */
#ifndef CHD_ENGINE_READ_DATA_H
#define CHD_ENGINE_READ_DATA_H

#include <stdint.h>

#include "chordata.h"

typedef struct chd_column {
    char *name;
    double *values;  /* one per row if continuous and read as rows, otherwise NULL */
    uint16_t *codes; /* one per row if discrete, otherwise NULL */
    char **labels;   /* one per level */
    int levels;      /* 0 if continuous */
} chd_column;

/* A column of the source that is not a variable. */
typedef struct chd_left_out {
    char *name;
    const char *reason; /* static: "constant", "identifier", "date", "excluded" and the like */
} chd_left_out;

typedef enum chd_layout {
    CHD_LAYOUT_ROWS,
    CHD_LAYOUT_COUNTS,   /* a contingency table: `weights` are its counts */
    CHD_LAYOUT_WEIGHTED, /* `weights` are survey weights, scaled to the effective sample size */
    CHD_LAYOUT_MATRIX    /* no rows, only `covariance` */
} chd_layout;

/* Owns everything it points to. */
struct chd_data {
    char *source; /* what to call it in messages; valid UTF-8 */
    chd_layout layout;
    chd_column *columns;
    int count;
    size_t rows;
    double *weights;    /* one per row, or NULL */
    double *covariance; /* count × count, with divisor n − 1, or NULL */
    double n;           /* the sample size; at least 3 */

    size_t rows_dropped; /* for their gaps, and not counted in `rows` */
    chd_left_out *left_out;
    int left_out_count;
};

/* The index of the variable with exactly this name, or -1. */
int chd_data_find(const chd_data *data, const char *name);

#endif
