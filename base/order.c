#include "base/order.h"

#include <stdint.h>
#include <stdlib.h>

int chd_compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

int chd_compare_vertices(const void *left, const void *right) {
    return *(const uint16_t *)left - *(const uint16_t *)right;
}

static int compare_keyed(const void *left, const void *right) {
    const chd_keyed *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->index > b->index) - (a->index < b->index);
}

void chd_sort_keyed(chd_keyed *items, size_t count) {
    qsort(items, count, sizeof *items, compare_keyed);
}

size_t chd_count_below(const double *numbers, size_t count, double value) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (numbers[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
