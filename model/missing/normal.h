/* Maximum likelihood for continuous variables with missing values, under any graph, by EM. */
#ifndef CHD_MODEL_MISSING_NORMAL_H
#define CHD_MODEL_MISSING_NORMAL_H

#include "model/missing/maximisation.h"

/* Owns its arrays, and borrows `observed`. */
typedef struct chd_normal_em {
    const chd_data *observed;
    chd_normal_rows rows;
    chd_normal_fit fit;    /* to `moments`, after a run that succeeded */
    size_t entries;        /* of each matrix of moments */
    double *moments;       /* expected, given the observed cells */
    double *steps[3];      /* scratch for more of them */
    double log_likelihood; /* of all observed cells, the regressors' too */
    bool has_converged;
} chd_normal_em;

/* Begins with the moments that independent columns would have. The caller clears `em`, also on
 * failure. Only cancelling leaves a message. */
chd_status chd_normal_em_init(chd_reporter *reporter, const chd_data *observed, chd_normal_em *em);
void chd_normal_em_clear(chd_normal_em *em);

/* Goes on from the present moments until the log-likelihood rises by less than `tolerance`.
 * CHD_ERROR_DATA if the graph has no fit to them. After any failure they are still sound. */
chd_status chd_run_normal_em(chd_reporter *reporter, chd_normal_em *em, const chd_edges *graph,
                             double tolerance);

/* The same, roughly, under the complete graph, with a ridge that grows as the pairs' rows get few.
 * These moments favour no graph. */
chd_status chd_run_saturated_em(chd_reporter *reporter, chd_normal_em *em);

/* Fits the graph to the present moments, and gives the log-likelihood of the variables' observed
 * cells, given those of the regressors. */
chd_status chd_normal_log_likelihood(chd_normal_em *em, const chd_edges *graph,
                                     double *log_likelihood);

/* Makes `completed` a covariance matrix that stands for the rows, from the present moments. It must
 * be all zeros or come from this function. It borrows all but `covariance`, `joint_covariance` and
 * `joint_means`, which chd_expected_data_clear frees, also after a failure. */
chd_status chd_expected_data(const chd_normal_em *em, chd_data *completed);
void chd_expected_data_clear(chd_data *completed);

#endif
