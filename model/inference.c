/* Taking up a row, and mixing the answers of a model's graphs. */
#include <math.h>
#include <stdlib.h>

#include "data/transform.h"
#include "model/messages.h"

/* The room that the scopes of any one graph need. */
static size_t max_members(const chd_predictive *predictive) {
    size_t max = 1, count = (size_t)predictive->model->count;
    for (int g = 0; g < predictive->model->graph_count; g++) {
        size_t members = count;
        for (size_t v = 0; v < count; v++) {
            members += predictive->families[predictive->family_of[g * count + v]].parents;
        }
        max = members > max ? members : max;
    }
    return max;
}

chd_status chd_inference_new(const chd_predictive *predictive, chd_inference **inference) {
    size_t count = (size_t)predictive->model->count, levels = 1;
    for (size_t v = 0; v < count; v++) {
        levels += predictive->levels[v];
    }
    chd_inference *made = *inference = malloc(sizeof *made);
    if (!made) {
        return CHD_ERROR_MEMORY;
    }
    *made = (chd_inference){
        .predictive = predictive,
        .is_missing = calloc(count, sizeof *made->is_missing),
        .codes = calloc(count, sizeof *made->codes),
        .z = calloc(count, sizeof *made->z),
        .terms = calloc((size_t)predictive->family_count, sizeof *made->terms),
        .buckets = calloc(count, sizeof *made->buckets),
        .is_needed = calloc(count, sizeof *made->is_needed),
        .active = calloc(count, sizeof *made->active),
        .scopes = calloc(max_members(predictive), sizeof *made->scopes),
        .places = calloc(count, sizeof *made->places),
        .posterior = {.means = calloc(count, sizeof(double)),
                      .variances = calloc(count, sizeof(double)),
                      .probabilities = calloc(count, sizeof(double *))},
        .probabilities = calloc(levels, sizeof *made->probabilities),
    };
    if (!made->is_missing || !made->codes || !made->z || !made->terms || !made->buckets ||
        !made->is_needed || !made->active || !made->scopes || !made->places ||
        !made->posterior.means || !made->posterior.variances || !made->posterior.probabilities ||
        !made->probabilities) {
        chd_inference_free(made);
        *inference = NULL;
        return CHD_ERROR_MEMORY;
    }
    for (size_t v = 0, used = 0; v < count; used += predictive->levels[v++]) {
        made->posterior.probabilities[v] = made->probabilities + used;
    }
    return CHD_OK;
}

void chd_inference_limit(chd_inference *inference, chd_limits *limits) {
    inference->limits = limits;
}

void chd_inference_free(chd_inference *inference) {
    if (!inference) {
        return;
    }
    free(inference->is_missing);
    free(inference->codes);
    free(inference->z);
    free(inference->terms);
    free(inference->buckets);
    free(inference->is_needed);
    free(inference->active);
    free(inference->scopes);
    free(inference->numbers);
    free(inference->map);
    free(inference->places);
    free(inference->posterior.means);
    free(inference->posterior.variances);
    free(inference->posterior.probabilities);
    free(inference->probabilities);
    free(inference->covariance);
    free(inference);
}

static bool has_missing(const chd_inference *inference, const chd_family *family) {
    for (int j = family->parents; j >= 0; j--) {
        if (inference->is_missing[family->members[j]]) {
            return true;
        }
    }
    return false;
}

static double family_term(const chd_inference *inference, const chd_family *family) {
    const chd_predictive *predictive = inference->predictive;
    if (!family->slopes) {
        return chd_family_log_probability(family, predictive->levels, inference->codes);
    }
    if (family->inverse) {
        return chd_family_evidence(predictive, family, inference->z);
    }
    double residual = inference->z[family->variable] - chd_family_trend(family, inference->z) -
                      chd_look_up(&family->table, predictive->levels, inference->codes);
    return family->constant - family->precision * residual * residual / 2;
}

/* Graphs share most of their families, so each family is evaluated once for all of them. */
static chd_status take_row(chd_inference *inference, const double *row) {
    const chd_predictive *predictive = inference->predictive;
    const chd_model *model = predictive->model;
    int missing_cells = 0;
    double jacobian = 0;
    for (int v = 0; v < model->count; v++) {
        bool is_missing = inference->is_missing[v] = isnan(row[v]);
        missing_cells += is_missing;
        if (predictive->levels[v] > 0) {
            inference->codes[v] = is_missing ? 0 : (int)row[v];
        } else {
            inference->z[v] = is_missing ? 0 : (row[v] - model->means[v]) / predictive->scales[v];
            jacobian += is_missing ? 0 : predictive->log_scales[v];
        }
    }
    inference->missing_cells = missing_cells;
    inference->jacobian = jacobian;
    for (int f = 0; f < predictive->family_count; f++) {
        const chd_family *family = &predictive->families[f];
        inference->terms[f] = missing_cells > 0 && has_missing(inference, family)
                                  ? NAN
                                  : family_term(inference, family);
    }
    return missing_cells > 0 && predictive->rule == CHD_EVIDENCE
               ? CHD_ERROR_OPTION
               : chd_count_work(inference->limits, (size_t)predictive->family_count +
                                                       (size_t)model->count * model->graph_count);
}

/* Adds a graph's term to the log of a sum, and returns its proportion of the sum so far. */
static double add_graph(const chd_inference *inference, int g, double log_density, double *total) {
    const chd_model *model = inference->predictive->model;
    double term = log_density + (model->graph_count > 1 ? log(model->graphs[g].weight) : 0);
    if (isinf(term) || isinf(*total)) {
        *total = fmax(*total, term);
        return isinf(term) ? 0 : 1;
    }
    *total = fmax(*total, term) + log1p(exp(-fabs(*total - term)));
    return exp(term - *total);
}

/* The log density of the row in hand under one graph, less the Jacobian. */
static chd_status weigh_row(chd_inference *inference, int g, double *log_density) {
    const chd_predictive *predictive = inference->predictive;
    int count = predictive->model->count;
    if (inference->missing_cells > 0 && inference->missing_cells < count) {
        return chd_collect(inference, g, false, NULL, log_density);
    }
    const int *family_of = predictive->family_of + (size_t)g * count;
    double sum = 0;
    for (int v = 0; inference->missing_cells == 0 && v < count; v++) {
        sum += inference->terms[family_of[v]];
    }
    *log_density = isnan(sum) ? -INFINITY : sum;
    return CHD_OK;
}

chd_status chd_infer(chd_inference *inference, const double *row, double *log_likelihood) {
    double total = -INFINITY, log_density = 0;
    chd_status status = take_row(inference, row);
    for (int g = 0; !status && g < inference->predictive->model->graph_count; g++) {
        status = weigh_row(inference, g, &log_density);
        add_graph(inference, g, log_density, &total);
    }
    *log_likelihood = total - inference->jacobian;
    return status;
}

/* The mean of a continuous missing value in the graph in hand, in its own units. */
static double bucket_mean(const chd_inference *inference, int v) {
    const chd_bucket *bucket = &inference->buckets[v];
    size_t k = (size_t)bucket->continuous;
    double mean = 0;
    for (size_t q = 0; q < bucket->cells; q++) {
        mean += bucket->moments.scalars[q] * bucket->moments.vectors[q * k + k - 1];
    }
    return inference->predictive->model->means[v] + inference->predictive->scales[v] * mean;
}

/* A mixture's covariance, after one more component whose means differ from it by `product`. */
static double mix_covariance(double before, double added, double product, double weight) {
    return weight < 1 ? (1 - weight) * (before + weight * product) + weight * added : added;
}

static void mix_margin(chd_inference *inference, int v, double weight) {
    const chd_bucket *bucket = &inference->buckets[v];
    chd_posterior *mixture = &inference->posterior;
    size_t levels = (size_t)inference->predictive->levels[v], k = (size_t)bucket->continuous;
    for (size_t x = 0; x < levels; x++) {
        double *mixed = &mixture->probabilities[v][x], probability = 0;
        for (size_t cell = x; cell < bucket->cells; cell += levels) {
            probability += bucket->moments.scalars[cell];
        }
        *mixed = weight < 1 ? *mixed + weight * (probability - *mixed) : probability;
    }
    if (levels == 0) {
        double scale = inference->predictive->scales[v], mean = bucket_mean(inference, v);
        double shift = mean - mixture->means[v];
        mixture->variances[v] =
            mix_covariance(mixture->variances[v], bucket->moments.matrix[k * k - 1] * scale * scale,
                           shift * shift, weight);
        mixture->means[v] = weight < 1 ? mixture->means[v] + weight * shift : mean;
    }
}

/* `unknowns` lists the m variables of the matrix. It must come before their margins are mixed. */
static chd_status mix_matrix(chd_inference *inference, const int *unknowns, size_t m, double weight,
                             double *matrix) {
    const double *scales = inference->predictive->scales, *means = inference->posterior.means;
    const int *places = inference->places;
    size_t size = 0;
    chd_status status = chd_covary(inference, &size);
    for (size_t i = 0; !status && i < m; i++) {
        int u = unknowns[i];
        double shift = bucket_mean(inference, u) - means[u];
        for (size_t j = 0; j < i; j++) {
            int v = unknowns[j];
            double added = size ? inference->covariance[places[u] * size + places[v]] : NAN;
            double product = weight < 1 ? shift * (bucket_mean(inference, v) - means[v]) : 0;
            matrix[i * m + j] = matrix[j * m + i] = mix_covariance(
                weight < 1 ? matrix[i * m + j] : 0, added * scales[u] * scales[v], product, weight);
        }
    }
    return status;
}

static chd_status mix_graphs(chd_inference *inference, const bool *wanted, const int *unknowns,
                             size_t m, double *matrix) {
    const chd_model *model = inference->predictive->model;
    double total = -INFINITY, log_density = 0;
    chd_status status = CHD_OK;
    for (int g = 0; !status && g < model->graph_count; g++) {
        status = chd_collect(inference, g, true, wanted, &log_density);
        double weight = status ? 0 : add_graph(inference, g, log_density, &total);
        if (weight == 0) {
            continue;
        }
        status = chd_distribute(inference);
        status = !status && m > 1 ? mix_matrix(inference, unknowns, m, weight, matrix) : status;
        for (int i = 0; !status && i < inference->active_count; i++) {
            int v = inference->active[i];
            if (inference->is_missing[v] && (!wanted || wanted[v])) {
                mix_margin(inference, v, weight);
            }
        }
    }
    inference->posterior.log_likelihood = total - inference->jacobian;
    return status;
}

chd_status chd_infer_missing(chd_inference *inference, const double *row, const bool *wanted,
                             chd_posterior *posterior) {
    chd_status status = take_row(inference, row);
    status = status ? status : mix_graphs(inference, wanted, NULL, 0, NULL);
    *posterior = inference->posterior;
    return status;
}

chd_status chd_infer_covariance(chd_inference *inference, const double *row, const bool *wanted,
                                chd_posterior *posterior, double *covariance) {
    const chd_predictive *predictive = inference->predictive;
    int *unknowns = calloc((size_t)predictive->model->count, sizeof *unknowns);
    chd_status status = unknowns ? take_row(inference, row) : CHD_ERROR_MEMORY;
    size_t m = 0;
    for (int v = 0; !status && v < predictive->model->count; v++) {
        if (inference->is_missing[v] && predictive->levels[v] == 0 && (!wanted || wanted[v])) {
            unknowns[m++] = v;
        }
    }
    status = status ? status : mix_graphs(inference, wanted, unknowns, m, covariance);
    for (size_t i = 0; i < m; i++) {
        covariance[i * m + i] = inference->posterior.variances[unknowns[i]];
    }
    *posterior = inference->posterior;
    free(unknowns);
    return status;
}

/* Picks a graph in proportion to its weight times the density it gives the row. */
static chd_status draw_graph(chd_inference *inference, chd_random *random, int *chosen) {
    double total = -INFINITY, log_density = 0;
    chd_status status = CHD_OK;
    for (int g = 0; !status && g < inference->predictive->model->graph_count; g++) {
        status = weigh_row(inference, g, &log_density);
        if (chd_random_unit(random) < add_graph(inference, g, log_density, &total)) {
            *chosen = g;
        }
    }
    return status;
}

chd_status chd_draw_missing(chd_inference *inference, double *row, chd_random *random) {
    const chd_predictive *predictive = inference->predictive;
    const chd_model *model = predictive->model;
    int g = 0;
    double log_density = 0;
    chd_status status = take_row(inference, row);
    if (!status && model->graph_count > 1) {
        status = draw_graph(inference, random, &g);
    }
    status = status ? status : chd_collect(inference, g, false, NULL, &log_density);
    if (status || isinf(log_density)) {
        return status ? status : CHD_ERROR_DATA;
    }
    chd_draw(inference, g, random);
    for (int v = 0; v < model->count; v++) {
        if (inference->is_missing[v]) {
            row[v] = predictive->levels[v] > 0
                         ? inference->codes[v]
                         : model->means[v] + predictive->scales[v] * inference->z[v];
        }
    }
    return CHD_OK;
}

chd_status chd_draw_row(chd_inference *inference, double *row, chd_random *random) {
    const chd_model *model = inference->predictive->model;
    for (int v = 0; v < model->count; v++) {
        row[v] = NAN;
    }
    chd_status status = chd_draw_missing(inference, row, random);
    for (int v = 0; !status && v < model->count; v++) {
        row[v] = chd_untransformed(&model->columns[v].transform, row[v]);
    }
    return status;
}
