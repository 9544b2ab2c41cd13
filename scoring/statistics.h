/* What the scores need to know of the data. Statistics never change, so threads share them. */
#ifndef CHD_SCORING_STATISTICS_H
#define CHD_SCORING_STATISTICS_H

#include <stdint.h>

#include "base/reporter.h"

typedef enum chd_kind {
    CHD_GAUSSIAN,
    CHD_DISCRETE,
    CHD_MIXED
} chd_kind;

/* One variable's rows, with none missing: `values` if it is continuous, otherwise `codes`. */
typedef struct chd_variable {
    const double *values;
    const uint16_t *codes; /* each below `levels` */
    int levels;
} chd_variable;

typedef struct chd_statistics chd_statistics;

#define CHD_MAX_ROWS ((size_t)1 << 30)

enum {
    CHD_COUNT_PARTS =
        8 /* tables are counted fastest if weights are whole, or multiples of 1/this */
};

/* `weights` says how many observations each row stands for; NULL means one. They may be zero or
 * fractional, and n is their sum. The rows and weights are borrowed, and must outlive the
 * statistics. CHD_ERROR_LIMIT is for more than CHD_MAX_ROWS, and CHD_ERROR_DATA for a column
 * whose spread overflows. */
chd_status chd_statistics_from_rows(const chd_variable *variables, int count, size_t rows,
                                    const double *weights, chd_statistics **statistics);

/* The same, but it reports the progress of large cross products, and may be cancelled. */
chd_status chd_statistics_with_progress(chd_reporter *reporter, const chd_variable *variables,
                                        int count, size_t rows, const double *weights,
                                        chd_statistics **statistics);

/* Copies `sums`, the count × count matrix A of centred sums of squares and products of n
 * observations, with those degrees of freedom ν. */
chd_status chd_statistics_from_sums(const double *sums, int count, double n,
                                    double degrees_of_freedom, chd_statistics **statistics);

/* Whether correlations are computed from the columns when wanted, and no count × count matrix is
 * held. That is so for more than 4,096 variables that outnumber their rows. */
bool chd_statistics_are_wide(const chd_statistics *statistics);
bool chd_would_be_wide(int count, size_t rows);

/* For wide Gaussian statistics: those of what is left of the variables past the first `regressors`.
 * The v-th of them loses slopes[v · regressors + c] times the deviation of each regressor c. They
 * have those degrees of freedom, borrow nothing, and count as made from sums. */
chd_status chd_statistics_of_residuals(const chd_statistics *whole, int regressors,
                                       const double *slopes, double degrees_of_freedom,
                                       chd_statistics **statistics);

/* Makes singular also the sets that leave less than this fraction of a variable's variance. Only
 * before a scorer is made. */
void chd_statistics_allow_for_rounding(chd_statistics *statistics, double fraction);

void chd_statistics_free(chd_statistics *statistics);

chd_kind chd_statistics_kind(const chd_statistics *statistics);
int chd_statistics_variables(const chd_statistics *statistics);
double chd_statistics_n(const chd_statistics *statistics);

/* ν, the degrees of freedom of the sums A. */
double chd_statistics_degrees_of_freedom(const chd_statistics *statistics);

/* 0 for a continuous variable. */
int chd_statistics_levels(const chd_statistics *statistics, int variable);

/* Of continuous variables, over all rows: A[u][v] = correlation(u, v) · spread(u) · spread(v). */
double chd_statistics_correlation(const chd_statistics *statistics, int u, int v);
double chd_statistics_spread(const chd_statistics *statistics, int variable);

/* Of a continuous variable; NaN for statistics made from sums. */
double chd_statistics_mean(const chd_statistics *statistics, int variable);

#endif
