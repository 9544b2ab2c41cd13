#include "data/strata.h"

#include <stdlib.h>

#include "base/random.h"

chd_status chd_strata_init(chd_strata *strata, size_t rows, int max_count) {
    size_t room = (size_t)max_count < rows ? (size_t)max_count : rows, slots = 2;
    while (slots < 2 * room) {
        slots *= 2;
    }
    *strata = (chd_strata){.rows = rows,
                           .group_of = calloc(rows + 1, sizeof(int)),
                           .keys = calloc(3 * room + 1, sizeof(double)),
                           .slots = calloc(slots, sizeof(int)),
                           .max_count = (int)room,
                           .slot_count = slots};
    if (!strata->group_of || !strata->keys || !strata->slots) {
        return CHD_ERROR_MEMORY;
    }
    strata->sizes = strata->keys + room;
    strata->means = strata->sizes + room;
    return CHD_OK;
}

void chd_strata_clear(chd_strata *strata) {
    free(strata->group_of);
    free(strata->keys);
    free(strata->slots);
}

/* A slot holds its group's number plus one, or 0. */
static int *slot_of(const chd_strata *strata, double key) {
    size_t mask = strata->slot_count - 1, at = chd_scramble((uint64_t)(int64_t)key) & mask;
    while (strata->slots[at] && strata->keys[strata->slots[at] - 1] != key) {
        at = (at + 1) & mask;
    }
    return &strata->slots[at];
}

bool chd_group_by(chd_strata *strata, const chd_column *column) {
    while (strata->count > 0) { /* the last first, so that no search meets an emptied slot */
        *slot_of(strata, strata->keys[--strata->count]) = 0;
    }
    for (size_t i = 0; i < strata->rows; i++) {
        double key = chd_cell_of(column, i);
        if (isnan(key)) {
            strata->group_of[i] = -1;
            continue;
        }
        int *slot = key == floor(key) && fabs(key) < 0x1p62 ? slot_of(strata, key) : NULL;
        if (!slot || (!*slot && strata->count == strata->max_count)) {
            return false;
        }
        if (!*slot) {
            strata->keys[strata->count] = key;
            *slot = ++strata->count;
        }
        strata->group_of[i] = *slot - 1;
    }
    return true;
}

/* Welford's updates. */
double chd_group_means(chd_strata *strata, const double *values) {
    for (int g = 0; g < strata->count; g++) {
        strata->sizes[g] = strata->means[g] = 0;
    }
    double within = 0;
    for (size_t i = 0; i < strata->rows; i++) {
        int g = strata->group_of[i];
        if (g >= 0 && !isnan(values[i])) {
            double deviation = values[i] - strata->means[g];
            strata->means[g] += deviation / ++strata->sizes[g];
            within += deviation * (values[i] - strata->means[g]);
        }
    }
    return within;
}

void chd_centre_within_groups(chd_strata *strata, double *values) {
    chd_group_means(strata, values);
    for (size_t i = 0; i < strata->rows; i++) {
        int g = strata->group_of[i];
        values[i] -= g < 0 ? NAN : strata->means[g];
    }
}
