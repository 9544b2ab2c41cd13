/* The columns of a regression, and their cross products. */
#ifndef CHD_MODEL_REGRESSION_DESIGN_H
#define CHD_MODEL_REGRESSION_DESIGN_H

#include "data/data.h"
#include "data/terms.h"
#include "scoring/determinant.h"
#include "scoring/statistics.h"

/* A term is a column of the data, numbered as for chd_data_column. A number makes one column of the
 * design, and a factor an indicator for each level but its first. Owns all but `data`. */
typedef struct chd_design {
    const chd_data *data;
    int terms, responses;
    int *sources; /* the terms, then the responses */
    int *first;   /* term t has the columns from first[t] to before first[t + 1] */
    int columns;
    double min_residual; /* a column that keeps less of its variance is determined by others */
    chd_statistics *statistics; /* of those columns, then of the responses */
} chd_design;

/* Copies `sources`. The responses must be continuous. The caller clears `design`, also on failure.
 */
chd_status chd_design_init(chd_reporter *reporter, const chd_data *data, const int *sources,
                           int terms, int responses, chd_design *design);

/* The design of every variable on every regressor. */
chd_status chd_design_of_regressors(chd_reporter *reporter, const chd_data *data,
                                    chd_design *design);

void chd_design_clear(chd_design *design);

/* Past the terms come the responses. */
static inline const chd_column *chd_design_source(const chd_design *design, int term) {
    return chd_data_column(design->data, design->sources[term]);
}

/* Past the columns come the responses. NaN for a matrix. */
double chd_design_mean(const chd_design *design, int column);

/* Of the responses' residual sums, on the scale of correlations; −∞ if they are singular, or if
 * several of them hold only rounding error. To a single response that is noise like any other.
 * `work` has room for responses² numbers. */
double chd_residual_log_determinant(const chd_design *design, const chd_block *sums, double *work);

#endif
