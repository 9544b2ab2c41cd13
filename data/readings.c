#include "data/readings.h"

#include <stdlib.h>

#include "base/linalg/dense.h"
#include "data/column_moments.h"
#include "data/latent.h"
#include "data/latent_pairs.h"
#include "data/transform.h"

enum {
    MAX_PARTNERS = 200,
    MAX_IN_TRIPLES = 256,
    TRIPLE_WORDS = 32, /* of 64 rows each: enough to see an interaction of the size sought */
    MIN_ROWS_PER_VARIABLE = 5
};

/* ---- Dependence that is not monotone ---- */

/* Σ weight · mean² over the blocks of the rising (sign 1) or falling (−1) least-squares fit, found
 * by pooling adjacent violators. */
static double monotone_squares(const double *weights, const double *sums, int levels, double sign) {
    double block_weights[CHD_MAX_ORDINAL_LEVELS] = {0}, block_sums[CHD_MAX_ORDINAL_LEVELS] = {0};
    double squares = 0;
    int blocks = 0;
    for (int k = 0; k < levels; k++) {
        double weight = weights[k], sum = sign * sums[k];
        while (weight > 0 && blocks > 0 &&
               block_sums[blocks - 1] / block_weights[blocks - 1] > sum / weight) {
            weight += block_weights[--blocks];
            sum += block_sums[blocks];
        }
        block_weights[blocks] = weight;
        block_sums[blocks] = sum;
        blocks += weight > 0;
    }
    for (int b = 0; b < blocks; b++) {
        squares += block_sums[b] * block_sums[b] / block_weights[b];
    }
    return squares;
}

/* Adds the χ² of the partner's means by level, less what chance gives, to totals[0]; and the part
 * that no monotone fit explains to totals[1], if chance cannot give that. The partner is clipped at
 * 2.5 deviations, so that no single row is evidence. */
static void compare_means(const chd_data *data, const chd_column *column, const double *partner,
                          double totals[2]) {
    const chd_transform *margin = &column->transform;
    chd_running_moments overall = chd_column_moments(data, partner);
    double weights[CHD_MAX_ORDINAL_LEVELS] = {0}, sums[CHD_MAX_ORDINAL_LEVELS] = {0};
    double scale = sqrt(overall.weight / overall.squares), between = 0;
    for (size_t i = 0; i < data->rows; i++) {
        double z = (partner[i] - overall.mean) * scale;
        if (!isnan(z + column->values[i])) {
            size_t k = 0;
            for (size_t j = 0; j + 1 < margin->count; j++) {
                k += column->values[i] > margin->values[j];
            }
            weights[k] += chd_weight_of(data, i);
            sums[k] += chd_weight_of(data, i) * (z > 2.5 ? 2.5 : z < -2.5 ? -2.5 : z);
        }
    }
    int levels = (int)margin->count;
    double all_weight = 0, all_sum = 0;
    for (int k = 0; k < levels; k++) {
        between += weights[k] > 0 ? sums[k] * sums[k] / weights[k] : 0;
        all_weight += weights[k];
        all_sum += sums[k];
    }
    double lack = between - fmax(monotone_squares(weights, sums, levels, 1),
                                 monotone_squares(weights, sums, levels, -1));
    between -= all_weight > 0 ? all_sum * all_sum / all_weight : 0;
    double residual = fmax(1 - between / fmax(all_weight, 1), 0.25), chance = 24 + 2.0 * levels;
    totals[0] += between / residual > chance ? between : 0;
    totals[1] += lack / residual > chance ? lack : 0;
}

double chd_non_monotone_proportion(const chd_data *data, int variable) {
    double totals[2] = {0};
    int partners = data->count - 1 < MAX_PARTNERS ? data->count - 1 : MAX_PARTNERS;
    for (int k = 0; k < partners; k++) {
        int offset = k % 2 ? data->count - 1 - k / 2 : 1 + k / 2; /* the nearest columns */
        const double *partner = data->columns[(variable + offset) % data->count].values;
        if (partner) {
            compare_means(data, &data->columns[variable], partner, totals);
        }
    }
    return totals[1] > 0 ? totals[1] / totals[0] : 0;
}

/* ---- Interactions of three ---- */

typedef struct bit_column {
    uint64_t upper[TRIPLE_WORDS], observed[TRIPLE_WORDS];
} bit_column;

/* The mean product of the columns, coded ±1, over the rows that have them all; and in `n` those
 * rows. */
static double mean_product(const bit_column *const *columns, int count, double *n) {
    int rows = 0, odd = 0;
    for (int word = 0; word < TRIPLE_WORDS; word++) {
        uint64_t observed = ~(uint64_t)0, parity = 0;
        for (int k = 0; k < count; k++) {
            observed &= columns[k]->observed[word];
            parity ^= columns[k]->upper[word];
        }
        rows += __builtin_popcountll(observed);
        odd += __builtin_popcountll(parity & observed);
    }
    *n = rows;
    return rows ? 1 - 2.0 * odd / rows : 0;
}

/* Takes rows at even steps. Returns the number of binary columns. */
static int pack_columns(const chd_data *data, bit_column *bits) {
    size_t room = (size_t)64 * TRIPLE_WORDS, taken = data->rows < room ? data->rows : room;
    int count = 0;
    for (int v = 0; v < data->count && count < MAX_IN_TRIPLES; v++) {
        const chd_column *column = &data->columns[v];
        if (!chd_is_ordinal(column) || column->transform.count != 2) {
            continue;
        }
        for (size_t i = 0; i < taken; i++) {
            double value = column->values[i * data->rows / taken];
            bits[count].observed[i / 64] |= (uint64_t)!isnan(value) << i % 64;
            bits[count].upper[i / 64] |= (uint64_t)(value > column->transform.values[0]) << i % 64;
        }
        count++;
    }
    return count;
}

/* `moments` has the means on its diagonal and the covariances below it. */
static bool is_weak(const double *moments, int count, int u, int v) {
    double mu = moments[u * count + u], mv = moments[v * count + v];
    return pow(moments[u * count + v], 2) < 0.04 * (1 - mu * mu) * (1 - mv * mv);
}

/* The third cumulant is 1 for an exact parity of fair bits, and has a standard error below
 * 1 / √n under independence. */
static bool interacts(const bit_column *bits, const double *moments, int count, int u, int v,
                      int w) {
    double n = 0, mu = moments[u * count + u], mv = moments[v * count + v],
           mw = moments[w * count + w];
    double cumulant = mean_product((const bit_column *[]){bits + u, bits + v, bits + w}, 3, &n) -
                      mu * mv * mw - mu * moments[v * count + w] - mv * moments[u * count + w] -
                      mw * moments[u * count + v];
    return fabs(cumulant) * sqrt(n) > 6;
}

chd_status chd_find_pure_interaction(chd_reporter *reporter, const chd_data *data, bool *is_found) {
    size_t room = data->count < MAX_IN_TRIPLES ? (size_t)data->count : MAX_IN_TRIPLES;
    bit_column *bits = calloc(room, sizeof *bits);
    double *moments = calloc(room * room, sizeof *moments), n = 0;
    chd_status status = bits && moments ? CHD_OK : CHD_ERROR_MEMORY;
    int count = status ? 0 : pack_columns(data, bits);
    *is_found = false;
    for (int u = 0; u < count && !status && !*is_found; u++) {
        moments[u * count + u] = mean_product((const bit_column *[]){bits + u}, 1, &n);
        for (int v = 0; v < u; v++) {
            moments[u * count + v] =
                mean_product((const bit_column *[]){bits + u, bits + v}, 2, &n) -
                moments[u * count + u] * moments[v * count + v];
            for (int w = 0; w < v && is_weak(moments, count, u, v) && !*is_found; w++) {
                *is_found = is_weak(moments, count, u, w) && is_weak(moments, count, v, w) &&
                            interacts(bits, moments, count, u, v, w);
            }
        }
        status = chd_poll_preparation(reporter, (size_t)u, (size_t)count * count * TRIPLE_WORDS);
    }
    free(bits);
    free(moments);
    return status;
}

/* ---- Latent variables, or the binary values themselves ---- */

/* About what an edge costs, as a χ². */
static const double edge_cost = 12;

/* The relative error of a predicted leak, which no number of rows removes. */
static const double leak_error = 0.25;

/* Turns covariances into partial correlations, in the lower triangle. The diagonal gets each
 * variable's variance over its residual variance. False if they are singular. */
static bool find_partial_correlations(int size, double *matrix, double *variances) {
    size_t count = (size_t)size;
    for (size_t u = 0; u < count; u++) {
        variances[u] = matrix[u * count + u];
    }
    if (chd_cholesky(size, matrix) != 0 || !chd_cholesky_invert(size, matrix)) {
        return false;
    }
    for (size_t u = 0; u < count; u++) {
        for (size_t v = 0; v < u; v++) {
            matrix[u * count + v] =
                -matrix[v * count + u] / sqrt(matrix[u * count + u] * matrix[v * count + v]);
        }
    }
    for (size_t u = 0; u < count; u++) {
        matrix[u * count + u] *= variances[u];
    }
    return true;
}

/* If w is a cut latent variable, its value keeps only the proportion r of that variable's variance,
 * and so does not quite separate its neighbours u and v. To first order their partial correlation
 * is then π_uw π_wv g / (1 − g), where g is 1 − r times w's variance over its residual variance.
 * Puts the sums of those terms over the clear edges in `leaks`, below the diagonal. */
static chd_status predict_leaks(const chd_data *data, const double *partials, double n,
                                double *leaks) {
    size_t count = (size_t)data->count;
    double *paths = calloc(count * count, sizeof *paths);
    chd_status status = paths ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t w = 0; w < count && !status; w++) {
        const chd_column *column = &data->columns[w];
        if (column->transform.count != 2) {
            continue;
        }
        chd_latent_column coded;
        status = chd_latent_column_init(&coded, data, column->values, &column->transform);
        double g = fmin((1 - coded.reliability) * partials[w * count + w], 0.75);
        for (size_t u = 0; u < count; u++) {
            double partial = u == w ? 0 : partials[u > w ? u * count + w : w * count + u];
            paths[u * count + w] =
                n * partial * partial > edge_cost ? partial * sqrt(g / (1 - g)) : 0;
        }
        chd_latent_column_clear(&coded);
    }
    if (!status) {
        chd_row_products(data->count, data->count, paths, data->count, 0, leaks);
    }
    free(paths);
    return status;
}

/* Under each reading a pair either is an edge or has its predicted partial correlation, whichever
 * costs less. */
static double gain_from_leaks(size_t count, const double *partials, const double *leaks, double n,
                              double scale) {
    double gain = 0;
    for (size_t u = 0; u < count; u++) {
        for (size_t v = 0; v < u; v++) {
            double partial = partials[u * count + v], leak = scale * leaks[u * count + v];
            double variance = 1 / n + pow(leak_error * leak, 2);
            gain += fmin(partial * partial / variance, edge_cost) -
                    fmin(pow(partial - leak, 2) / variance, edge_cost);
        }
    }
    return gain;
}

/* Where dependence is strong, the true leaks are as little as 0.4 of their first order. */
static chd_status compare_readings(const chd_data *data, double *covariance, double n,
                                   double *evidence) {
    size_t count = (size_t)data->count;
    double *leaks = calloc(count * count, sizeof *leaks);
    chd_status status = leaks ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status && find_partial_correlations(data->count, covariance, leaks) &&
        !(status = predict_leaks(data, covariance, n, leaks))) {
        *evidence = fmax(gain_from_leaks(count, covariance, leaks, n, 1),
                         gain_from_leaks(count, covariance, leaks, n, 0.4));
    }
    free(leaks);
    return status;
}

chd_status chd_evidence_for_latent(chd_reporter *reporter, const chd_data *data, double *evidence) {
    *evidence = 0;
    if (data->count < 3 || data->n < MIN_ROWS_PER_VARIABLE * data->count) {
        return CHD_OK;
    }
    chd_data as_numbers = *data;
    if (!(as_numbers.columns = calloc((size_t)data->count, sizeof *data->columns))) {
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < data->count; v++) {
        as_numbers.columns[v] = data->columns[v];
        if (data->columns[v].transform.count == 2) {
            as_numbers.columns[v].transform = (chd_transform){0};
        }
    }
    chd_latent *plain = NULL;
    chd_status status = chd_latent_new(reporter, &as_numbers, &plain);
    status =
        status ? status : compare_readings(data, plain->view.covariance, plain->view.n, evidence);
    chd_latent_free(plain);
    free(as_numbers.columns);
    return status;
}
