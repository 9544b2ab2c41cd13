#include "scoring/conditional/margins.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "scoring/sample.h"

enum {
    MAX_KEPT_CELLS = 1024
};

static void count_rows(const chd_statistics *statistics, const uint16_t *set, int size,
                       double *counts) {
    for (size_t row = 0; row < statistics->rows; row++) {
        size_t cell = 0;
        for (int i = 0; i < size; i++) {
            const chd_variable *variable = &statistics->variables[set[i]];
            cell = cell * (size_t)variable->levels + variable->codes[row];
        }
        counts[cell] += statistics->weights ? statistics->weights[row] : 1;
    }
}

chd_status chd_count_margin(chd_margins *margins, const uint16_t *set, int size, double *counts) {
    if (!margins->slots && !(margins->slots = calloc(CHD_MARGIN_SLOTS, sizeof *margins->slots))) {
        return CHD_ERROR_MEMORY;
    }
    size_t cells = 1, set_bytes = (size_t)size * sizeof *set;
    uint64_t hash = 0;
    for (int i = 0; i < size; i++) {
        cells *= (size_t)margins->statistics->variables[set[i]].levels;
        hash = chd_scramble(hash + set[i]);
    }
    chd_observed_margin *slot = &margins->slots[hash % CHD_MARGIN_SLOTS];
    if (slot->counts && slot->size == size && memcmp(slot->set, set, set_bytes) == 0) {
        memcpy(counts, slot->counts, cells * sizeof *counts);
        return CHD_OK;
    }
    count_rows(margins->statistics, set, size, memset(counts, 0, cells * sizeof *counts));
    if (cells > MAX_KEPT_CELLS || size > CHD_MAX_MARGIN_SIZE) {
        return CHD_OK;
    }
    free(slot->counts);
    slot->counts = malloc(cells * sizeof *counts);
    if (!slot->counts) {
        return CHD_ERROR_MEMORY;
    }
    memcpy(slot->counts, counts, cells * sizeof *counts);
    memcpy(slot->set, set, set_bytes);
    slot->size = size;
    return CHD_OK;
}

void chd_margins_clear(chd_margins *margins) {
    for (int i = 0; margins->slots && i < CHD_MARGIN_SLOTS; i++) {
        free(margins->slots[i].counts);
    }
    free(margins->slots);
    margins->slots = NULL;
}
