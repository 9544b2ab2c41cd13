/* Every order is a regression of all variables on the covariates and on their own lags, scored on
 * the rows that the longest order can use. The orders are few and nested, so their prior is
 * uniform. */
#include "model/regression/order.h"

#include <math.h>
#include <stdlib.h>

#include "model/missing/normal.h"
#include "model/missing/overlap.h"
#include "model/regression/least_squares.h"
#include "scoring/regression.h"

static double weight_with_history(const chd_data *data, const size_t *history, size_t row,
                                  int order) {
    return history[row] < (size_t)order ? 0 : chd_weight_of(data, row);
}

int chd_longest_order(const chd_data *data, const size_t *history, double *shared_n) {
    *shared_n = data->n;
    int columns = 1;
    for (int r = 0; r < data->regressor_count; r++) {
        columns += chd_term_width(&data->regressors[r]);
    }
    for (int order = 1; order <= CHD_LONGEST_AUTO_ORDER; order++) {
        double n = 0;
        for (size_t row = 0; row < data->rows; row++) {
            n += weight_with_history(data, history, row, order);
        }
        if (2 * n < data->n ||
            columns + order * data->count > chd_max_regression_columns(n, data->count)) {
            return order - 1;
        }
        *shared_n = n;
    }
    return CHD_LONGEST_AUTO_ORDER;
}

static chd_column from_row(chd_column column, int row) {
    column.values = column.values ? column.values + row : NULL;
    column.codes = column.codes ? column.codes + row : NULL;
    return column;
}

/* The data with `order` lags, copying no row: a lag is its variable from an earlier row on, and a
 * row with too short a history weighs nothing. The view uses `columns` and `weights`. */
static chd_data lagged_view(const chd_data *data, const size_t *history, int order,
                            chd_column *columns, double *weights) {
    chd_data view = *data;
    view.columns = columns;
    view.regressors = columns + data->count;
    view.weights = weights;
    view.rows -= order;
    view.n = 0;
    for (size_t row = 0; row < view.rows; row++) {
        view.n += weights[row] = weight_with_history(data, history, row + order, order);
    }
    for (int i = 0; i < data->count + data->regressor_count; i++) {
        columns[i] = from_row(*chd_data_column(data, i), order);
    }
    for (int i = 0; i < order * data->count; i++) {
        view.regressors[view.regressor_count++] =
            from_row(data->columns[i % data->count], order - 1 - i / data->count);
    }
    return view;
}

static chd_status score_orders(chd_reporter *reporter, const chd_data *view,
                               const chd_score_settings *settings, chd_orders *orders) {
    chd_design design;
    chd_least_squares fit = {0};
    chd_scorer *scorer = NULL;
    chd_status status = chd_design_of_regressors(reporter, view, &design);
    status = status ? status : chd_scorer_new(design.statistics, settings, &scorer);
    status = status ? status : chd_least_squares_init(&fit, &design);
    for (int order = 0; order < orders->count && !status; order++) {
        status =
            chd_least_squares_fill(reporter, &fit, view->covariate_count + order * view->count);
        chd_regression_terms terms = chd_regression_terms_of(scorer, view->count, 1 + fit.rank);
        double log_determinant = chd_least_squares_log_determinant(&fit);
        orders->scores[order] = log_determinant == -INFINITY
                                    ? -INFINITY
                                    : terms.constant + terms.per_log_determinant * log_determinant;
    }
    orders->n = view->n;
    chd_least_squares_clear(&fit);
    chd_scorer_free(scorer);
    chd_design_clear(&design);
    return status;
}

/* Missing values are imputed under the longest order and the complete graph. The completed rows
 * count for as many as the average pair of variables has, or their noise would favour long orders.
 */
static chd_status score_with_missing(chd_reporter *reporter, const chd_data *view,
                                     const chd_score_settings *settings, chd_orders *orders) {
    chd_normal_em em;
    chd_data completed = {0};
    chd_status status = chd_normal_em_init(reporter, view, &em);
    status = status ? status : chd_run_saturated_em(reporter, &em);
    if (status == CHD_ERROR_DATA || status == CHD_ERROR_CANCELLED) {
        status =
            CHD_FAIL(reporter, status, "%s: --lags auto %s", view->source,
                     status == CHD_ERROR_CANCELLED
                         ? "was stopped"
                         : CHD_SPELL(reporter, "cannot impute the missing values; give --lags K"));
    }
    status = status ? status : chd_expected_data(&em, &completed);
    if (!status) {
        double needed = em.rows.size + 3;
        completed.n = fmin(view->n, fmax(needed, view->n * chd_mean_overlap(view)));
        status = score_orders(reporter, &completed, settings, orders);
    }
    chd_expected_data_clear(&completed);
    chd_normal_em_clear(&em);
    return status;
}

static chd_status pick_order(chd_reporter *reporter, chd_data *data, int *best) {
    chd_orders *orders = &data->orders;
    *best = 0;
    for (int order = 0; order < orders->count; order++) {
        if (orders->scores[order] == -INFINITY) {
            return CHD_FAIL(reporter, CHD_ERROR_DATA,
                            "%s: --lags auto cannot score order %d, at which one variable is an "
                            "exact linear function of the other variables, covariates and lags; "
                            "leave it out, name a trend or a season in --covariates, or give "
                            "--lags K",
                            data->source, order);
        }
        *best = orders->scores[order] > orders->scores[*best] ? order : *best;
    }
    double total = 0;
    for (int order = 0; order < orders->count; order++) {
        total += orders->probabilities[order] = exp(orders->scores[order] - orders->scores[*best]);
    }
    for (int order = 0; order < orders->count; order++) {
        orders->probabilities[order] /= total;
    }
    if (*best == orders->count - 1) {
        chd_warn(reporter,
                 "--lags auto chose order %d, the longest that it %s. A longer one may be better; "
                 "--lags K states any.",
                 *best, *best == CHD_LONGEST_AUTO_ORDER ? "tries" : "can compare on these rows");
    }
    return CHD_OK;
}

chd_status chd_compare_orders(chd_reporter *reporter, chd_data *data, const size_t *history,
                              int longest, const chd_score_settings *settings, int *best) {
    if (longest == 0) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s has too few consecutive rows for --lags auto to compare orders of %d "
                        "variable%s, for which it needs about four rows a variable; give --lags 1, "
                        "or choose fewer with --columns",
                        data->source, data->count, chd_plural(data->count));
    }
    chd_column *columns =
        calloc((size_t)data->count * (longest + 1) + data->regressor_count, sizeof *columns);
    double *weights = calloc(data->rows, sizeof *weights);
    chd_status status = CHD_ERROR_MEMORY;
    if (columns && weights) {
        chd_data view = lagged_view(data, history, longest, columns, weights);
        data->orders.count = longest + 1;
        status = (data->missing_cells ? score_with_missing : score_orders)(reporter, &view,
                                                                           settings, &data->orders);
    }
    free(columns);
    free(weights);
    return status ? status : pick_order(reporter, data, best);
}
