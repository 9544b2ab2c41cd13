#include "data/recode.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/order.h"
#include "data/polychoric.h"
#include "data/transform.h"

int chd_distinct_numbers(const chd_column *column, size_t rows, int max, double *levels) {
    size_t count = 0;
    for (size_t i = 0; i < rows; i++) {
        double value = column->values[i];
        size_t k = chd_count_below(levels, count, value);
        if (isnan(value) || (k < count && levels[k] == value)) {
            continue;
        }
        if (count == (size_t)max) {
            return 0;
        }
        memmove(levels + k + 1, levels + k, (count++ - k) * sizeof *levels);
        levels[k] = value;
    }
    return (int)count;
}

chd_status chd_order_numbers(chd_column *column, const double *levels, int count) {
    chd_transform *margin = &column->transform;
    *margin = (chd_transform){.count = (size_t)count,
                              .values = calloc((size_t)count, sizeof *levels),
                              .scores = calloc((size_t)count, sizeof *levels),
                              .thresholds = calloc((size_t)count, sizeof *levels),
                              .labels = calloc((size_t)count, sizeof *margin->labels)};
    if (!margin->labels || !margin->values || !margin->scores || !margin->thresholds) {
        return CHD_ERROR_MEMORY;
    }
    for (int k = 0; k < count; k++) {
        margin->values[k] = margin->scores[k] = levels[k];
        margin->thresholds[k] = k + 1 < count ? (levels[k] + levels[k + 1]) / 2 : INFINITY;
        if (!(margin->labels[k] = strdup(chd_numeral_of(levels[k]).text))) {
            return CHD_ERROR_MEMORY;
        }
    }
    column->is_ordered = true;
    return CHD_OK;
}

chd_status chd_order_labels(chd_column *column, size_t rows, const double *places) {
    int count = column->levels, ranks[CHD_MAX_ORDINAL_LEVELS] = {0};
    double levels[CHD_MAX_ORDINAL_LEVELS] = {0};
    bool are_numbers = true;
    for (int k = 0; k < count; k++) {
        are_numbers &= chd_read_number(column->labels[k], CHD_PLAIN_NOTATION) == places[k];
        for (int j = 0; j < count; j++) {
            ranks[k] += places[j] < places[k];
        }
    }
    for (int k = 0; k < count; k++) {
        levels[ranks[k]] = are_numbers ? places[k] : ranks[k] + 1;
    }
    chd_transform *margin = &column->transform;
    if (chd_order_numbers(column, levels, count) ||
        !(column->values = malloc(rows * sizeof *column->values))) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < rows; i++) {
        uint16_t code = column->codes[i];
        column->values[i] = code == CHD_MISSING_CODE ? NAN : levels[ranks[code]];
    }
    for (int k = 0; k < count; k++) {
        free(margin->labels[ranks[k]]);
        margin->labels[ranks[k]] = column->labels[k];
    }
    free(column->labels);
    free(column->codes);
    column->labels = NULL;
    column->codes = NULL;
    column->levels = 0;
    return CHD_OK;
}

chd_status chd_make_categories(chd_column *column, size_t rows) {
    chd_transform *margin = &column->transform;
    if (!(column->codes = malloc(rows * sizeof *column->codes))) {
        return CHD_ERROR_MEMORY;
    }
    column->levels = (int)margin->count;
    column->labels = margin->labels;
    margin->labels = NULL;
    for (size_t i = 0; i < rows; i++) {
        double value = column->values[i];
        column->codes[i] = isnan(value)
                               ? CHD_MISSING_CODE
                               : (uint16_t)chd_count_below(margin->values, margin->count, value);
    }
    free(column->values);
    column->values = NULL;
    chd_transform_clear(margin);
    return CHD_OK;
}
