#include "data/latent_pairs.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"
#include "data/column_moments.h"
#include "data/transform.h"

/* The threshold past an end level that a resample has left empty. */
static const double farthest_threshold = 6;

/* τ = Φ⁻¹(proportion below), and E[z | τ₀ < z ≤ τ₁] = (φ(τ₀) − φ(τ₁)) / proportion. */
static void fit_thresholds(chd_latent_column *column, const double *weights) {
    double total = 0, below = 0, density = 0;
    for (int k = 0; k < column->levels; k++) {
        total += weights[k];
    }
    for (int k = 0; k < column->levels; k++) {
        below += weights[k];
        double cut = below <= 0       ? -farthest_threshold
                     : below >= total ? farthest_threshold
                                      : gsl_cdf_ugaussian_Pinv(below / total);
        double next = below > 0 && below < total ? gsl_ran_ugaussian_pdf(cut) : 0;
        if (k + 1 < column->levels) {
            column->thresholds[k] = cut;
        }
        column->scores[k] = weights[k] > 0 ? (density - next) * total / weights[k] : cut;
        column->reliability += column->scores[k] * (density - next);
        density = next;
    }
}

static void code_levels(chd_latent_column *column, const chd_data *data, const double *values,
                        const chd_transform *margin) {
    double weights[CHD_MAX_ORDINAL_LEVELS + 1] = {0};
    for (size_t i = 0; i < data->rows; i++) {
        size_t level = isnan(values[i]) ? margin->count
                                        : chd_count_below(margin->values, margin->count, values[i]);
        weights[column->codes[i] = (uint8_t)level] += chd_weight_of(data, i);
    }
    fit_thresholds(column, weights);
    column->deviation = 1;
    column->observed = 1 - weights[margin->count] / data->n;
}

static void code_bins(chd_latent_column *column, const chd_data *data, const double *values) {
    chd_running_moments sums = chd_column_moments(data, values);
    double total = sums.weight, mean = sums.mean, squares = sums.squares;
    double scale = squares > 0 ? sqrt(total / squares) : 0;
    for (size_t i = 0; i < data->rows; i++) {
        double z = column->standard[i] = isnan(values[i]) ? 0 : (values[i] - mean) * scale;
        double bin = fmin(fmax((z + 4) / 8 * CHD_SERIAL_BINS, 0), CHD_SERIAL_BINS - 1);
        column->codes[i] = isnan(values[i]) ? CHD_SERIAL_BINS : (uint8_t)bin;
    }
    column->mean = mean;
    column->deviation = sqrt(squares / fmax(total - 1, total / 2));
    column->reliability = 1;
    column->observed = total / data->n;
}

chd_status chd_latent_column_init(chd_latent_column *column, const chd_data *data,
                                  const double *values, const chd_transform *margin) {
    bool is_ordinal = margin->thresholds != NULL;
    *column = (chd_latent_column){
        .levels = is_ordinal ? (int)margin->count : CHD_SERIAL_BINS,
        .codes = malloc(data->rows),
        .standard = is_ordinal ? NULL : malloc(data->rows * sizeof *column->standard)};
    if (!column->codes || (!is_ordinal && !column->standard)) {
        return CHD_ERROR_MEMORY;
    }
    if (is_ordinal) {
        code_levels(column, data, values, margin);
    } else {
        code_bins(column, data, values);
    }
    return CHD_OK;
}

void chd_latent_column_clear(chd_latent_column *column) {
    free(column->codes);
    free(column->standard);
}

/* About the means of the whole columns. One degree of freedom is lost, so that a single shared row
 * says nothing. */
static chd_latent_correlation pearson(const chd_data *data, const chd_latent_column *a,
                                      const chd_latent_column *b) {
    double n = 0, aa = 0, ab = 0, bb = 0;
    for (size_t i = 0; i < data->rows; i++) {
        if (a->codes[i] < CHD_SERIAL_BINS && b->codes[i] < CHD_SERIAL_BINS) {
            double weight = chd_weight_of(data, i), x = a->standard[i], y = b->standard[i];
            n += weight;
            aa += weight * x * x;
            ab += weight * (x * y);
            bb += weight * y * y;
        }
    }
    double correlation = aa > 0 && bb > 0 ? ab / sqrt(aa * bb) : 0;
    return (chd_latent_correlation){
        correlation, -fmax(n - 1, 0) * log(fmax(1 - correlation * correlation, 1e-12))};
}

/* Whether the rows that observe both columns have two levels of each. If not, as for a question
 * that is put only after a yes to another, the table shows who was asked and no correlation. */
static bool both_vary(const double *weights, int stride, int rows, int columns) {
    int first_row = -1, first_column = -1;
    bool rows_vary = false, columns_vary = false;
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < columns; c++) {
            if (weights[r * stride + c] > 0) {
                first_row = first_row < 0 ? r : first_row;
                first_column = first_column < 0 ? c : first_column;
                rows_vary |= r != first_row;
                columns_vary |= c != first_column;
            }
        }
    }
    return rows_vary && columns_vary;
}

chd_latent_correlation chd_estimate_pair(const chd_data *data, const chd_latent_column *a,
                                         const chd_latent_column *b, double *work) {
    if (b->standard) {
        return a->standard ? pearson(data, a, b) : chd_estimate_pair(data, b, a, work);
    }
    /* Missing values are counted in a last row and column, which spares the loop a branch. */
    int stride = b->levels + 1;
    size_t cells = (size_t)(a->levels + 1) * stride;
    double *weights = work, *sums = work + cells;
    memset(work, 0, 2 * cells * sizeof *work);
    for (size_t i = 0; i < data->rows; i++) {
        weights[a->codes[i] * stride + b->codes[i]] += chd_weight_of(data, i);
    }
    if (!both_vary(weights, stride, a->levels, b->levels)) {
        return (chd_latent_correlation){0};
    }
    chd_cuts columns = {b->levels, b->thresholds};
    if (!a->standard) {
        return chd_polychoric(weights, stride, (chd_cuts){a->levels, a->thresholds}, columns);
    }
    for (size_t i = 0; i < data->rows; i++) {
        sums[a->codes[i] * stride + b->codes[i]] += chd_weight_of(data, i) * a->standard[i];
    }
    return chd_polyserial(weights, sums, stride, a->levels, columns);
}
