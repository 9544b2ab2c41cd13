/* The quadratic model of the log-likelihood of the observed cells about a fit, as a function of
 * which of some pairs are edges. It knows how much each pair was observed, and with what. */
#ifndef CHD_MODEL_MISSING_CURVATURE_H
#define CHD_MODEL_MISSING_CURVATURE_H

#include "model/missing/normal.h"

/* The Fisher information of some entries of K, bordered by the normal equations' right-hand side,
 * and kept swept on those that are free (Goodnight 1979). Owns its matrix. */
typedef struct chd_curvature {
    size_t count;
    double *matrix; /* (count + 1)²; the diagonal is negative for a free entry */
} chd_curvature;

/* `pairs` has the free entries first, as chd_parameter_pairs lists them, and `covariance` is the
 * inverse of the fit's K. CHD_ERROR_DATA if the observed cells do not identify the free entries.
 * The caller frees the matrix, also on failure. */
chd_status chd_expand_observed(chd_reporter *reporter, chd_normal_em *em, const double *covariance,
                               const chd_edge *pairs, size_t free_count, chd_curvature *model);

/* What flipping pair j adds to the log-likelihood: half its score statistic, or minus half its Wald
 * statistic. With i ≠ j, what it would add once i had been flipped. */
double chd_curvature_gain(const chd_curvature *model, size_t i, size_t j);

/* O(count²). */
void chd_curvature_flip(chd_curvature *model, size_t pair);

static inline bool chd_curvature_has(const chd_curvature *model, size_t pair) {
    return model->matrix[pair * (model->count + 2)] < 0;
}

#endif
