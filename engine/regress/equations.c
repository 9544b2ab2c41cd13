/* The least-squares coefficients of the best subset, with their standard errors. */
#include <stdlib.h>

#include "engine/regress/regression.h"

/* For each of the design's columns, and last for the intercept, the variance of its coefficient
 * over the response's. The intercept is ȳ − x̄ᵀb, so it has 1/n + x̄ᵀ A⁻¹ x̄. */
static void find_variances(const chd_least_squares *fit, double *x, double *variances) {
    const chd_design *design = fit->design;
    for (int column = 0; column < design->columns; column++) {
        variances[column] = NAN;
    }
    for (int i = 0; i < fit->rank; i++) {
        for (int j = 0; j < fit->rank; j++) {
            x[j] = i == j;
        }
        variances[fit->columns[i]] = chd_least_squares_variance(fit, x);
    }
    for (int j = 0; j < fit->rank; j++) {
        x[j] = chd_design_mean(design, fit->columns[j]);
    }
    variances[design->columns] = 1 / design->data->n + chd_least_squares_variance(fit, x);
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
    *next++ = (chd_coefficient){"(intercept)", NULL, intercept,
                                isnan(intercept) ? NAN : sd * sqrt(variances[design->columns])};
    for (const int *term = fit->terms; term < fit->terms + fit->depth; term++) {
        const chd_column *source = chd_design_source(design, *term);
        for (int i = 0, column = design->first[*term]; i < chd_term_width(source); i++, column++) {
            *next++ = (chd_coefficient){source->name, source->levels ? source->labels[i + 1] : NULL,
                                        slopes[column], sd * sqrt(variances[column])};
        }
    }
}

/* In the data's order, so that of columns which determine each other the last is the one aliased.
 */
static int push_best(const chd_regression *regression, chd_least_squares *fit) {
    const chd_choice *choice = &regression->choice;
    chd_least_squares_cut(fit, 0);
    int coefficients = 1;
    for (int i = 0; i < choice->design->terms; i++) {
        int j = i < choice->fixed ? -1 : regression->file_order[i - choice->fixed];
        if (j < 0 || chd_subset_has(chd_ranked(&regression->selection.ranking, 0), j)) {
            int term = j < 0 ? i : choice->fixed + j;
            chd_least_squares_push(fit, term);
            coefficients += chd_term_width(chd_design_source(choice->design, term));
        }
    }
    return coefficients;
}

chd_status chd_estimate_equations(chd_regression *regression, chd_least_squares *fit) {
    const chd_design *design = &regression->design;
    regression->coefficient_count = push_best(regression, fit);
    regression->degrees_of_freedom = design->data->n - 1 - fit->rank;
    regression->equations = calloc(design->responses, sizeof *regression->equations);
    double *work = calloc(2 * (size_t)design->columns + 1, sizeof *work);
    chd_status status = regression->equations && work ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status) {
        chd_least_squares_residual(fit);
        find_variances(fit, work, work + design->columns);
    }
    for (int y = 0; y < design->responses && !status; y++) {
        chd_equation *equation = &regression->equations[y];
        equation->coefficients = calloc(regression->coefficient_count, sizeof(chd_coefficient));
        if (equation->coefficients) {
            fill_equation(fit, y, regression->degrees_of_freedom, work + design->columns, work,
                          equation);
        } else {
            status = CHD_ERROR_MEMORY;
        }
    }
    free(work);
    return status;
}
