/* Multinomial logistic regression of a discrete variable, by Newton's method. */
#ifndef CHD_SCORING_CONDITIONAL_LOGISTIC_H
#define CHD_SCORING_CONDITIONAL_LOGISTIC_H

#include "scoring/conditional/coding.h"
#include "scoring/partition.h"

enum {
    CHD_MAX_COEFFICIENTS = 256
};

/* One thread's scratch space. It borrows the coding and owns the rest. */
typedef struct chd_logistic {
    const chd_coding *coding;
    chd_partition partition;
    uint32_t *cases; /* a row of each cell */
    double *hessian;
} chd_logistic;

/* Fills a zeroed struct, which is to be released even on failure. */
chd_status chd_logistic_init(chd_logistic *logistic, const chd_coding *coding);
void chd_logistic_release(chd_logistic *logistic);

/* What the predictors add to the maximised log-likelihood of the response. The first `crossed` of
 * them are discrete, and enter with all their interactions; the others enter additively. Returns
 * −∞ if that takes more than CHD_MAX_COEFFICIENTS. A step costs O(distinct rows · coefficients²).
 */
double chd_logistic_gain(chd_logistic *logistic, int response, const uint16_t *predictors,
                         int count, int crossed);

#endif
