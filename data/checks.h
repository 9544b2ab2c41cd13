/* The scores assume independent rows of measurements with light tails. These checks test that on
 * the values, and then mend the data or stop. None touches a column whose type is stated.
 * docs/methods/data.md gives the rules. Each is linear in the rows. */
#ifndef CHD_DATA_CHECKS_H
#define CHD_DATA_CHECKS_H

#include "data/prepare.h"

/* The moments of the values that are not missing. */
typedef struct chd_shape {
    size_t count;
    double min, max, mean, sd, skewness, kurtosis; /* the last is 0 for a normal distribution */
    double autocorrelation;                        /* between neighbouring rows */
    bool is_whole;
} chd_shape;

chd_shape chd_shape_of(const double *values, size_t rows);

/* What the checks know of one of the data's variables. */
typedef struct chd_column_profile {
    int source;      /* its column in the table */
    bool is_checked; /* its type is not stated */
    bool is_covariate, is_response;
    chd_role verdict; /* a reason to leave it out, or 0 */
    chd_shape shape;  /* all zeros unless it was read as rows of numbers */
} chd_column_profile;

/* Whether the variable holds numbers that the checks may act on. */
static inline bool chd_is_measurement(const chd_preparation *work, int v) {
    const chd_column_profile *profile = &work->profiles[v];
    const chd_column *column = &work->data->columns[v];
    return profile->is_checked && !profile->is_covariate && column->values &&
           !chd_is_ordinal(column);
}

static inline bool chd_may_leave_out(const chd_column_profile *profile) {
    return profile->is_checked && !profile->is_covariate && !profile->is_response;
}

/* Takes the variables that have a verdict out of the data. */
void chd_leave_out_variables(chd_preparation *work);

/* The row of the table that a row of the data came from. O(rows). */
size_t chd_source_row(const chd_data *data, size_t row);

/* Adds "line 7", or "row 6" if the source has no line for a row of the data. O(rows). */
const char *chd_name_row(chd_text *text, const chd_preparation *work, size_t row);

/* ---- Before the types are final ---- */

/* Gives the role of identifier to the table's columns that only number or name the rows. */
chd_status chd_find_identifiers(chd_preparation *work);

/* Takes the data's profiles, and then runs the checks of this section. */
chd_status chd_check_values(chd_preparation *work);

/* Stops at a repeated value far off its column's scale, such as −99. */
chd_status chd_check_for_codes(const chd_preparation *work);

/* Stops if the rows are the cells of a contingency table, with a column of counts. */
chd_status chd_check_for_counts(const chd_preparation *work);

/* Takes log-ratios if the settings ask. Otherwise stops if the rows are parts of a whole, or counts
 * that rise and fall with the row's total. */
chd_status chd_check_for_composition(chd_preparation *work);

/* Its parts. `names` lists the columns that add up to `total`. */
chd_status chd_take_log_ratios(chd_preparation *work);
chd_status chd_stop_for_proportions(const chd_preparation *work, const char *names, double total);

/* Leaves out measurements that have one value in all but a few rows. */
chd_status chd_leave_out_nearly_constant(chd_preparation *work);

/* These stop if many rows belong to each person or other unit, or if the rows are a series. */
chd_status chd_check_for_units(const chd_preparation *work);
chd_status chd_check_for_series(const chd_preparation *work);

/* Leaves out labels that have few rows each. */
void chd_leave_out_fine_labels(chd_preparation *work);

/* Leaves out the variables that others determine, and sets the data's `rounding_proportion` for
 * those that must stay. It also serves a matrix and streamed data. */
chd_status chd_leave_out_derived(chd_preparation *work);

/* ---- Once they are ---- */

/* For a regression, whose columns are not ranked: stops if one row decides the fit. */
chd_status chd_check_for_wild_response(const chd_preparation *work);

/* Ranks the measurements that are plainly not normal, and then weighs the rows. */
chd_status chd_normalise_margins(chd_preparation *work);

/* Its parts. The scores keep the median and a robust scale of the column, so that what is
 * estimated from them is in its units. Columns with the same ranks are then copies. */
chd_status chd_rank_columns(chd_preparation *work, const bool *is_ranked);
chd_status chd_leave_out_copies(chd_preparation *work);

/* Gives the rows the weights of a multivariate t, if they differ in scale. */
chd_status chd_weigh_rows(chd_preparation *work);

#endif
