/* Everything that `regress` reports. */
#ifndef CHD_ENGINE_REGRESS_REGRESSION_H
#define CHD_ENGINE_REGRESS_REGRESSION_H

#include "engine/regress/choice.h"
#include "engine/result.h"

/* NaN stands for an aliased column, and for the intercept of data without means. */
typedef struct chd_coefficient {
    const char *term;  /* "(intercept)" for the first */
    const char *level; /* NULL but for a factor */
    double estimate, standard_error;
} chd_coefficient;

typedef struct chd_equation {
    const char *response;
    double r_squared, residual_sd;
    chd_coefficient *coefficients; /* the intercept, the covariates, then the predictors */
} chd_equation;

/* Owns its arrays, and borrows all names from the data. */
typedef struct chd_regression {
    chd_design design;
    chd_choice choice;
    chd_regression_terms *terms; /* the choice's */
    const chd_score_traits *score;
    int *file_order; /* the candidates as they come in the data */

    chd_selection selection;
    size_t shown;     /* how many of the ranked subsets are reported */
    double log_total; /* over all subsets, or else over those ranked */
    double empty_score;
    bool limit_binds;

    chd_equation *equations; /* of the best subset, one for each response */
    int coefficient_count;
    double degrees_of_freedom;
} chd_regression;

static inline const chd_column *chd_candidate(const chd_regression *regression, int candidate) {
    return chd_design_source(&regression->design, regression->choice.fixed + candidate);
}

static inline double chd_subset_share(const chd_regression *regression, size_t place) {
    return fmin(1, exp(regression->selection.ranking.scores[place] - regression->log_total));
}

/* Fills in the equations. It leaves the best subset on the stack. */
chd_status chd_estimate_equations(chd_regression *regression, chd_least_squares *fit);

/* A new object; NULL if memory runs out. */
json_t *chd_regression_json(const chd_regression *regression);

chd_writer chd_write_regression_summary, chd_write_coefficients;

#endif
