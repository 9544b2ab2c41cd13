/* Scoring rows as they come, with one variable predicted from the others. Only sums are kept. */
#ifndef CHD_MODEL_PREDICTION_H
#define CHD_MODEL_PREDICTION_H

#include "model/predictor.h"

/* What is known of a row, besides the values that the predictor holds. */
typedef struct chd_row_facts {
    double weight;
    double target_number;  /* of a continuous target, before any transform */
    bool has_unseen_class; /* the target has a level that the model lacks */
} chd_row_facts;

/* Owns `is_target`, and borrows the predictor. */
typedef struct chd_prediction {
    chd_predictor *predictor;
    int target;      /* or -1 */
    bool *is_target; /* by variable */

    /* The latest row. Log-likelihoods are NaN if it lacks a regressor. */
    double log_likelihood;
    chd_posterior posterior;
    int missing_values;

    /* Sums of weights, and weighted sums. */
    size_t incomplete_rows;
    double possible, impossible, log_likelihoods; /* the last is over the possible rows */
    double compared, errors; /* over the rows with a target; squared errors, or misses */
    double level_errors;     /* of an ordinal target: the squared errors of its expected level */
    double unseen, losses;   /* those of an unseen class; the log loss of the others */
} chd_prediction;

/* The caller clears the prediction, also on failure. */
chd_status chd_prediction_init(chd_prediction *prediction, chd_predictor *predictor, int target);
void chd_prediction_clear(chd_prediction *prediction);

/* Scores the predictor's row, and leaves the target's distribution in `posterior`. The second, if
 * it follows, leaves those of the row's missing values. Each fails as inference does. */
chd_status chd_predict_row(chd_prediction *prediction, chd_row_facts facts);
chd_status chd_impute_row(chd_prediction *prediction);

#endif
