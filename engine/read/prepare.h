/* From a table to data: the steps, in their order, and the state they share. */
#ifndef CHD_ENGINE_READ_PREPARE_H
#define CHD_ENGINE_READ_PREPARE_H

#include "engine/read/data.h"
#include "engine/read/table.h"
#include "engine/read/transform.h"

typedef enum chd_role {
    CHD_ROLE_UNTYPED,
    CHD_ROLE_GAUSSIAN,
    CHD_ROLE_DISCRETE,
    CHD_ROLE_WEIGHTS,  /* or counts */
    CHD_ROLE_EXCLUDED, /* this and the rest are reasons for leaving a column out */
    CHD_ROLE_EMPTY,
    CHD_ROLE_CONSTANT,
    CHD_ROLE_IDENTIFIER,
    CHD_ROLE_DATE
} chd_role;

typedef struct chd_preparation {
    chd_context *context;
    chd_table *table;
    chd_role *roles;                  /* one per column of the table */
    bool *is_covariate, *is_response; /* likewise */
    int weights;                      /* the column with that role, or -1 */
    bool *is_kept;                    /* one per row of the table */
    chd_data *data;
} chd_preparation;

static inline bool chd_is_variable(chd_role role) {
    return role <= CHD_ROLE_DISCRETE;
}

/* Applies the context's options. The data take over arrays of the table, which is then fit only to
 * be freed. */
chd_status chd_prepare(chd_context *context, chd_table *table, chd_data **data);

/* Gives each column the role that the options state. */
chd_status chd_choose_columns(chd_preparation *work);

/* Objects to a table whose rows are not all observations: a matrix, or one with totals. */
chd_status chd_check_rows_are_observations(const chd_preparation *work);

/* Types or leaves out the columns that remain untyped. Afterwards a Gaussian column holds numbers
 * and a discrete one labels. */
chd_status chd_infer_types(chd_preparation *work);

/* Leaves out rows that weigh nothing or have gaps, and columns that do not vary. Sets the data's
 * rows, weights and sample size. */
chd_status chd_keep_rows(chd_preparation *work);

/* Sets the sample size from the rows and weights. */
void chd_measure_sample(chd_data *data);

/* Makes the levels and codes of the data's discrete columns. */
chd_status chd_make_levels(chd_preparation *work);

/* For --matrix, in place of the steps from chd_check_rows_are_observations on. */
chd_status chd_take_matrix(chd_preparation *work);

/* Warns of variables that are copies or exact linear combinations of others, and sets the data's
 * `rounding_share`. */
chd_status chd_report_relations(const chd_context *context, chd_data *data);

/* Moves the covariates from the data's variables to its regressors. */
chd_status chd_take_covariates(chd_preparation *work);

/* Applies --lags: adds the lagged variables to the regressors, and drops the rows that lack any. */
chd_status chd_take_lags(chd_preparation *work);

#endif
