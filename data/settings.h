/* How a file or a table becomes data. */
#ifndef CHD_DATA_SETTINGS_H
#define CHD_DATA_SETTINGS_H

#include "base/memory_budget.h"

/* Ends in NULL, and is NULL if there are none. */
typedef const char *const *chd_strings;

/* All zeros is a UTF-8 file with a header, whose separator and decimal mark are detected. */
typedef struct chd_file_format {
    const char *separator, *encoding;
    const char *lines, *skipped_lines; /* as --lines and --skip-lines spell them, or NULL */
    int header_rows;                   /* 0 if they are to be detected */
    char decimal;
    bool has_no_header, is_transposed;
    bool is_upright; /* the user says that the variables are in the columns */
} chd_file_format;

typedef enum chd_streaming {
    CHD_STREAMING_OFF,
    CHD_STREAMING_AUTO,
    CHD_STREAMING_ON
} chd_streaming;

typedef enum chd_missing_policy {
    CHD_MISSING_DROP,
    CHD_MISSING_LEVEL,
    CHD_MISSING_KEEP /* for EM */
} chd_missing_policy;

/* Fills data->orders, and sets `best`. The data have no lags yet, and history[i] says how many rows
 * come before row i without a break. It takes a score, which is the business of a later layer. */
typedef chd_status chd_order_chooser(void *user, chd_data *data, const size_t *history, int *best);

/* All zeros uses every column and every complete row, with every check. It borrows all it points
 * to. */
typedef struct chd_data_settings {
    chd_file_format format;
    chd_streaming streaming; /* off if any of the settings below needs the rows */
    chd_memory_budget memory;

    /* As the options of these names spell them. */
    chd_strings na, type, levels, columns, exclude, covariates, response;

    const char *by, *paired; /* columns that label the rows, or NULL */
    const char *weights;     /* a column, or NULL */
    bool weights_are_counts;
    double matrix_n; /* the table is a covariance matrix of so many observations; or 0 */

    chd_missing_policy missing;
    bool leaves_out_nearly_empty;
    bool needs_tables; /* the job does, so columns with few values are categories */
    bool uses_normal_scores;
    int bins;
    bool is_compositional;
    /* so those checks are not made */
    bool assumes_independent_rows, assumes_absolute_amounts, assumes_measured_values;

    bool has_lags;
    int lags;
    chd_order_chooser *choose_order; /* in place of `lags`, or NULL */
    void *chooser_user;
} chd_data_settings;

#endif
