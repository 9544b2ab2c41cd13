#include "model/regression/design.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_INDICATORS = 2000, /* each is a number for every row */
    MAX_COLUMNS = 20000    /* their cross products can then fill 3.2 GB */
};

static chd_status number_columns(chd_reporter *reporter, chd_design *design) {
    const chd_column *widest = NULL;
    for (int t = 0, indicators = 0; t < design->terms; t++) {
        const chd_column *column = chd_design_source(design, t);
        widest = widest && widest->levels >= column->levels ? widest : column;
        indicators += column->levels ? chd_term_width(column) : 0;
        design->columns = design->first[t + 1] = design->first[t] + chd_term_width(column);
        if (indicators > MAX_INDICATORS) {
            return CHD_FAIL(reporter, CHD_ERROR_LIMIT,
                            "the factors of a regression may have %d levels in all, and %s alone "
                            "has %d; merge levels, or leave factors out",
                            MAX_INDICATORS, CHD_QUOTE(widest->name), widest->levels);
        }
    }
    if (design->columns + design->responses > MAX_COLUMNS) {
        return CHD_FAIL(reporter, CHD_ERROR_LIMIT,
                        "a regression may have %d columns with its responses, and this one has %d; "
                        "choose fewer with --columns",
                        MAX_COLUMNS, design->columns + design->responses);
    }
    return CHD_OK;
}

/* Where a column of the design, or past them a response, stands in the data's joint matrix. */
static size_t joint_place(const chd_design *design, int column) {
    const chd_data *data = design->data;
    int term = column < design->columns ? 0 : design->terms + column - design->columns;
    while (term < design->terms && design->first[term + 1] <= column) {
        term++;
    }
    int source = design->sources[term];
    int place = source + (term < design->terms ? column - design->first[term] : 0);
    for (int r = 0; r < source - data->count; r++) {
        place += chd_term_width(&data->regressors[r]) - 1;
    }
    return (size_t)place;
}

static chd_status statistics_of_matrix(chd_design *design) {
    const chd_data *data = design->data;
    const double *covariance = data->regressor_count ? data->joint_covariance : data->covariance;
    size_t size = (size_t)design->columns + design->responses, stride = (size_t)data->count;
    for (int r = 0; r < data->regressor_count; r++) {
        stride += (size_t)chd_term_width(&data->regressors[r]);
    }
    double *sums = malloc(size * size * sizeof *sums);
    size_t *places = malloc(size * sizeof *places);
    for (size_t u = 0; sums && places && u < size; u++) {
        places[u] = joint_place(design, (int)u);
        for (size_t v = 0; v <= u; v++) {
            sums[u * size + v] = sums[v * size + u] =
                covariance[places[u] * stride + places[v]] * (data->n - 1);
        }
    }
    chd_status status = sums && places ? chd_statistics_from_sums(sums, (int)size, data->n,
                                                                  data->n - 1, &design->statistics)
                                       : CHD_ERROR_MEMORY;
    free(sums);
    free(places);
    return status;
}

/* Continuous statistics never return to their rows, so the indicators need not outlive them. */
static chd_status statistics_of_rows(chd_reporter *reporter, chd_design *design) {
    const chd_data *data = design->data;
    int count = design->columns + design->responses, sources = design->terms + design->responses;
    size_t indicator_count = 0;
    for (int t = 0; t < design->terms; t++) {
        const chd_column *column = chd_design_source(design, t);
        indicator_count += column->levels ? chd_term_width(column) : 0;
    }
    chd_variable *variables = calloc(count, sizeof *variables);
    double *indicators = calloc(indicator_count * data->rows + 1, sizeof *indicators);
    chd_status status = CHD_ERROR_MEMORY;
    if (variables && indicators) {
        double *next = indicators;
        for (int t = 0, c = 0; t < sources; t++) {
            const chd_column *column = chd_design_source(design, t);
            if (!column->levels) {
                variables[c++].values = column->values;
            }
            for (int level = 1; level < column->levels; level++) {
                variables[c++].values = next;
                for (size_t row = 0; row < data->rows; row++) {
                    *next++ = column->codes[row] == level;
                }
            }
        }
        status = chd_statistics_with_progress(reporter, variables, count, data->rows, data->weights,
                                              &design->statistics);
    }
    free(variables);
    free(indicators);
    return status;
}

chd_status chd_design_init(chd_reporter *reporter, const chd_data *data, const int *sources,
                           int terms, int responses, chd_design *design) {
    size_t count = (size_t)terms + responses;
    *design = (chd_design){.data = data,
                           .terms = terms,
                           .responses = responses,
                           .min_residual = fmax(CHD_MIN_RESIDUAL, data->rounding_proportion),
                           .sources = calloc(count, sizeof *design->sources),
                           .first = calloc((size_t)terms + 1, sizeof *design->first)};
    if (!design->sources || !design->first) {
        return CHD_ERROR_MEMORY;
    }
    memcpy(design->sources, sources, count * sizeof *sources);
    chd_status status = number_columns(reporter, design);
    if (status) {
        return status;
    }
    status = data->covariance ? statistics_of_matrix(design) : statistics_of_rows(reporter, design);
    if (status == CHD_ERROR_LIMIT || status == CHD_ERROR_DATA) {
        return CHD_FAIL(reporter, status,
                        "%s has too many rows, or values too large, for their sums of squares; "
                        "take a sample, or use larger units",
                        data->source);
    }
    return status;
}

chd_status chd_design_of_regressors(chd_reporter *reporter, const chd_data *data,
                                    chd_design *design) {
    *design = (chd_design){0};
    int count = data->regressor_count + data->count;
    int *sources = calloc(count, sizeof *sources);
    if (!sources) {
        return CHD_ERROR_MEMORY;
    }
    for (int i = 0; i < count; i++) {
        sources[i] = (data->count + i) % count;
    }
    chd_status status =
        chd_design_init(reporter, data, sources, data->regressor_count, data->count, design);
    free(sources);
    return status;
}

void chd_design_clear(chd_design *design) {
    chd_statistics_free(design->statistics);
    free(design->sources);
    free(design->first);
    *design = (chd_design){0};
}

double chd_design_mean(const chd_design *design, int column) {
    if (design->data->joint_means) {
        return design->data->joint_means[joint_place(design, column)];
    }
    /* Streamed data have no factors, so each column is a term or a response. */
    return design->data->layout == CHD_LAYOUT_STREAMED
               ? chd_design_source(design, column)->mean
               : chd_statistics_mean(design->statistics, column);
}

double chd_residual_log_determinant(const chd_design *design, const chd_block *sums, double *work) {
    double log_determinant = chd_log_determinant(sums, 0, work);
    bool is_rounding = design->responses > 1 && log_determinant > -INFINITY &&
                       design->min_residual > CHD_MIN_RESIDUAL &&
                       !chd_leaves_variance(sums, design->min_residual, work);
    return is_rounding ? -INFINITY : log_determinant;
}
