/* The pass against the order, which integrates the missing values out. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/messages.h"
#include "model/ordering.h"

chd_status chd_make_room(chd_limits *limits, double **numbers, size_t *room, size_t count) {
    if (!*numbers || count > *room) {
        if (chd_count_bytes(limits, sizeof **numbers * ((double)count - (double)*room))) {
            return CHD_ERROR_LIMIT;
        }
        free(*numbers);
        *numbers = malloc((count + 1) * sizeof **numbers);
        *room = count;
    }
    return *numbers ? CHD_OK : CHD_ERROR_MEMORY;
}

/* Lists a bucket's missing values in `scope`, and returns its number of cells. */
static double open_bucket(chd_inference *inference, const chd_model_graph *graph,
                          const chd_family *family, uint16_t *scope) {
    chd_bucket *bucket = &inference->buckets[family->variable];
    *bucket = (chd_bucket){.family = family, .scope = scope};
    double cells = 1;
    int size = 0;
    for (int j = 0; j <= family->parents; j++) {
        int u = family->members[j], levels = inference->predictive->levels[u];
        if (inference->is_missing[u]) {
            inference->is_needed[u] = true;
            scope[size++] = (uint16_t)u;
            bucket->discrete += levels > 0;
            cells *= levels > 0 ? levels : 1;
        }
    }
    bucket->continuous = size - bucket->discrete;
    bucket->cells = cells <= CHD_MAX_MISSING_CELLS ? (size_t)cells : 0;
    bucket->receiver = chd_latest_of(graph, scope, size - inference->is_missing[family->variable]);
    return cells;
}

static size_t potential_size(const chd_bucket *bucket) {
    size_t k = (size_t)bucket->continuous;
    return bucket->cells * (k + 1) + k * k;
}

static double *place_potential(const chd_bucket *bucket, chd_potential *potential, double *next) {
    *potential = (chd_potential){next, next + bucket->cells,
                                 next + bucket->cells * ((size_t)bucket->continuous + 1)};
    return next + potential_size(bucket);
}

static chd_status give_room(chd_inference *inference) {
    size_t total = 0, max_cells = 0;
    for (int i = 0; i < inference->active_count; i++) {
        const chd_bucket *bucket = &inference->buckets[inference->active[i]];
        total += 2 * potential_size(bucket);
        max_cells = bucket->cells > max_cells ? bucket->cells : max_cells;
    }
    if (max_cells > inference->map_room) {
        if (chd_count_bytes(inference->limits, 4.0 * (double)(max_cells - inference->map_room))) {
            return CHD_ERROR_LIMIT;
        }
        free(inference->map);
        inference->map = malloc(max_cells * sizeof *inference->map);
        inference->map_room = inference->map ? max_cells : 0;
    }
    chd_status status =
        max_cells > inference->map_room
            ? CHD_ERROR_MEMORY
            : chd_make_room(inference->limits, &inference->numbers, &inference->number_room, total);
    if (status) {
        return status;
    }
    double *next = memset(inference->numbers, 0, total * sizeof *next);
    for (int i = 0; i < inference->active_count; i++) {
        chd_bucket *bucket = &inference->buckets[inference->active[i]];
        next = place_potential(bucket, &bucket->canonical, next);
        next = place_potential(bucket, &bucket->moments, next);
        bucket->message = bucket->canonical.scalars;
    }
    return CHD_OK;
}

/* Opens the buckets, and sums the families that have no missing value. A missing value that is not
 * wanted and has no observed descendant integrates to one, and gets no bucket. */
static chd_status plan(chd_inference *inference, int g, bool wants_missing, const bool *wanted,
                       double *log_density) {
    const chd_predictive *predictive = inference->predictive;
    const chd_model *model = predictive->model;
    const int *family_of = predictive->family_of + (size_t)g * model->count;
    uint16_t *scope = inference->scopes;
    double cells = 0, sum = 0;
    for (int v = 0; v < model->count; v++) {
        inference->is_needed[v] =
            wants_missing && inference->is_missing[v] && (!wanted || wanted[v]);
    }
    inference->active_count = 0;
    for (int i = model->count - 1; i >= 0; i--) {
        int v = model->graphs[g].order[i], f = family_of[v];
        if (!isnan(inference->terms[f])) {
            sum += inference->terms[f];
        } else if (!inference->is_missing[v] || inference->is_needed[v]) {
            const chd_bucket *bucket = &inference->buckets[v];
            double more =
                open_bucket(inference, &model->graphs[g], &predictive->families[f], scope);
            cells += more * (bucket->continuous + 1);
            scope += bucket->discrete + bucket->continuous;
            inference->active[inference->active_count++] = (uint16_t)v;
        }
    }
    *log_density = sum;
    return cells > CHD_MAX_MISSING_CELLS ? CHD_ERROR_LIMIT : give_room(inference);
}

/* Steps the codes of a bucket's discrete missing values to its next cell, and from the last to the
 * first. */
static void next_cell(chd_inference *inference, const chd_bucket *bucket) {
    for (int j = bucket->discrete - 1; j >= 0; j--) {
        int v = bucket->scope[j];
        if (++inference->codes[v] < inference->predictive->levels[v]) {
            return;
        }
        inference->codes[v] = 0;
    }
}

/* Looking up the cells of one large bucket can take seconds, so it too may be cancelled. */
static bool goes_on(const chd_inference *inference, const chd_bucket *bucket, size_t q) {
    return q < bucket->cells && ((q + 1) % CHD_WORK_PER_PROGRESS != 0 ||
                                 !chd_count_work(inference->limits, CHD_WORK_PER_PROGRESS));
}

static void add_table(chd_inference *inference, chd_bucket *bucket) {
    for (size_t q = 0; goes_on(inference, bucket, q); q++, next_cell(inference, bucket)) {
        bucket->canonical.scalars[q] += chd_family_log_probability(
            bucket->family, inference->predictive->levels, inference->codes);
    }
}

/* The residual is d(q) + c·z over the missing values z, and the log density is constant − τ ·
 * residual²/2. */
static void add_regression(chd_inference *inference, chd_bucket *bucket) {
    const chd_family *family = bucket->family;
    chd_potential *to = &bucket->canonical;
    size_t k = (size_t)bucket->continuous, place = 0;
    double *c = bucket->moments.vectors, tau = family->precision;
    for (int j = family->discrete_parents; j <= family->parents; j++) {
        if (inference->is_missing[family->members[j]]) {
            c[place++] = -family->slopes[j - family->discrete_parents];
        }
    }
    double known = inference->z[family->variable] - chd_family_trend(family, inference->z);
    for (size_t q = 0; goes_on(inference, bucket, q); q++, next_cell(inference, bucket)) {
        double d =
            known - chd_look_up(&family->table, inference->predictive->levels, inference->codes);
        to->scalars[q] += family->constant - tau * d * d / 2;
        for (size_t i = 0; i < k; i++) {
            to->vectors[q * k + i] -= tau * d * c[i];
        }
    }
    for (size_t i = 0; i < k; i++) {
        for (size_t j = 0; j < k; j++) {
            to->matrix[i * k + j] += tau * c[i] * c[j];
        }
    }
    memset(c, 0, k * sizeof *c);
}

/* The message goes where the moments will be, as the canonical part becomes P(x | q). */
static void sum_out(chd_bucket *bucket, size_t levels) {
    bucket->message = bucket->moments.scalars;
    for (size_t q = 0; q * levels < bucket->cells; q++) {
        double *g = bucket->canonical.scalars + q * levels, max = -INFINITY, sum = 0;
        for (size_t x = 0; x < levels; x++) {
            max = g[x] > max ? g[x] : max;
        }
        for (size_t x = 0; x < levels; x++) {
            sum += g[x] = g[x] == max ? 1 : exp(g[x] - max);
        }
        for (size_t x = 0; x < levels; x++) {
            g[x] /= sum;
        }
        bucket->message[q] = max + log(sum);
    }
}

/* The last row of K and the last entry of h stay, as the variable's distribution given the rest. */
static void integrate_out(chd_bucket *bucket) {
    chd_potential *form = &bucket->canonical;
    size_t k = (size_t)bucket->continuous, last = k - 1;
    const double *row = form->matrix + last * k;
    double constant = log(2 * M_PI / row[last]) / 2;
    for (size_t q = 0; q < bucket->cells; q++) {
        double *h = form->vectors + q * k, mean = h[last] / row[last];
        form->scalars[q] += constant + mean * h[last] / 2;
        for (size_t i = 0; i < last; i++) {
            h[i] -= row[i] * mean;
        }
    }
    for (size_t i = 0; i < last; i++) {
        for (size_t j = 0; j < last; j++) {
            form->matrix[i * k + j] -= row[i] * row[j] / row[last];
        }
    }
}

chd_bucket_overlap chd_overlap_with_receiver(chd_inference *inference, const chd_bucket *bucket) {
    const chd_bucket *receiver = &inference->buckets[bucket->receiver];
    const int *levels = inference->predictive->levels;
    int *strides = inference->places;
    for (int j = 0; j < receiver->discrete + receiver->continuous; j++) {
        inference->places[receiver->scope[j]] = j < receiver->discrete ? 0 : j - receiver->discrete;
    }
    for (int j = chd_discrete_parents(inference, bucket) - 1, stride = 1; j >= 0; j--) {
        strides[bucket->scope[j]] = stride;
        stride *= levels[bucket->scope[j]];
    }
    uint32_t *map = inference->map;
    size_t filled = 1;
    map[0] = 0;
    for (int j = receiver->discrete - 1; j >= 0; j--) {
        int v = receiver->scope[j];
        for (size_t q = filled; q < filled * levels[v]; q++) {
            map[q] = map[q - filled] + strides[v];
        }
        filled *= levels[v];
    }
    return (chd_bucket_overlap){map, bucket->scope + bucket->discrete, inference->places,
                                (size_t)chd_continuous_parents(inference, bucket)};
}

static void send(chd_inference *inference, const chd_bucket *bucket) {
    chd_bucket *receiver = &inference->buckets[bucket->receiver];
    const chd_potential *from = &bucket->canonical, *to = &receiver->canonical;
    size_t k = (size_t)bucket->continuous, wide = (size_t)receiver->continuous;
    chd_bucket_overlap overlap = chd_overlap_with_receiver(inference, bucket);
    for (size_t cell = 0; cell < receiver->cells; cell++) {
        size_t q = overlap.cells[cell];
        to->scalars[cell] += bucket->message[q];
        for (size_t i = 0; i < overlap.shared; i++) {
            to->vectors[cell * wide + chd_place_in_receiver(&overlap, i)] +=
                from->vectors[q * k + i];
        }
    }
    for (size_t i = 0; i < overlap.shared; i++) {
        for (size_t j = 0; j < overlap.shared; j++) {
            to->matrix[chd_place_in_receiver(&overlap, i) * wide +
                       chd_place_in_receiver(&overlap, j)] += from->matrix[i * k + j];
        }
    }
}

chd_status chd_collect(chd_inference *inference, int graph, bool wants_missing, const bool *wanted,
                       double *log_density) {
    chd_status status = plan(inference, graph, wants_missing, wanted, log_density);
    status =
        status ? status : chd_count_work(inference->limits, inference->predictive->model->count);
    for (int i = 0; !status && i < inference->active_count; i++) {
        int v = inference->active[i], levels = inference->predictive->levels[v];
        chd_bucket *bucket = &inference->buckets[v];
        (levels > 0 ? add_table : add_regression)(inference, bucket);
        if ((status = chd_count_bucket(inference, bucket))) {
            break;
        }
        if (inference->is_missing[v] && levels > 0) {
            sum_out(bucket, (size_t)levels);
        } else if (inference->is_missing[v]) {
            integrate_out(bucket);
        }
        if (bucket->receiver >= 0) {
            send(inference, bucket);
        } else {
            *log_density += bucket->message[0];
        }
    }
    /* A value so far out that its square overflows has a density that rounds to zero. */
    *log_density = isfinite(*log_density) ? *log_density : -INFINITY;
    return status;
}
