/* Copies and sums of two, found among any number of variables by fingerprints. The fingerprint of
 * a continuous column is its product with a fixed random vector, so that of a + b is the sum of
 * theirs. Only columns whose fingerprints agree are compared row by row. */
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "data/relations.h"

enum {
    SUM_STEPS = 1 << 20 /* sums sought × variables; enough for all sums among 1,024 variables */
};

typedef struct fingerprint {
    double key, check; /* from two random vectors */
    int variable;
} fingerprint;

static int compare_keys(const void *left, const void *right) {
    const fingerprint *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->variable - b->variable;
}

/* The same for any naming of the levels, and otherwise equal only by a chance of 2^−53. */
static chd_status fingerprint_levels(const chd_column *column, size_t rows, fingerprint *print) {
    uint64_t *sums = calloc((size_t)column->levels, sizeof *sums), hash = 0;
    if (!sums) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < rows; i++) {
        sums[column->codes[i]] += chd_scramble(i);
    }
    for (int k = 0; k < column->levels; k++) {
        hash += chd_scramble(sums[k]);
    }
    free(sums);
    print->key = (double)(hash >> 11);
    return CHD_OK;
}

static chd_status find_discrete_copies(chd_relations *relations, fingerprint *prints) {
    const chd_data *data = relations->data;
    size_t count = 0;
    for (int j = 0; j < data->count; j++) {
        prints[count].variable = j;
        chd_status status =
            data->columns[j].codes
                ? fingerprint_levels(&data->columns[j], data->rows, &prints[count++])
                : CHD_OK;
        if (status || (status = chd_poll_preparation(relations->reporter, j, data->rows))) {
            return status;
        }
    }
    qsort(prints, count, sizeof *prints, compare_keys);
    for (size_t k = 1, first = 0; k < count; k++) {
        if (prints[k].key == prints[first].key) {
            chd_add_relation(relations, (int[]){prints[first].variable, prints[k].variable}, 2,
                             prints[k].variable);
        } else {
            first = k;
        }
    }
    return CHD_OK;
}

static fingerprint fingerprint_values(const chd_relations *relations, int j) {
    if (relations->summaries) {
        return (fingerprint){relations->summaries[j].key, relations->summaries[j].check, j};
    }
    const double *values = relations->data->columns[j].values;
    double key = 0, check = 0, mean = relations->means[j];
    for (size_t i = 0; i < relations->data->rows; i++) {
        double entries[2];
        chd_noise(i, entries);
        key += (values[i] - mean) * entries[0];
        check += (values[i] - mean) * entries[1];
    }
    return (fingerprint){key, check, j};
}

/* Σ (target − weight × the sum of the terms)², from the sums of streamed data. */
static double summed_residual(const chd_data *data, int target, double weight, const int *terms,
                              int count) {
    double squares = chd_held_product(data, target, target);
    for (int k = 0; k < count; k++) {
        squares -= 2 * weight * chd_held_product(data, target, terms[k]);
        for (int l = 0; l < count; l++) {
            squares += weight * weight * chd_held_product(data, terms[k], terms[l]);
        }
    }
    return fmax(squares, 0);
}

/* Whether target = weight × (the sum of the terms), once all are centred. If so, the residual is
 * recorded. */
static bool is_multiple_of_sum(chd_relations *relations, int target, double weight,
                               const int *terms, int count) {
    const chd_column *columns = relations->data->columns;
    double squares = relations->norms[target] * relations->norms[target];
    double allowed = relations->tolerances[target] * squares, left = allowed;
    if (relations->summaries) {
        left -= summed_residual(relations->data, target, weight, terms, count);
    }
    for (size_t i = 0; i < relations->data->rows && left >= 0; i++) {
        double residual = columns[target].values[i] - relations->means[target];
        for (int k = 0; k < count; k++) {
            residual -= weight * (columns[terms[k]].values[i] - relations->means[terms[k]]);
        }
        left -= residual * residual;
    }
    if (left >= 0) {
        chd_record_residual(relations, target, (allowed - left) / squares);
    }
    return left >= 0;
}

/* Copies in other units or of the other sign count, so the keys are those of unit columns. */
static void find_continuous_copies(chd_relations *relations, const fingerprint *raw, size_t count,
                                   fingerprint *prints) {
    const double *norms = relations->norms, tolerance = 3 * sqrt(CHD_EXACT_PROPORTION);
    for (size_t k = 0; k < count; k++) {
        double norm = norms[raw[k].variable];
        prints[k] =
            (fingerprint){fabs(raw[k].key) / norm, fabs(raw[k].check) / norm, raw[k].variable};
    }
    qsort(prints, count, sizeof *prints, compare_keys);
    for (const fingerprint *a = prints, *end = prints + count; a < end; a++) {
        int u = a->variable;
        for (const fingerprint *b = a + 1;
             b < end && b->key - a->key < tolerance && !relations->is_explained[u]; b++) {
            int v = b->variable;
            if (fabs(b->check - a->check) < tolerance && !relations->is_explained[v] &&
                (is_multiple_of_sum(relations, v, norms[v] / norms[u], &u, 1) ||
                 is_multiple_of_sum(relations, v, -norms[v] / norms[u], &u, 1))) {
                chd_add_relation(relations, (int[]){u, v}, 2, u < v ? v : u);
                u = relations->is_explained[u] ? v : u;
            }
        }
    }
}

/* Walks in from both ends of the sorted keys for two that add up to the target's. */
static void find_sum(chd_relations *relations, fingerprint target, const fingerprint *sorted,
                     size_t count) {
    int c = target.variable;
    double rows = relations->summaries ? relations->data->n : (double)relations->data->rows;
    double norm = relations->norms[c], rounding = 1e-6 * sqrt(rows);
    double tolerance = 3 * fmin(sqrt(relations->tolerances[c]) * norm, rounding) + 1e-9 * norm;
    for (size_t low = 0, high = count - 1; low < high;) {
        double excess = sorted[low].key + sorted[high].key - target.key;
        for (size_t k = high; fabs(excess) <= tolerance && k > low && k + 8 > high; k--) {
            int set[] = {sorted[low].variable, sorted[k].variable, c};
            if (fabs(sorted[low].check + sorted[k].check - target.check) <= tolerance &&
                set[0] != c && set[1] != c && !relations->is_explained[set[0]] &&
                !relations->is_explained[set[1]] && is_multiple_of_sum(relations, c, 1, set, 2)) {
                chd_add_relation(relations, set, 3, c);
                return;
            }
        }
        high -= excess > tolerance;
        low += excess <= tolerance;
    }
}

/* Derived columns are usually added at the end, so those are tried if not all can be. */
static void find_sums(chd_relations *relations, const fingerprint *raw, size_t count,
                      fingerprint *sorted) {
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        sorted[kept] = raw[k];
        kept += !relations->is_explained[raw[k].variable];
    }
    qsort(sorted, kept, sizeof *sorted, compare_keys);
    for (size_t k = 0; kept > 0 && k < count; k++) {
        if ((count - k) * kept <= SUM_STEPS && !relations->is_explained[raw[k].variable]) {
            find_sum(relations, raw[k], sorted, kept);
        }
    }
}

chd_status chd_find_copies(chd_relations *relations, bool with_sums) {
    const chd_data *data = relations->data;

    fingerprint *raw = calloc(2 * (size_t)data->count, sizeof *raw);
    chd_status status = raw ? CHD_OK : CHD_ERROR_MEMORY;

    if (!status && !(status = find_discrete_copies(relations, raw))) {
        size_t count = 0;
        for (int j = 0; j < data->count && !status; j++) {
            status = chd_poll_preparation(relations->reporter, j, data->rows);
            if (!data->columns[j].codes && !relations->is_explained[j]) {
                raw[count++] = fingerprint_values(relations, j);
            }
        }
        find_continuous_copies(relations, raw, count, raw + data->count);
        if (with_sums) {
            find_sums(relations, raw, count, raw + data->count);
        }
    }

    free(raw);
    return status;
}
