/* Data ready to be modelled: every variable is typed and varies. Values may be missing, and a job
 * that cannot use them must take the complete rows or refuse. */
#ifndef CHD_DATA_DATA_H
#define CHD_DATA_DATA_H

#include <math.h>
#include <stdint.h>

#include "base/dictionary.h"
#include "base/readers.h"
#include "base/reporter.h"

enum {
    CHD_MISSING_CODE = UINT16_MAX /* a missing value among codes; among values it is NaN */
};

/* The label of the level that --missing level makes of missing values. */
#define CHD_MISSING_LABEL "(missing)"

/* A column's margin: how its own values map to those that are modelled, and back.
 *
 * A binary or ordinal column has thresholds. Its `values` are its levels, and a modelled value
 * stands for the level between whose thresholds it lies. In the data it is still a column of plain
 * numbers, which are their own scores; see data/latent.h for the scale that is modelled. */
typedef struct chd_transform {
    size_t count;
    double *values;  /* rising: the distinct values, or the upper edge of each bin but the last */
    double *scores;  /* the normal score of each value; NULL for bins */
    double *weights; /* of the rows that have each value, while the data are at hand; or NULL */
    double *thresholds; /* count − 1, between the levels of an ordinal column; otherwise NULL */
    char **labels;      /* of those levels; words have the values 1, 2 and so on */
} chd_transform;

typedef struct chd_column {
    char *name;
    double *values;          /* one per row if continuous and read as rows, otherwise NULL */
    uint16_t *codes;         /* one per row if discrete, otherwise NULL */
    char **labels;           /* one per level */
    double mean;             /* only in streamed data */
    int levels;              /* 0 if continuous */
    bool is_ordered;         /* the caller declared its levels to be a scale, in their order */
    chd_transform transform; /* all zeros if there was none */
    double *originals;       /* one per row, from before the transform; NULL without one */
    bool is_ranked; /* unasked, so its scores keep the median and spread of the originals */
} chd_column;

/* A column of the source that is not a variable. */
typedef struct chd_left_out {
    char *name;
    const char *reason; /* static: a word or two, such as "constant" or "derived" */
} chd_left_out;

typedef enum chd_layout {
    CHD_LAYOUT_ROWS,
    CHD_LAYOUT_COUNTS,   /* a contingency table: `weights` are its counts */
    CHD_LAYOUT_WEIGHTED, /* `weights` are survey weights, scaled to the effective sample size */
    CHD_LAYOUT_MATRIX,   /* no rows, only `covariance` */
    CHD_LAYOUT_STREAMED  /* n rows that were not kept: `covariance` and the columns' means */
} chd_layout;

enum {
    CHD_LONGEST_AUTO_ORDER = 12
};

/* The orders of autoregression that --lags auto compared, from 0 up. */
typedef struct chd_orders {
    int count;
    double n; /* of the rows that they share */
    double scores[CHD_LONGEST_AUTO_ORDER + 1], probabilities[CHD_LONGEST_AUTO_ORDER + 1];
} chd_orders;

/* Owns everything it points to. */
struct chd_data {
    char *source;        /* what to call it in messages; valid UTF-8 */
    char *encoding;      /* that was stated for its file, and serves those beside it; or NULL */
    chd_readers readers; /* of the file that they came from */
    chd_layout layout;
    chd_column *columns;
    int count;
    size_t rows;
    double *weights;          /* one per row, all positive, or NULL */
    bool is_downweighted;     /* the weights are the checks' own, for rows that differ in scale */
    bool is_compositional;    /* the continuous variables are log-ratios */
    char *weight_name;        /* the column they came from, or NULL */
    double *covariance;       /* count × count, with divisor n − 1, or NULL */
    double n;                 /* the sample size; at least 3 */
    int bins;                 /* as --bins asked, or 0 */
    bool is_adjusted;         /* read with --covariates or --lags, even if they made no regressor */
    bool needs_complete_rows; /* for regress or cluster, so --missing em would keep no more */

    /* What the variables are regressed on before they are modelled: the covariates, then every
     * variable at lag 1, then at lag 2, and so on. */
    chd_column *regressors;
    int regressor_count, covariate_count, lags;
    double *joint_covariance; /* like `covariance`, of the variables and then the regressors, with
                                 a factor as an indicator for each level but its first */
    double *joint_means;      /* of those, if a covariance stands for imputed rows; or NULL */
    size_t rows_as_history;   /* lack earlier rows, so are only lags, and not counted in `rows` */
    size_t breaks;            /* in the series, where rows are missing */
    chd_orders orders;

    /* A set that leaves less than this proportion of a variable's variance leaves only rounding
     * error. 0 unless some variable is a rounded combination of others. */
    double rounding_proportion;

    size_t missing_cells; /* cells without a value, in the rows that are kept */
    size_t rows_dropped;  /* for their missing values, and not counted in `rows` */
    size_t source_rows; /* all of the source's, also those that weigh nothing; 0 if none is kept */
    bool *is_kept;      /* of each of those; the kept ones, in order, are the data's rows */
    struct chd_group_column *groups,
        *subjects; /* from --by and --paired, or NULL; see grouping.h */
    chd_left_out *left_out;
    int left_out_count;
    chd_text notes; /* the reporter's log of their making */

    chd_dictionary applied; /* the public API's record of how the data were made */
};

/* The variables are numbered first, and then the regressors. */
static inline const chd_column *chd_data_column(const chd_data *data, int index) {
    return index < data->count ? &data->columns[index] : &data->regressors[index - data->count];
}

/* The value or the code, and NaN for a missing value. */
static inline double chd_cell_of(const chd_column *column, size_t row) {
    if (column->values) {
        return column->values[row];
    }
    return column->codes[row] == CHD_MISSING_CODE ? NAN : (double)column->codes[row];
}

static inline bool chd_row_is_complete(const chd_data *data, size_t row) {
    int i = 0, count = data->count + data->regressor_count;
    while (i < count && !isnan(chd_cell_of(chd_data_column(data, i), row))) {
        i++;
    }
    return i == count;
}

static inline double chd_weight_of(const chd_data *data, size_t row) {
    return data->weights ? data->weights[row] : 1;
}

/* The row's count or survey weight, without any that the checks gave it. */
static inline double chd_given_weight(const chd_data *data, size_t row) {
    return data->is_downweighted ? 1 : chd_weight_of(data, row);
}

/* Binary columns count as ordinal, unless they are modelled as categories. */
static inline bool chd_is_ordinal(const chd_column *column) {
    return column->transform.thresholds != NULL;
}

/* Of a discrete or an ordinal column; 0 and NULL for a continuous one. */
static inline int chd_level_count(const chd_column *column) {
    return chd_is_ordinal(column) ? (int)column->transform.count : column->levels;
}

static inline char **chd_level_labels(const chd_column *column) {
    return chd_is_ordinal(column) ? column->transform.labels : column->labels;
}

/* Whether an ordinal column's labels are other than its values. */
bool chd_is_ordinal_in_words(const chd_column *column);

void chd_transform_clear(chd_transform *transform);
void chd_column_clear(chd_column *column);

/* The index of the variable with exactly this name, or -1. O(count). */
int chd_data_find(const chd_data *data, const char *name);

/* The first discrete variable, or -1 if all are continuous or ordinal. */
int chd_first_discrete(const chd_data *data);

/* Fails if the data were streamed. `what` needs their rows. */
chd_status chd_refuse_streamed(chd_reporter *reporter, const chd_data *data, const char *what);

/* Fails, naming the option that asked for a regression, unless every variable is continuous. */
chd_status chd_check_adjustable(chd_reporter *reporter, const chd_data *data, const char *option);

/* For item `index` of a loop whose items take about `steps` each: asks the progress callback every
 * few million steps, and fails if it cancels the work. */
static inline chd_status chd_poll_preparation(chd_reporter *reporter, size_t index, size_t steps) {
    bool is_due = index * steps >> 22 != (index + 1) * steps >> 22;
    return !is_due || chd_progress(reporter, "preparing", NAN, NAN)
               ? CHD_OK
               : CHD_FAIL(reporter, CHD_ERROR_CANCELLED, "stopped while preparing the data");
}

#endif
