/* What cross-validation found, and its report. */
#ifndef CHD_ENGINE_RESAMPLE_VALIDATION_H
#define CHD_ENGINE_RESAMPLE_VALIDATION_H

#include "data/data.h"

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
    double log_likelihoods[CHD_MAX_CHOICES]; /* by predictive; NaN if it does not suit the model */
} chd_fold;

typedef struct chd_validation {
    const chd_data *data;
    uint64_t seed;
    chd_choices scores, predictives;
    int fold_count, finished;
    chd_fold *folds; /* [fold · scores + score] */
} chd_validation;

/* The result borrows nothing. */
chd_status chd_validation_result(chd_context *context, const chd_validation *validation,
                                 chd_result **result);

#endif
