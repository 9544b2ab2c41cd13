/* The M-step for normal rows: the variables are regressed on all the regressors, and their
 * residuals follow a graph. The regressors are jointly normal, which matters only where they too
 * are missing. */
#ifndef CHD_MODEL_MISSING_MAXIMISATION_H
#define CHD_MODEL_MISSING_MAXIMISATION_H

#include "base/timer.h"
#include "graph/edges.h"
#include "model/missing/expectation.h"

/* Owns its arrays. With p variables and q columns of regressors: */
typedef struct chd_normal_fit {
    int variables, regressors;
    double n;
    double ridge; /* for the complete graph: the proportion that is added to each variance */
    chd_normal_form joint;    /* of the variables and then the regressors */
    chd_normal_form marginal; /* of the regressors alone */
    double *residuals;        /* p × p: the covariance that the regression leaves in the moments */
    double *slopes;           /* p × q */
    double *factor;           /* q × q, for scratch */
} chd_normal_fit;

/* The caller clears `fit`, also on failure. */
chd_status chd_normal_fit_init(chd_normal_fit *fit, int variables, int regressors, double n);
void chd_normal_fit_clear(chd_normal_fit *fit);

/* Fits any sorted graph to moments, or for NULL the complete one, with its ridge. CHD_ERROR_DATA,
 * with no message, if they give it no fit. */
chd_status chd_maximise(chd_normal_fit *fit, const double *moments, const chd_edges *graph,
                        chd_timer *timer);

#endif
