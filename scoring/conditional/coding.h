/* Variables as the columns of a regression: a continuous one is its own column, and a discrete one
 * has an indicator for each level but its commonest. */
#ifndef CHD_SCORING_CONDITIONAL_CODING_H
#define CHD_SCORING_CONDITIONAL_CODING_H

#include "scoring/statistics.h"

enum {
    CHD_MAX_CODED_LEVELS = 64, /* a variable with more has no columns, and is no predictor */
    CHD_MAX_DESIGN_COLUMNS = 256
};

typedef struct chd_coded_variable {
    int width;      /* its columns */
    int reference;  /* the level that has none */
    uint32_t first; /* its first column among those of all the variables */
} chd_coded_variable;

typedef struct chd_column_pair {
    uint64_t key; /* 0 in an empty slot */
    double correlation;
} chd_column_pair;

/* One thread's. It borrows the statistics and owns the rest. Correlations between columns cost
 * O(rows) when first wanted, and are then remembered. */
typedef struct chd_coding {
    const chd_statistics *statistics;
    chd_coded_variable *variables;
    uint32_t columns;
    double *counts; /* of each indicator */
    chd_column_pair *known;
    size_t slots;
    double *table, *matrix;
} chd_coding;

/* Fills a zeroed struct, which is to be released even on failure. */
chd_status chd_coding_init(chd_coding *coding, const chd_statistics *statistics);
void chd_coding_release(chd_coding *coding);

/* The column of a level among its variable's, or −1 for the reference. */
static inline int chd_level_column(const chd_coded_variable *variable, int level) {
    return level == variable->reference ? -1 : level - (level > variable->reference);
}

typedef struct chd_linear_fit {
    /* log |residual covariance| of the response's columns, each scaled to variance 1. It is NaN if
     * the regression cannot be solved. */
    double log_residual;
    double last_slope; /* of the last predictor, if it and the response are one column each */
} chd_linear_fit;

/* Least squares, for predictors of at most CHD_MAX_DESIGN_COLUMNS columns. O(columns³). */
chd_linear_fit chd_regress_linearly(chd_coding *coding, int response, const uint16_t *predictors,
                                    int count);

/* These two read the factor that the last call left, and repeat its arguments. The fit must have
 * been solved, and the response be one column. Both are O(columns²). */

/* The slope of each of the predictors' columns. */
void chd_fitted_slopes(const chd_coding *coding, const uint16_t *predictors, int count,
                       double slopes[static CHD_MAX_DESIGN_COLUMNS]);

/* The slope that a newcomer of one column would have beside the predictors. */
double chd_added_slope(chd_coding *coding, int response, const uint16_t *predictors, int count,
                       int newcomer);

#endif
