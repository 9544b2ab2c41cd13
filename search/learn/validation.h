/* Cross-validation: learn without each fold under each score, and predict it. */
#ifndef CHD_SEARCH_LEARN_VALIDATION_H
#define CHD_SEARCH_LEARN_VALIDATION_H

#include "search/learn/settings.h"

enum {
    CHD_MAX_CHOICES = 16 /* more than there are scores, or predictives */
};

/* The words point into the text, which it owns. */
typedef struct chd_choices {
    char *text;
    const char *words[CHD_MAX_CHOICES];
    int count;
} chd_choices;

/* One fold under one score. */
typedef struct chd_fold {
    double n;                                /* held out */
    double edges;                            /* of the best graph on the rest */
    bool is_stand_in;                        /* the best decomposable graph predicted for it */
    double log_likelihoods[CHD_MAX_CHOICES]; /* by predictive; NaN if it does not suit the model */

    /* With a target: the weight of the rows that have it, and their misses or squared errors. */
    double compared, errors[CHD_MAX_CHOICES];
} chd_fold;

typedef struct chd_validation {
    const chd_data *data;
    uint64_t seed; /* of the deal into folds */
    chd_choices scores, predictives;
    int target; /* the variable to predict from the others, or -1 */
    int fold_count, finished;
    chd_fold *folds; /* [fold · scores + score] */
} chd_validation;

/* Sets `finished`, and `folds`, which the caller frees, also on failure. */
chd_status chd_run_folds(chd_reporter *reporter, const chd_learn_settings *settings,
                         chd_validation *all);

#endif
