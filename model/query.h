/* The distribution of some variables, given the values that a predictor's row has. */
#ifndef CHD_MODEL_QUERY_H
#define CHD_MODEL_QUERY_H

#include "model/predictor.h"

/* Owns its arrays, and borrows the predictor and `is_asked`. */
typedef struct chd_conditional {
    chd_predictor *predictor;
    const bool *is_asked;       /* by variable */
    int *discrete, *continuous; /* the variables asked for */
    size_t discrete_count, continuous_count;
    double cells; /* of the discrete ones' joint table */

    double log_likelihood;   /* of what is given; −∞ if that is impossible */
    chd_posterior posterior; /* at first the margins; see chd_condition_on_cell */
    double *covariance;      /* of the continuous ones; see chd_infer_covariance */
} chd_conditional;

/* Fails as inference does. The caller clears the conditional, also on failure. */
chd_status chd_conditional_init(chd_conditional *conditional, chd_predictor *predictor,
                                const bool *is_asked);
void chd_conditional_clear(chd_conditional *conditional);

/* Of the i-th and j-th continuous variables. */
double chd_conditional_correlation(const chd_conditional *conditional, size_t i, size_t j);

/* Puts a cell of the joint table in the row, where the last variable changes fastest. Gives its
 * probability, and leaves in `posterior` the continuous variables' margins in that cell. */
chd_status chd_condition_on_cell(chd_conditional *conditional, int cell, double *probability);

#endif
