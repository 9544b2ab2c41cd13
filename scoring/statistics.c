#include "scoring/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "scoring/sample.h"

static chd_statistics *allocate(int count) {
    chd_statistics *statistics = calloc(1, sizeof *statistics);
    chd_variable *variables = calloc((size_t)count, sizeof *variables);
    if (!statistics || !variables) {
        free(statistics);
        free(variables);
        return NULL;
    }
    statistics->count = count;
    statistics->variables = variables;
    return statistics;
}

static chd_status hand_over(chd_status status, chd_statistics *made, chd_statistics **statistics) {
    if (status != CHD_OK) {
        chd_statistics_free(made);
        made = NULL;
    }
    *statistics = made;
    return status;
}

static double total_weight(const double *weights, size_t rows) {
    double total = 0;
    for (size_t row = 0; row < rows; row++) {
        total += weights[row];
    }
    return total;
}

chd_status chd_statistics_from_rows(const chd_variable *variables, int count, size_t rows,
                                    const double *weights, chd_statistics **statistics) {
    return chd_statistics_with_progress(NULL, variables, count, rows, weights, statistics);
}

chd_status chd_statistics_with_progress(chd_reporter *reporter, const chd_variable *variables,
                                        int count, size_t rows, const double *weights,
                                        chd_statistics **statistics) {
    if (rows > CHD_MAX_ROWS) {
        return hand_over(CHD_ERROR_LIMIT, NULL, statistics);
    }
    chd_statistics *made = allocate(count);
    if (!made) {
        return hand_over(CHD_ERROR_MEMORY, NULL, statistics);
    }
    int continuous = 0;
    for (int v = 0; v < count; v++) {
        made->variables[v] = variables[v];
        if (variables[v].values) {
            made->variables[v].levels = 0;
            continuous++;
        }
    }
    made->kind = continuous == count ? CHD_GAUSSIAN : continuous ? CHD_MIXED : CHD_DISCRETE;
    made->rows = rows;
    made->weights = weights;
    made->n = weights ? total_weight(weights, rows) : (double)rows;
    made->degrees_of_freedom = made->n - 1;
    chd_status status = CHD_OK;
    if (made->kind != CHD_DISCRETE) {
        status = chd_cross_products_from_rows(reporter, &made->products, variables, count, rows,
                                              weights);
    }
    if (status == CHD_OK && made->kind != CHD_GAUSSIAN) {
        status = chd_bit_planes_init(&made->planes, made);
    }
    return hand_over(status, made, statistics);
}

static chd_statistics *allocate_without_rows(int count, double n, double degrees_of_freedom) {
    chd_statistics *made = allocate(count);
    if (made) {
        made->kind = CHD_GAUSSIAN;
        made->n = n;
        made->degrees_of_freedom = degrees_of_freedom;
    }
    return made;
}

chd_status chd_statistics_from_sums(const double *sums, int count, double n,
                                    double degrees_of_freedom, chd_statistics **statistics) {
    chd_statistics *made = allocate_without_rows(count, n, degrees_of_freedom);
    chd_status status =
        made ? chd_cross_products_from_sums(&made->products, sums, count) : CHD_ERROR_MEMORY;
    return hand_over(status, made, statistics);
}

bool chd_statistics_are_wide(const chd_statistics *statistics) {
    return statistics->products.columns != NULL;
}

chd_status chd_statistics_of_residuals(const chd_statistics *whole, int regressors,
                                       const double *slopes, double degrees_of_freedom,
                                       chd_statistics **statistics) {
    chd_statistics *made =
        allocate_without_rows(whole->count - regressors, whole->n, degrees_of_freedom);
    chd_status status = made ? chd_cross_products_of_residuals(&made->products, &whole->products,
                                                               regressors, slopes)
                             : CHD_ERROR_MEMORY;
    return hand_over(status, made, statistics);
}

void chd_statistics_allow_for_rounding(chd_statistics *statistics, double fraction) {
    statistics->rounding_proportion = fraction;
}

void chd_statistics_free(chd_statistics *statistics) {
    if (statistics) {
        chd_cross_products_release(&statistics->products);
        chd_bit_planes_release(&statistics->planes);
        free(statistics->variables);
        free(statistics);
    }
}

chd_kind chd_statistics_kind(const chd_statistics *statistics) {
    return statistics->kind;
}

int chd_statistics_variables(const chd_statistics *statistics) {
    return statistics->count;
}

double chd_statistics_n(const chd_statistics *statistics) {
    return statistics->n;
}

double chd_statistics_degrees_of_freedom(const chd_statistics *statistics) {
    return statistics->degrees_of_freedom;
}

int chd_statistics_levels(const chd_statistics *statistics, int variable) {
    return statistics->variables[variable].levels;
}

double chd_statistics_correlation(const chd_statistics *statistics, int u, int v) {
    return chd_correlation(&statistics->products, u, v);
}

double chd_statistics_spread(const chd_statistics *statistics, int variable) {
    return statistics->products.moments[variable].spread;
}

double chd_statistics_mean(const chd_statistics *statistics, int variable) {
    const chd_moments *moments = &statistics->products.moments[variable];
    return statistics->rows ? moments->origin + moments->offset : NAN;
}
