/* The choice of predictors for continuous responses: the best subsets, each candidate's probability
 * of inclusion, and the equations of the best. */
#ifndef CHD_SEARCH_SUBSETS_PREDICTORS_H
#define CHD_SEARCH_SUBSETS_PREDICTORS_H

#include "model/regression/equations.h"
#include "search/subsets/choice.h"

/* Everything is borrowed. */
typedef struct chd_regression_settings {
    const bool *is_response;  /* of each variable; the others are the candidates */
    chd_score_settings score; /* see chd_regression_terms_of for which will do */
    int max_predictors;       /* 0 for what the sample can bear */
    size_t top;               /* how many subsets to report */
    chd_run_settings run;
} chd_regression_settings;

/* Owns its arrays, and borrows the data. It must not move once it is made. */
typedef struct chd_regression {
    chd_design design;
    chd_choice choice;
    chd_regression_terms *terms; /* the choice's */
    const chd_score_traits *score;
    int *file_order; /* the candidates as they come in the data */

    chd_subset_selection selection;
    size_t shown;     /* how many of the ranked subsets are reported */
    double log_total; /* over all subsets, or else over those ranked */
    double empty_score;
    bool limit_binds;
    chd_equations equations; /* of the best subset: the covariates, then the predictors */
} chd_regression;

/* The data have no missing values. The caller clears `regression`, also on failure. */
chd_status chd_select_predictors(chd_reporter *reporter, const chd_data *data,
                                 const chd_regression_settings *settings,
                                 chd_regression *regression);
void chd_regression_clear(chd_regression *regression);

/* About the most memory that it takes, beside the data's own. */
double chd_regression_bytes(const chd_data *data, const chd_regression_settings *settings);

static inline const chd_column *chd_candidate(const chd_regression *regression, int candidate) {
    return chd_design_source(&regression->design, regression->choice.fixed + candidate);
}

/* An upper bound, unless every subset was scored. */
static inline double chd_subset_probability(const chd_regression *regression, size_t place) {
    return fmin(1, exp(regression->selection.ranking.scores[place] - regression->log_total));
}

#endif
