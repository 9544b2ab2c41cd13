#include "model/missing/overlap.h"

#include <stdlib.h>

static bool is_missing(const chd_data *data, size_t row, int v) {
    return isnan(chd_cell_of(&data->columns[v], row));
}

double chd_overlap(const chd_data *data, int u, int v) {
    double both = 0;
    for (size_t row = 0; row < data->rows; row++) {
        both += is_missing(data, row, u) || is_missing(data, row, v) ? 0 : chd_weight_of(data, row);
    }
    return both / data->n;
}

/* P(both observed) = 1 − P(u missing) − P(v missing) + P(both missing). */
double *chd_overlaps(const chd_data *data) {
    size_t p = (size_t)data->count;
    double *overlaps = calloc(p * p, sizeof *overlaps);
    int *missing = calloc(p, sizeof *missing);
    if (!overlaps || !missing) {
        free(overlaps);
        free(missing);
        return NULL;
    }
    for (size_t row = 0; row < data->rows; row++) {
        double proportion = chd_weight_of(data, row) / data->n;
        for (int v = 0, count = 0; v < data->count; v++) {
            if (is_missing(data, row, v)) {
                missing[count++] = v;
                for (int i = 0; i < count; i++) {
                    overlaps[v * p + missing[i]] += proportion;
                }
            }
        }
    }
    for (size_t u = p; u-- > 0;) {
        for (size_t v = 0; v <= u; v++) {
            overlaps[u * p + v] = overlaps[v * p + u] =
                fmax(0, 1 - overlaps[u * p + u] - overlaps[v * p + v] + overlaps[u * p + v]);
        }
    }
    free(missing);
    return overlaps;
}

double chd_mean_overlap(const chd_data *data) {
    double pairs = 0, p = data->count;
    for (size_t row = 0; row < data->rows; row++) {
        double observed = 0;
        for (int v = 0; v < data->count; v++) {
            observed += !is_missing(data, row, v);
        }
        pairs +=
            chd_weight_of(data, row) * (p > 1 ? observed * (observed - 1) / (p - 1) : observed);
    }
    return pairs / (p * data->n);
}

double chd_overlap_bound(const chd_data *data) {
    double largest = 0, next = 0;
    for (int v = 0; v < data->count; v++) {
        double missing = 1 - chd_overlap(data, v, v);
        next = fmax(next, fmin(largest, missing));
        largest = fmax(largest, missing);
    }
    return fmax(0, 1 - largest - next);
}
