#include "model/regression/equations.h"

#include <stdlib.h>

#include "base/limits.h"

/* For each of the design's columns, and last for the intercept, the variance of its coefficient
 * over the response's. The intercept is ȳ − x̄ᵀb, so it has 1/n + x̄ᵀ A⁻¹ x̄. */
static chd_status find_variances(chd_reporter *reporter, const chd_least_squares *fit, double *x,
                                 double *variances) {
    const chd_design *design = fit->design;
    for (int column = 0; column < design->columns; column++) {
        variances[column] = NAN;
    }
    chd_limits limits = {reporter, "finding standard errors", .done = NAN};
    chd_status status = CHD_OK;
    for (int i = 0; i < fit->rank && !status; i++) {
        for (int j = 0; j < fit->rank; j++) {
            x[j] = i == j;
        }
        variances[fit->columns[i]] = chd_least_squares_variance(fit, x);
        status = chd_count_arithmetic(&limits, 0.5 * fit->rank * fit->rank, (double)i / fit->rank);
    }
    for (int j = 0; j < fit->rank; j++) {
        x[j] = chd_design_mean(design, fit->columns[j]);
    }
    variances[design->columns] = 1 / design->data->n + chd_least_squares_variance(fit, x);
    return status;
}

static void fill_equation(chd_least_squares *fit, int y, double degrees_of_freedom,
                          const double *variances, double *slopes, chd_equation *equation) {
    const chd_design *design = fit->design;
    double left = fit->residual[(size_t)y * design->responses + y];
    double sd = sqrt(left / degrees_of_freedom) *
                chd_statistics_spread(design->statistics, design->columns + y);
    equation->response = chd_design_source(design, design->terms + y)->name;
    equation->r_squared = fit->rank ? 1 - left : 0;
    equation->residual_sd = sd;

    chd_least_squares_slopes(fit, y, NAN, slopes);
    double intercept = chd_design_mean(design, design->columns + y);
    for (int i = 0; i < fit->rank; i++) {
        int column = fit->columns[i];
        intercept -= slopes[column] * chd_design_mean(design, column);
    }
    chd_coefficient *next = equation->coefficients;
    *next++ =
        (chd_coefficient){"(intercept)", NULL, intercept,
                          isnan(intercept) ? NAN : sd * sqrt(variances[design->columns]), NULL};
    for (const int *term = fit->terms; term < fit->terms + fit->depth; term++) {
        const chd_column *source = chd_design_source(design, *term);
        for (int i = 0, column = design->first[*term]; i < chd_term_width(source); i++, column++) {
            *next++ = (chd_coefficient){source->name, source->levels ? source->labels[i + 1] : NULL,
                                        slopes[column], sd * sqrt(variances[column]),
                                        source->levels ? source->labels[0] : NULL};
        }
    }
}

chd_status chd_estimate_equations(chd_reporter *reporter, chd_least_squares *fit,
                                  chd_equations *equations) {
    const chd_design *design = fit->design;
    int count = 1;
    for (int t = 0; t < fit->depth; t++) {
        count += chd_term_width(chd_design_source(design, fit->terms[t]));
    }
    *equations = (chd_equations){calloc(design->responses, sizeof(chd_equation)),
                                 calloc((size_t)design->responses * count, sizeof(chd_coefficient)),
                                 count, design->data->n - 1 - fit->rank};
    double *work = calloc(2 * (size_t)design->columns + 1, sizeof *work);
    chd_least_squares_residual(fit);
    chd_status status = equations->items && equations->coefficients && work
                            ? find_variances(reporter, fit, work, work + design->columns)
                            : CHD_ERROR_MEMORY;
    for (int y = 0; y < design->responses && !status; y++) {
        equations->items[y].coefficients = equations->coefficients + (size_t)y * count;
        fill_equation(fit, y, equations->degrees_of_freedom, work + design->columns, work,
                      &equations->items[y]);
    }
    free(work);
    return status;
}

void chd_equations_clear(chd_equations *equations) {
    free(equations->items);
    free(equations->coefficients);
    *equations = (chd_equations){0};
}
