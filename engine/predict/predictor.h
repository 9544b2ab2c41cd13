/* A model set up as the options say, and the passage between users' values and its own numbers.
 * Every job on a model begins here. */
#ifndef CHD_ENGINE_PREDICT_PREDICTOR_H
#define CHD_ENGINE_PREDICT_PREDICTOR_H

#include "base/snippet.h"
#include "data/read/spelling.h"
#include "model/inference.h"

typedef struct chd_labels {
    chd_dictionary words;
    double *numbers; /* that each spells, or NaN */
    double missing;  /* the level that a gap is, or NaN */
} chd_labels;

/* Owns everything it points to, but for the context and the model. */
typedef struct chd_predictor {
    chd_context *context;
    const chd_model *model;
    chd_predictive *predictive;
    chd_inference *inference;

    int width;            /* the model's variables and covariates */
    chd_dictionary names; /* of those */
    chd_labels *labels;
    bool has_missing_labels; /* some label is also a code for a gap */
    double *row; /* as inference.h has it; then the covariates, and the variables' earlier rows */

    double *shifts;         /* what the regression adds to each variable's mean in this row */
    chd_column *regressors; /* only their `levels` are set */
} chd_predictor;

/* The caller clears the predictor, also on failure. */
chd_status chd_predictor_init(chd_predictor *predictor, chd_context *context,
                              const chd_model *model);
void chd_predictor_clear(chd_predictor *predictor);

/* Text, or else a number, which is NaN for a gap. */
typedef struct chd_cell {
    const char *text;
    size_t length;
    double number;
    const char *column; /* its name */
} chd_cell;

typedef enum chd_reading {
    CHD_READ,
    CHD_UNSEEN_LEVEL, /* these leave a gap */
    CHD_NOT_A_NUMBER
} chd_reading;

/* Sets row[column], with the usual cases first. */
chd_reading chd_take_cell(chd_predictor *predictor, const chd_spelling *spelling, int column,
                          const chd_cell *cell);

/* The number in a cell, or NaN; `is_gap` tells a gap from other text. */
double chd_cell_value(const chd_spelling *spelling, chd_cell cell, bool *is_missing);
chd_snippet chd_quote_cell(chd_cell cell);

/* Makes the row the latest of the earlier rows, and takes the regression off its variables. False
 * if a covariate or an earlier value that this needs is a gap. */
bool chd_take_off_regression(chd_predictor *predictor);

/* The series has a break: no earlier row is known. */
void chd_forget_earlier_rows(chd_predictor *predictor);

/* What is said of a gap, in the data's own units. What does not apply is NaN or -1. */
typedef struct chd_estimate {
    int level; /* the most probable */
    double probability, mean, sd;
} chd_estimate;

/* Of a wanted gap; it is all NaN and -1 if the row is impossible. */
chd_estimate chd_estimate_missing(const chd_predictor *predictor, const chd_posterior *posterior,
                                  int v);

/* Gives a failure of inference its message. */
chd_status chd_explain_inference(const chd_predictor *predictor, chd_status status,
                                 const char *place);

/* A label or other cell, as CSV. One that is a number needs no guard against spreadsheets. */
void chd_csv_label(FILE *stream, const char *text);

#endif
