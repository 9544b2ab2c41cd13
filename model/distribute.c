/* The passes along the order, which give the missing values' margins, their covariance, or a draw.
 *
 * After collecting, a continuous missing value given its parents' missing values z in cell q is
 * normal, with mean a(q) + b·z and variance 1/K_vv, where a(q) = h_v(q)/K_vv and b = −K_vz/K_vv. */
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#include "model/messages.h"

static const double *last_row(const chd_bucket *bucket) {
    size_t k = (size_t)bucket->continuous;
    return bucket->canonical.matrix + (k - 1) * k;
}

/* Sets the moments of a bucket's parents from those of its receiver. Their probabilities take the
 * first `cells` scalars. */
static void receive(chd_inference *inference, chd_bucket *bucket, size_t cells) {
    chd_potential *to = &bucket->moments;
    memset(to->scalars, 0, cells * sizeof *to->scalars);
    if (bucket->receiver < 0) {
        to->scalars[0] = 1;
        return;
    }
    const chd_bucket *receiver = &inference->buckets[bucket->receiver];
    const chd_potential *from = &receiver->moments;
    size_t k = (size_t)bucket->continuous, wide = (size_t)receiver->continuous;
    chd_bucket_overlap overlap = chd_overlap_with_receiver(inference, bucket);
    for (size_t cell = 0; cell < receiver->cells; cell++) {
        size_t q = overlap.cells[cell];
        to->scalars[q] += from->scalars[cell];
        for (size_t i = 0; i < overlap.shared; i++) {
            to->vectors[q * k + i] +=
                from->scalars[cell] *
                from->vectors[cell * wide + chd_place_in_receiver(&overlap, i)];
        }
    }
    for (size_t i = 0; i < overlap.shared; i++) {
        for (size_t q = 0; q < cells; q++) {
            to->vectors[q * k + i] /= to->scalars[q] > 0 ? to->scalars[q] : 1;
        }
        for (size_t j = 0; j < overlap.shared; j++) {
            to->matrix[i * k + j] = from->matrix[chd_place_in_receiver(&overlap, i) * wide +
                                                 chd_place_in_receiver(&overlap, j)];
        }
    }
}

/* Cov(a(q), z_i) over the cells, for the bucket's i-th continuous variable. */
static double with_intercept(const chd_bucket *bucket, size_t i) {
    size_t k = (size_t)bucket->continuous;
    const double *p = bucket->moments.scalars, *h = bucket->canonical.vectors + k - 1;
    const double *z = bucket->moments.vectors + i;
    double mean_h = 0, mean_z = 0, sum = 0;
    for (size_t q = 0; q < bucket->cells; q++) {
        mean_h += p[q] * h[q * k];
        mean_z += p[q] * z[q * k];
    }
    for (size_t q = 0; q < bucket->cells; q++) {
        sum += p[q] * (h[q * k] - mean_h) * (z[q * k] - mean_z);
    }
    return sum / last_row(bucket)[k - 1];
}

/* Adds the bucket's own variable to the moments of its parents. */
static void extend_moments(chd_bucket *bucket) {
    size_t k = (size_t)bucket->continuous, last = k - 1;
    const double *row = last_row(bucket);
    double *matrix = bucket->moments.matrix;
    for (size_t q = 0; q < bucket->cells; q++) {
        double *z = bucket->moments.vectors + q * k, sum = bucket->canonical.vectors[q * k + last];
        for (size_t j = 0; j < last; j++) {
            sum -= row[j] * z[j];
        }
        z[last] = sum / row[last];
    }
    for (size_t i = 0; i < k; i++) {
        double sum = i == last ? 1 : 0;
        for (size_t j = 0; j < last; j++) {
            sum -= row[j] * matrix[i * k + j];
        }
        matrix[i * k + last] = matrix[last * k + i] = sum / row[last] + with_intercept(bucket, i);
    }
}

chd_status chd_distribute(chd_inference *inference) {
    for (int i = inference->active_count - 1; i >= 0; i--) {
        int v = inference->active[i];
        size_t levels = (size_t)inference->predictive->levels[v];
        chd_bucket *bucket = &inference->buckets[v];
        if (!inference->is_missing[v]) {
            continue;
        }
        if (chd_count_bucket(inference, bucket)) {
            return CHD_ERROR_CANCELLED;
        }
        receive(inference, bucket, levels > 0 ? bucket->cells / levels : bucket->cells);
        if (levels == 0) {
            extend_moments(bucket);
            continue;
        }
        for (size_t cell = bucket->cells; cell-- > 0;) {
            bucket->moments.scalars[cell] =
                bucket->moments.scalars[cell / levels] * bucket->canonical.scalars[cell];
        }
    }
    return CHD_OK;
}

chd_status chd_covary(chd_inference *inference, size_t *size) {
    size_t count = 0;
    *size = 0;
    for (int i = inference->active_count - 1; i >= 0; i--) {
        int v = inference->active[i];
        if (inference->is_missing[v] && inference->predictive->levels[v] == 0) {
            if (inference->buckets[v].discrete > 0) {
                return CHD_OK;
            }
            inference->places[v] = (int)count++;
        }
    }
    chd_status status = chd_make_room(inference->limits, &inference->covariance,
                                      &inference->covariance_room, count * count);
    double *matrix = inference->covariance;
    for (int i = inference->active_count - 1; !status && i >= 0; i--) {
        int v = inference->active[i];
        if (!inference->is_missing[v] || inference->predictive->levels[v] > 0) {
            continue;
        }
        const chd_bucket *bucket = &inference->buckets[v];
        const double *row = last_row(bucket);
        size_t own = (size_t)inference->places[v], last = (size_t)bucket->continuous - 1;
        for (size_t other = 0; other <= own; other++) {
            double sum = other == own ? 1 : 0;
            for (size_t j = 0; j < last; j++) {
                sum -= row[j] * matrix[inference->places[bucket->scope[j]] * count + other];
            }
            matrix[own * count + other] = matrix[other * count + own] = sum / row[last];
        }
        status = chd_count_work(inference->limits, own * (last + 1));
    }
    *size = count;
    return status;
}

/* The cell of a bucket's parents, once they have been drawn. */
static size_t drawn_cell(const chd_inference *inference, const chd_bucket *bucket) {
    size_t cell = 0;
    for (int j = 0; j < chd_discrete_parents(inference, bucket); j++) {
        int u = bucket->scope[j];
        cell = cell * inference->predictive->levels[u] + inference->codes[u];
    }
    return cell;
}

/* A missing value without a bucket follows its family as it is. */
static void draw_level(chd_inference *inference, const chd_family *family, double unit) {
    int v = family->variable, *codes = inference->codes, chosen = 0;
    const int *levels = inference->predictive->levels;
    const chd_bucket *bucket = inference->is_needed[v] ? &inference->buckets[v] : NULL;
    size_t first = bucket ? drawn_cell(inference, bucket) * levels[v] : 0;
    for (codes[v] = 0; codes[v] < levels[v] && unit > 0; codes[v]++) {
        double probability = bucket ? bucket->canonical.scalars[first + codes[v]]
                                    : exp(chd_family_log_probability(family, levels, codes));
        chosen = probability > 0 ? codes[v] : chosen;
        unit -= probability;
    }
    codes[v] = chosen;
}

static void draw_value(chd_inference *inference, const chd_family *family, double unit) {
    int v = family->variable;
    double *z = inference->z, normal = gsl_cdf_ugaussian_Pinv(unit);
    if (!inference->is_needed[v]) {
        z[v] = chd_look_up(&family->table, inference->predictive->levels, inference->codes) +
               chd_family_trend(family, z) + normal / sqrt(family->precision);
        return;
    }
    const chd_bucket *bucket = &inference->buckets[v];
    const double *row = last_row(bucket);
    size_t k = (size_t)bucket->continuous, last = k - 1;
    double sum = bucket->canonical.vectors[drawn_cell(inference, bucket) * k + last];
    for (size_t j = 0; j < last; j++) {
        sum -= row[j] * z[bucket->scope[bucket->discrete + j]];
    }
    z[v] = sum / row[last] + normal / sqrt(row[last]);
}

void chd_draw(chd_inference *inference, int graph, chd_random *random) {
    const chd_predictive *predictive = inference->predictive;
    const chd_model *model = predictive->model;
    const int *family_of = predictive->family_of + (size_t)graph * model->count;
    for (int i = 0; i < model->count; i++) {
        int v = model->graphs[graph].order[i];
        if (inference->is_missing[v]) {
            (predictive->levels[v] > 0 ? draw_level : draw_value)(
                inference, &predictive->families[family_of[v]], chd_random_unit(random));
        }
    }
}
