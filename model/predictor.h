/* A model at work on one row at a time: its predictive, its regression, and estimates in the data's
 * own units. Every job on a model begins here. */
#ifndef CHD_MODEL_PREDICTOR_H
#define CHD_MODEL_PREDICTOR_H

#include "data/read/known_columns.h"
#include "model/inference.h"

typedef struct chd_predictor_settings {
    const char *predictive; /* with `ess`, as in predictive.h */
    double ess;
    chd_memory_budget memory;
    const char *stage; /* static; what the progress callback is told */
} chd_predictor_settings;

/* Owns everything it points to, but for the reporter and the model. It must not move. */
typedef struct chd_predictor {
    chd_reporter *reporter;
    const chd_model *model;
    chd_predictive *predictive;
    chd_inference *inference;
    chd_limits limits;

    double *row; /* as inference.h has it; then the covariates, and the variables' earlier rows */
    double *shifts;         /* what the regression adds to each variable's mean in this row */
    chd_column *regressors; /* only their `levels` are set */
} chd_predictor;

/* The row starts with every value missing. The caller clears the predictor, also on failure. */
chd_status chd_predictor_init(chd_predictor *predictor, chd_reporter *reporter,
                              const chd_model *model, const chd_predictor_settings *settings);
void chd_predictor_clear(chd_predictor *predictor);

/* The model's columns, ready to read cells. The caller clears them, also on failure. */
chd_status chd_know_columns_of(const chd_model *model, chd_known_columns *known);

/* Makes the row the latest of the earlier rows, and takes the regression off its variables. False
 * if a covariate or an earlier value that this needs is missing. */
bool chd_take_off_regression(chd_predictor *predictor);

/* The series has a break: no earlier row is known. */
void chd_forget_earlier_rows(chd_predictor *predictor);

/* What is said of a missing value. What does not apply is NaN or -1. */
typedef struct chd_estimate {
    int level; /* the most probable */
    double probability, mean, sd;
} chd_estimate;

/* Of a discrete or ordinal value that was wanted. */
double chd_level_probability(const chd_predictor *predictor, const chd_posterior *posterior, int v,
                             int level);

/* Of a value that was wanted; it is all NaN and -1 if the row is impossible. */
chd_estimate chd_estimate_missing(const chd_predictor *predictor, const chd_posterior *posterior,
                                  int v);

/* Gives a failure of inference, or of the limits, its message. */
chd_status chd_explain_inference(const chd_predictor *predictor, chd_status status,
                                 const char *place);

#endif
