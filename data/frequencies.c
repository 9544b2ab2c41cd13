#include "data/frequencies.h"

#include <stdlib.h>

#include "base/random.h"

enum {
    SORTED_AT_ONCE = 1 << 20, /* values, which qsort orders in a fraction of a second */
    STEPS_A_VALUE = 32
};

static int compare_items(const void *left, const void *right) {
    const chd_frequency *a = left, *b = right;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->weight > b->weight) - (a->weight < b->weight);
}

/* qsort cannot be cancelled, so a long column is first split by Hoare's partition. */
static chd_status sort_items(chd_reporter *reporter, chd_frequency *items, size_t count) {
    chd_status status = CHD_OK;
    while (count > SORTED_AT_ONCE && !status) {
        chd_frequency pivot = items[chd_scramble(count) % (count - 1)];
        size_t low = 0, high = count - 1;
        for (;; low++, high--) {
            while (compare_items(&items[low], &pivot) < 0) {
                low++;
            }
            while (compare_items(&items[high], &pivot) > 0) {
                high--;
            }
            if (low >= high) {
                break;
            }
            chd_frequency swapped = items[low];
            items[low] = items[high];
            items[high] = swapped;
        }
        status = chd_poll_preparation(reporter, 0, STEPS_A_VALUE * count);
        status = status ? status : sort_items(reporter, items, high + 1);
        items += high + 1;
        count -= high + 1;
    }
    if (!status) {
        qsort(items, count, sizeof *items, compare_items);
    }
    return status;
}

chd_status chd_count_values(chd_reporter *reporter, const chd_data *data, const double *values,
                            chd_frequencies *found) {
    chd_frequency *items = found->items;
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < data->rows; i++) {
        items[count] = (chd_frequency){values[i], chd_weight_of(data, i)};
        count += !isnan(values[i]) && chd_weight_of(data, i) > 0;
    }
    chd_status status = sort_items(reporter, items, count);
    for (size_t i = 0; i < count; i++) {
        found->total += items[i].weight;
        if (distinct > 0 && items[distinct - 1].value == items[i].value) {
            items[distinct - 1].weight += items[i].weight;
        } else {
            items[distinct++] = items[i];
        }
    }
    found->count = distinct;
    return status;
}
