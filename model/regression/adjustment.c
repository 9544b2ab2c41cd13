#include "model/regression/adjustment.h"

#include <stdlib.h>

#include "data/relations.h"
#include "model/regression/least_squares.h"

static chd_status residuals_from_sums(chd_least_squares *fit, double degrees_of_freedom,
                                      chd_statistics **residuals) {
    const chd_design *design = fit->design;
    int count = design->responses;
    double *sums = chd_least_squares_residual(fit);
    for (int u = 0; u < count; u++) {
        double *row = sums + (size_t)u * count;
        row[u] = fmax(row[u], 0); /* rounding can leave less than nothing */
        for (int v = 0; v <= u; v++) {
            row[v] *= chd_statistics_spread(design->statistics, design->columns + u) *
                      chd_statistics_spread(design->statistics, design->columns + v);
            sums[(size_t)v * count + u] = row[v];
        }
    }
    return chd_statistics_from_sums(sums, count, design->data->n, degrees_of_freedom, residuals);
}

static chd_status check_what_remains(chd_reporter *reporter, const chd_design *design,
                                     chd_statistics *residuals) {
    const chd_data *data = design->data;
    double min_left = 1;
    for (int u = 0; u < data->count; u++) {
        double ratio = chd_statistics_spread(residuals, u) /
                       chd_statistics_spread(design->statistics, design->columns + u);
        if (!(ratio * ratio >= fmax(CHD_EXACT_PROPORTION, design->min_residual))) {
            return CHD_FAIL(reporter, CHD_ERROR_DATA,
                            "%s: nothing remains of %s, which the %s exactly; leave it out with "
                            "--exclude, or name it in --covariates",
                            data->source, CHD_QUOTE(data->columns[u].name),
                            data->lags ? "earlier rows and any covariates determine"
                                       : "covariates determine");
        }
        min_left = fmin(min_left, ratio * ratio);
    }
    /* Rounding error is a larger proportion of a residual than of its variable. */
    chd_statistics_allow_for_rounding(
        residuals, fmin(data->rounding_proportion / min_left, 10 * CHD_ROUNDED_PROPORTION));
    return CHD_OK;
}

static chd_status make_residuals(chd_reporter *reporter, chd_least_squares *fit,
                                 const double *slopes, chd_statistics **residuals) {
    const chd_design *design = fit->design;
    const chd_data *data = design->data;
    double degrees_of_freedom = data->n - 1 - fit->rank;
    if (degrees_of_freedom < 2) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s: the covariates and lags make %d columns, which leave nothing of %.10g "
                        "observations for a graph; name fewer, or merge a factor's levels",
                        data->source, design->columns, data->n);
    }
    chd_status status = chd_statistics_are_wide(design->statistics)
                            ? chd_statistics_of_residuals(design->statistics, design->columns,
                                                          slopes, degrees_of_freedom, residuals)
                            : residuals_from_sums(fit, degrees_of_freedom, residuals);
    status = status ? status : check_what_remains(reporter, design, *residuals);
    if (status) {
        chd_statistics_free(*residuals);
        *residuals = NULL;
    }
    return status;
}

static chd_status take_slopes(chd_least_squares *fit, chd_adjustment *adjustment) {
    const chd_design *design = fit->design;
    size_t columns = design->columns;
    *adjustment = (chd_adjustment){
        .variables = design->responses,
        .columns = design->columns,
        .rank = fit->rank,
        .centres = calloc(columns + 1, sizeof *adjustment->centres),
        .slopes = calloc(columns * design->responses + 1, sizeof *adjustment->slopes),
    };
    if (!adjustment->centres || !adjustment->slopes) {
        return CHD_ERROR_MEMORY;
    }
    for (int c = 0; c < design->columns; c++) {
        adjustment->centres[c] = chd_design_mean(design, c);
    }
    for (int v = 0; v < design->responses; v++) {
        chd_least_squares_slopes(fit, v, 0, adjustment->slopes + v * columns);
    }
    return CHD_OK;
}

chd_status chd_adjust(chd_reporter *reporter, const chd_data *data, chd_adjustment *adjustment,
                      chd_statistics **residuals) {
    *adjustment = (chd_adjustment){0};
    *residuals = NULL;
    chd_design design = {0};
    chd_least_squares fit = {0};
    chd_status status = chd_design_of_regressors(reporter, data, &design);
    if (!status) {
        status = chd_statistics_are_wide(design.statistics)
                     ? chd_least_squares_init_for_slopes(&fit, &design)
                     : chd_least_squares_init(&fit, &design);
    }
    status = status ? status : chd_least_squares_fill(reporter, &fit, design.terms);
    status = status ? status : take_slopes(&fit, adjustment);
    status = status ? status : make_residuals(reporter, &fit, adjustment->slopes, residuals);
    if (!status) {
        chd_warn_of_aliases(reporter, &fit);
    }
    chd_least_squares_clear(&fit);
    chd_design_clear(&design);
    return status;
}

void chd_adjustment_clear(chd_adjustment *adjustment) {
    free(adjustment->centres);
    free(adjustment->slopes);
    *adjustment = (chd_adjustment){0};
}

void chd_adjustment_shifts(const chd_adjustment *adjustment, const chd_column *regressors,
                           int count, const double *row, double *shifts) {
    for (int v = 0; v < adjustment->variables; v++) {
        const double *slopes = adjustment->slopes + (size_t)v * adjustment->columns;
        shifts[v] = 0;
        for (int r = 0, c = 0; r < count; r++) {
            for (int level = 1; level <= chd_term_width(&regressors[r]); level++, c++) {
                double value = regressors[r].levels ? (double)(row[r] == level) : row[r];
                shifts[v] += slopes[c] * (value - adjustment->centres[c]);
            }
        }
    }
}
