/* Least-squares coefficients, with their standard errors. */
#ifndef CHD_MODEL_REGRESSION_EQUATIONS_H
#define CHD_MODEL_REGRESSION_EQUATIONS_H

#include "model/regression/least_squares.h"

/* NaN stands for an aliased column, and for the intercept of data without means. */
typedef struct chd_coefficient {
    const char *term;  /* "(intercept)" for the first */
    const char *level; /* NULL but for a factor */
    double estimate, standard_error;
    const char *reference; /* the level against which `level` is measured */
} chd_coefficient;

typedef struct chd_equation {
    const char *response;
    double r_squared, residual_sd;
    chd_coefficient *coefficients; /* the intercept, then the terms */
} chd_equation;

/* Owns its arrays, and borrows all names from the data. */
typedef struct chd_equations {
    chd_equation *items;           /* one for each response */
    chd_coefficient *coefficients; /* those of all responses in turn */
    int coefficient_count;         /* of each */
    double degrees_of_freedom;
} chd_equations;

/* Of the terms on the stack. The caller clears `equations`, also on failure. */
chd_status chd_estimate_equations(chd_reporter *reporter, chd_least_squares *fit,
                                  chd_equations *equations);
void chd_equations_clear(chd_equations *equations);

#endif
