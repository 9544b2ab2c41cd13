/* From a table to data: the steps, in their order, and the state they share. */
#ifndef CHD_DATA_PREPARE_H
#define CHD_DATA_PREPARE_H

#include "data/data.h"
#include "data/table.h"
#include "data/transform.h"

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
    struct chd_marks *marks;          /* one per variable of a streamed table, or NULL */
    chd_data *data;
} chd_preparation;

static inline bool chd_is_variable(chd_role role) {
    return role <= CHD_ROLE_DISCRETE;
}

/* Applies the context's options. The data take over arrays of the table, which is then fit only to
 * be freed. */
chd_status chd_prepare(chd_context *context, chd_table *table, chd_data **data);

/* Allocates the state, and takes the first step. Clear it even if this fails. */
chd_status chd_preparation_begin(chd_context *context, chd_table *table, chd_preparation *work);
void chd_preparation_clear(chd_preparation *work);

/* Gives each column the role that the options state. */
chd_status chd_choose_columns(chd_preparation *work);

/* Objects to a table whose rows are not all observations: a matrix, or one with totals. */
chd_status chd_check_rows_are_observations(const chd_preparation *work);

/* Types or leaves out the columns that remain untyped. Afterwards a Gaussian column holds numbers
 * and a discrete one labels. */
chd_status chd_infer_types(chd_preparation *work);

/* The type of a column with text or declared labels, which may be the cells of a contingency table.
 * Gaussian means that its text is an error. */
chd_role chd_role_of_labels(const chd_cells *cells, bool is_counts);

/* The error for text among numbers. */
chd_status chd_fail_for_text(chd_context *context, chd_snippet place, const char *text,
                             bool may_be_heading, bool is_variable);

/* Under --lags, warns if a column shows that the rows are not evenly spaced, oldest first. */
void chd_check_time_order(const chd_preparation *work);

/* Leaves out rows that weigh nothing or have gaps, and columns that do not vary. Sets the data's
 * rows, weights and sample size. */
chd_status chd_keep_rows(chd_preparation *work);

/* Once the data's rows are counted: tells of those dropped, and fails if too few are left. */
chd_status chd_account_for_rows(const chd_preparation *work);

/* The errors for values past the limits. */
chd_status chd_fail_for_size(chd_context *context, chd_snippet place, double value);
chd_status chd_check_range(const chd_preparation *work, int column, double min, double max);

/* For a streamed table, in place of chd_keep_rows and of moving its values to the data. */
chd_status chd_keep_summed_rows(chd_preparation *work);
chd_status chd_take_sums(chd_preparation *work);

/* Sets the sample size from the rows and weights. */
void chd_measure_sample(chd_data *data);

/* Makes the levels and codes of the data's discrete columns. */
chd_status chd_make_levels(chd_preparation *work);

/* For --matrix, in place of the steps from chd_check_rows_are_observations on. */
chd_status chd_take_matrix(chd_preparation *work);

/* Warns of variables that are copies or exact linear combinations of others, and sets the data's
 * `rounding_share`. */
chd_status chd_report_relations(const chd_preparation *work);

/* Moves the covariates from the data's variables to its regressors. */
chd_status chd_take_covariates(chd_preparation *work);

/* Applies --lags: adds the lagged variables to the regressors, and drops the rows that lack any. */
chd_status chd_take_lags(chd_preparation *work);

#endif
