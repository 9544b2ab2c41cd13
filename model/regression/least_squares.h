/* Least squares on a stack of terms, by a Cholesky factor that grows a row for each column. With R
 * the design's correlations, S the columns and Y the responses:
 *
 *     L Lᵀ = R[S, S],   Z = L⁻¹ R[S, Y],   residual sums = R[Y, Y] − Zᵀ Z,   slopes = L⁻ᵀ Z
 *
 * A column is aliased, and passed over, if those before it leave less than `min_residual` of
 * its variance. What is computed depends on the stack alone, never on how it came about. */
#ifndef CHD_MODEL_REGRESSION_LEAST_SQUARES_H
#define CHD_MODEL_REGRESSION_LEAST_SQUARES_H

#include "model/regression/design.h"

/* Owns all but `design`. */
typedef struct chd_least_squares {
    const chd_design *design;
    int depth, rank; /* how many terms are on the stack, and how many of their columns count */
    int room;        /* for columns; more would leave no degree of freedom */
    int *terms, *ranks_below;
    int *columns;
    double *factor;      /* the rows of L, packed */
    double *projections; /* Z, with `room` numbers for each response */
    double *residual;    /* responses × responses; see chd_least_squares_residual */
    double *work;
    uint16_t *identity;
    uint64_t operations; /* a running count of multiplications, roughly */
} chd_least_squares;

/* The caller clears `fit`, also on failure. */
chd_status chd_least_squares_init(chd_least_squares *fit, const chd_design *design);
/* The same without room for the responses' residual sums, which must then not be asked for. */
chd_status chd_least_squares_init_for_slopes(chd_least_squares *fit, const chd_design *design);
void chd_least_squares_clear(chd_least_squares *fit);

/* Returns how many of the term's columns are not aliased. O(width × rank²). */
int chd_least_squares_push(chd_least_squares *fit, int term);
void chd_least_squares_cut(chd_least_squares *fit, int depth);

/* Pushes the design's terms in order, until the stack has `depth`. It may be cancelled. */
chd_status chd_least_squares_fill(chd_reporter *reporter, chd_least_squares *fit, int depth);

/* Fills the lower triangle of fit->residual, on the scale of correlations, and returns it. */
double *chd_least_squares_residual(chd_least_squares *fit);

/* The log-determinant of that; −∞ if it is singular. */
double chd_least_squares_log_determinant(chd_least_squares *fit);

/* Sets the slope of each of the design's columns, in the data's units. It is `absent` for one that
 * is aliased or not on the stack. */
void chd_least_squares_slopes(chd_least_squares *fit, int response, double absent, double *slopes);

/* xᵀ A⁻¹ x, where A holds the centred sums of the columns that count and x has a number for each of
 * them: the variance of that combination of slopes, over the response's. It spoils x. */
double chd_least_squares_variance(const chd_least_squares *fit, double *x);

/* Warns of the terms that have aliased columns. The stack must hold the design's first terms. */
void chd_warn_of_aliases(const chd_reporter *reporter, const chd_least_squares *fit);

#endif
