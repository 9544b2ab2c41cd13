/* From a table to data: the steps, in their order, and the state they share. */
#ifndef CHD_DATA_PREPARE_H
#define CHD_DATA_PREPARE_H

#include "base/number.h"
#include "data/data.h"
#include "data/table.h"

typedef enum chd_role {
    CHD_ROLE_UNTYPED,
    CHD_ROLE_GAUSSIAN,
    CHD_ROLE_DISCRETE,
    CHD_ROLE_WEIGHTS,  /* or counts */
    CHD_ROLE_EXCLUDED, /* this and the rest are reasons for leaving a column out */
    CHD_ROLE_GROUPING,
    CHD_ROLE_EMPTY,
    CHD_ROLE_NEARLY_EMPTY,
    CHD_ROLE_CONSTANT,
    CHD_ROLE_IDENTIFIER,
    CHD_ROLE_DATE,
    CHD_ROLE_DERIVED, /* this and the next are found once the data have their variables */
    CHD_ROLE_NEARLY_CONSTANT
} chd_role;

/* What --type says of a column. */
typedef enum chd_type {
    CHD_TYPE_UNSTATED,
    CHD_TYPE_GAUSSIAN,
    CHD_TYPE_DISCRETE,
    CHD_TYPE_BINARY,
    CHD_TYPE_ORDINAL
} chd_type;

typedef struct chd_preparation {
    chd_reporter *reporter;
    const chd_data_settings *settings;
    chd_table *table;
    chd_role *roles;  /* one per column of the table */
    chd_type *stated; /* likewise; a binary or ordinal column is first read as a discrete one */
    bool *is_covariate, *is_response;    /* likewise */
    int weights;                         /* the column with that role, or -1 */
    bool *is_kept;                       /* one per row of the table */
    struct chd_row_summary *summaries;   /* one per variable of a streamed table, or NULL */
    struct chd_column_profile *profiles; /* one per variable of the data; see checks.h */
    bool has_failed_check;               /* the failure, if any, is a stop by one of the checks */
    double bytes;                        /* that the table and the data hold */
    chd_data *data;
} chd_preparation;

static inline bool chd_is_variable(chd_role role) {
    return role <= CHD_ROLE_DISCRETE;
}

typedef chd_status chd_role_guesser(chd_preparation *work);

/* Takes every step for a table whose types need no guessing; `guess` may leave columns out, or be
 * NULL. The data take over arrays of the table, which is then fit only to be freed. */
chd_status chd_prepare(chd_reporter *reporter, const chd_data_settings *settings, chd_table *table,
                       chd_role_guesser *guess, chd_data **data);

/* Allocates the state, and gives each column the role that the settings state. Whatever the
 * outcome, the work is then ended or cleared. */
chd_status chd_preparation_begin(chd_preparation *work, chd_reporter *reporter,
                                 const chd_data_settings *settings, chd_table *table);

/* Objects to a table whose rows are not all observations: a matrix, or one with totals. */
chd_status chd_check_rows_are_observations(const chd_preparation *work);

/* Here a reader of files guesses roles. Then one of these makes the data's columns. */
chd_status chd_take_rows(chd_preparation *work);
chd_status chd_take_matrix(chd_preparation *work);

/* Unless `status` is a failure, takes the last steps and hands over the data. Clears the work. */
chd_status chd_preparation_end(chd_preparation *work, chd_status status, chd_data **data);
void chd_preparation_clear(chd_preparation *work);

/* ---- The parts of those steps ---- */

/* Counts more memory for `what`, or fails before it is allocated. `cure` says how to need less. */
chd_status chd_reserve_memory(chd_preparation *work, double bytes, const char *what,
                              const char *cure);

chd_status chd_choose_columns(chd_preparation *work);

/* A column that is still untyped is discrete if it was declared as labels or the table is one of
 * counts, and otherwise Gaussian. Afterwards a Gaussian column holds numbers and a discrete one
 * labels. */
chd_status chd_apply_types(chd_preparation *work);

/* Stops if a column counts down, since lags take the rows oldest first. */
chd_status chd_check_for_countdown(const chd_preparation *work);

/* Leaves out rows that weigh nothing or have missing values, and columns that do not vary. Sets the
 * data's rows, weights and sample size. */
chd_status chd_keep_rows(chd_preparation *work);

/* Once the data's rows are counted: tells of those dropped, and fails if too few are left. */
chd_status chd_account_for_rows(const chd_preparation *work);

/* Sets the sample size from the rows and weights. */
void chd_measure_sample(chd_data *data);

/* Gives the data their variables, without values, and tells of the columns left out. */
chd_status chd_name_columns(chd_preparation *work);

/* The word for a role that leaves a column out. */
const char *chd_reason_for(chd_role role);

/* The errors for values past the limits. */
chd_status chd_fail_for_size(chd_reporter *reporter, const char *place, double value);
chd_status chd_check_range(const chd_preparation *work, int column, double min, double max);

/* Makes the levels and codes of the data's discrete columns. */
chd_status chd_make_levels(chd_preparation *work);

/* Makes ordinal the columns that are stated or seen to be binary or ordinal, or else categories. */
chd_status chd_find_ordinal(chd_preparation *work);

/* Its first part: orders the columns that --levels names or fits, and marks them as stated. */
chd_status chd_apply_levels(chd_preparation *work);

/* Replaces the continuous columns by normal scores or bins, as the settings ask. */
chd_status chd_transform_columns(chd_preparation *work);

/* Moves the covariates from the data's variables to its regressors. */
chd_status chd_take_covariates(chd_preparation *work);

/* Adds the lagged variables to the regressors, and drops the rows that lack any. */
chd_status chd_take_lags(chd_preparation *work);

#endif
