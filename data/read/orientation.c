/* Variables have names, levels and spreads of their own, whereas observations are alike. So the
 * variables seem to be in the rows if these are named, and either each column is nearly a copy of
 * the row means, or the rows differ far more than the columns in both level and spread. Values are
 * compared as asinh(x), so that a few large counts do not decide. */
#include "data/read/orientation.h"

#include <stdlib.h>

#include "data/read/patterns.h"

enum {
    MIN_COLUMNS = 6,
    MAX_COLUMNS = 128,
    MIN_ROWS = 5,
    MAX_ROWS = 512,
    MAX_RATINGS = 11,
    MIN_COLUMNS_FOR_SPREADS = 30,
    MIN_COLUMNS_WITH_ODD_ONES = 15 /* of which a fifth may be annotations or failed samples */
};

/* Proportions of a column's variance that the row means explain: in each column, and on average.
 * From experiment: lower values stop tables of closely related measurements on named subjects. */
static const double min_explained = 0.5, min_mean_explained = 0.75;

/* How many times the columns' variance the rows' must be, in their means and in their log spreads;
 * and the least proportion of a column's variance that the row means are. From experiment: lower
 * values stop daily returns, whose rows differ in spread too. */
static const double min_level_ratio = 10, min_spread_ratio = 4, min_row_proportion = 0.25;

typedef struct block {
    double cells[MAX_COLUMNS][MAX_ROWS], row_means[MAX_ROWS];
    size_t width, rows;
} block;

/* Of the pairs without a missing value. */
typedef struct moments {
    double n, x, y, xx, xy, yy;
} moments;

static void add_pair(moments *sums, double x, double y) {
    if (!isnan(x + y)) {
        *sums = (moments){sums->n + 1,      sums->x + x,      sums->y + y,
                          sums->xx + x * x, sums->xy + x * y, sums->yy + y * y};
    }
}

static double covariance(double n, double x, double y, double xy) {
    return (xy - x * y / n) / n;
}

static double variance_of(moments sums) {
    return covariance(sums.n, sums.x, sums.x, sums.xx);
}

static bool holds_measurements(const chd_cells *cells) {
    return !cells->first_text && (cells->values || cells->labels.count > MAX_RATINGS ||
                                  2 * (size_t)cells->labels.count > cells->rows);
}

/* Takes rows and columns at even steps. */
static void fill_block(block *taken, const chd_cells *columns, size_t width) {
    size_t row_step = (columns->rows - 1) / MAX_ROWS + 1, step = (width - 1) / MAX_COLUMNS + 1;
    taken->rows = (columns->rows - 1) / row_step + 1;
    taken->width = 0;
    for (size_t j = 1; j < width; j += step) {
        for (size_t i = 0; i < taken->rows && holds_measurements(&columns[j]); i++) {
            taken->cells[taken->width][i] = asinh(chd_cell_number(&columns[j], i * row_step));
        }
        taken->width += holds_measurements(&columns[j]);
    }
    for (size_t i = 0; i < taken->rows; i++) {
        moments row = {0};
        for (size_t j = 0; j < taken->width; j++) {
            add_pair(&row, taken->cells[j][i], 0);
        }
        taken->row_means[i] = row.x / row.n;
    }
}

static bool columns_follow_row_means(const block *taken) {
    moments alike = {0}; /* of the columns' means, and of what is explained in them */
    double within = 0;
    for (size_t j = 0; j < taken->width; j++) {
        moments sums = {0};
        for (size_t i = 0; i < taken->rows; i++) {
            add_pair(&sums, taken->cells[j][i], taken->row_means[i]);
        }
        double variance = variance_of(sums);
        double r = covariance(sums.n, sums.x, sums.y, sums.xy) /
                   sqrt(variance * covariance(sums.n, sums.y, sums.y, sums.yy));
        if (r > 0 && r * r >= min_explained) {
            add_pair(&alike, sums.x / sums.n, r * r);
            within += variance;
        }
    }
    double width = (double)taken->width, between = variance_of(alike);
    return alike.n >= (width >= MIN_COLUMNS_WITH_ODD_ONES ? 0.8 * width : width) &&
           alike.n >= MIN_COLUMNS && alike.y >= min_mean_explained * alike.n &&
           2 * between < within / alike.n;
}

static double log_spread(moments sums) {
    return variance_of(sums) > 1e-12 ? log(variance_of(sums)) / 2 : NAN;
}

/* A spread is that of the residuals from the row's and the column's means. */
static bool rows_differ_in_level_and_spread(const block *taken) {
    moments row_levels = {0}, row_spreads = {0}, column_levels = {0}, column_spreads = {0};
    double column_means[MAX_COLUMNS], within = 0;
    for (size_t j = 0; j < taken->width; j++) {
        moments values = {0}, residuals = {0};
        for (size_t i = 0; i < taken->rows; i++) {
            add_pair(&values, taken->cells[j][i], 0);
            add_pair(&residuals, taken->cells[j][i] - taken->row_means[i], 0);
        }
        column_means[j] = values.x / values.n;
        add_pair(&column_levels, column_means[j], 0);
        add_pair(&column_spreads, log_spread(residuals), 0);
        within += values.n > 0 ? variance_of(values) / (double)taken->width : 0;
    }
    for (size_t i = 0; i < taken->rows; i++) {
        moments residuals = {0};
        for (size_t j = 0; j < taken->width; j++) {
            add_pair(&residuals, taken->cells[j][i] - column_means[j], 0);
        }
        add_pair(&row_levels, taken->row_means[i], 0);
        add_pair(&row_spreads, log_spread(residuals), 0);
    }
    double noise = 0.5 / (double)taken->width; /* the variance of a normal sample's log spread */
    return taken->width >= MIN_COLUMNS_FOR_SPREADS &&
           variance_of(row_levels) >= min_row_proportion * within &&
           variance_of(row_levels) >= min_level_ratio * variance_of(column_levels) &&
           variance_of(row_spreads) >= min_spread_ratio * fmax(noise, variance_of(column_spreads));
}

static bool are_names(const chd_cells *cells) {
    size_t count = (size_t)cells->labels.count;
    return cells->first_text && cells->rows >= MIN_ROWS &&
           2 * (size_t)cells->number_labels < count &&
           (cells->has_overflowed || 10 * count >= 9 * cells->rows) &&
           !chd_looks_like_date(cells->first_text);
}

chd_status chd_check_orientation(const chd_data_settings *settings, const chd_rows *rows,
                                 const chd_cells *columns) {
    bool is_meant = settings->format.is_upright || settings->type || settings->columns ||
                    settings->covariates || settings->response || settings->weights ||
                    settings->by || settings->has_lags;
    if (is_meant || rows->width <= MIN_COLUMNS || !are_names(&columns[0])) {
        return CHD_OK;
    }
    block *taken = malloc(sizeof *taken);
    if (!taken) {
        return CHD_ERROR_MEMORY;
    }
    fill_block(taken, columns, rows->width);
    bool seems_transposed =
        columns_follow_row_means(taken) || rows_differ_in_level_and_spread(taken);
    free(taken);
    const chd_lines *lines = &rows->records.lines;
    return seems_transposed
               ? CHD_FAIL(lines->reporter, CHD_ERROR_DATA,
                          "%s seems to have its variables in rows: each row has a name, such as "
                          "%s, and a level of its own, while the columns are much alike. If so, "
                          "use --transpose; if the columns, such as %s, are the variables, use "
                          "--no-transpose",
                          lines->name, CHD_QUOTE(columns[0].first_text),
                          CHD_QUOTE(rows->names[rows->width / 2]))
               : CHD_OK;
}
