#include "scoring/partition.h"

#include <stdlib.h>
#include <string.h>

#include "scoring/sample.h"

enum {
    BLOCK_ROWS = 256,
    LANES = 4 /* sums for each cell, so that rows of one cell need not wait for each other */
};

chd_status chd_partition_init(chd_partition *partition, const chd_statistics *statistics) {
    size_t rows = statistics->rows;
    partition->statistics = statistics;
    partition->slot_bits = 1;
    while (((size_t)1 << partition->slot_bits) < 2 * rows) {
        partition->slot_bits++;
    }
    partition->cells = malloc((rows + 1) * sizeof *partition->cells);
    partition->counts = malloc((rows + 1) * sizeof *partition->counts);
    partition->keys = malloc((rows + 1) * sizeof *partition->keys);
    partition->slots = malloc(sizeof *partition->slots << partition->slot_bits);
    return partition->cells && partition->counts && partition->keys && partition->slots
               ? CHD_OK
               : CHD_ERROR_MEMORY;
}

void chd_partition_release(chd_partition *partition) {
    free(partition->cells);
    free(partition->counts);
    free(partition->keys);
    free(partition->slots);
}

/* Gives each distinct key, all of which are below `range`, a cell. */
static void number_cells(chd_partition *partition, uint64_t range) {
    const double *weights = partition->statistics->weights;
    const uint64_t *keys = partition->keys;
    size_t rows = partition->statistics->rows;
    size_t mask = ((size_t)1 << partition->slot_bits) - 1;
    bool direct = range <= mask;
    uint32_t *slots = partition->slots;
    uint32_t occupied = 0;
    memset(slots, 0, (direct ? range : mask + 1) * sizeof *slots);
    for (size_t row = 0; row < rows; row++) {
        double weight = weights ? weights[row] : 1;
        if (weight == 0) {
            continue;
        }
        size_t slot = keys[row];
        if (!direct) {
            slot = keys[row] * UINT64_C(0x9e3779b97f4a7c15) >> (64 - partition->slot_bits);
            while (slots[slot] && keys[slots[slot] - 1] != keys[row]) {
                slot = (slot + 1) & mask;
            }
        }
        if (!slots[slot]) {
            slots[slot] = (uint32_t)row + 1;
            partition->cells[row] = occupied;
            partition->counts[occupied++] = 0;
        }
        uint32_t cell = partition->cells[slots[slot] - 1];
        partition->cells[row] = cell;
        partition->counts[cell] += weight;
    }
    for (size_t row = 0; weights && row < rows; row++) {
        partition->cells[row] = weights[row] == 0 ? occupied : partition->cells[row];
    }
    partition->occupied = occupied;
}

/* A key is the row's codes read as the digits of one number. Before it would overflow, it is
 * replaced by the number of its cell so far. */
void chd_partition_by(chd_partition *partition, const uint16_t *set, int size) {
    size_t rows = partition->statistics->rows;
    uint64_t *keys = partition->keys;
    uint64_t range = 1;
    memset(keys, 0, rows * sizeof *keys);
    for (int i = 0; i < size; i++) {
        const uint16_t *codes = partition->statistics->variables[set[i]].codes;
        uint64_t levels = (uint64_t)partition->statistics->variables[set[i]].levels;
        if (range > UINT64_MAX / levels) {
            number_cells(partition, range);
            for (size_t row = 0; row < rows; row++) {
                keys[row] = partition->cells[row];
            }
            range = partition->occupied + 1;
        }
        for (size_t row = 0; row < rows; row++) {
            keys[row] = keys[row] * levels + codes[row];
        }
        range *= levels;
    }
    number_cells(partition, range);
}

/* Inlined with a constant height, its loops are vectorised. */
static inline __attribute__((always_inline)) void sum_block(const chd_statistics *statistics,
                                                            const uint16_t *set, int size,
                                                            size_t first, size_t height,
                                                            double *sums) {
    uint16_t keys[BLOCK_ROWS] = {0};
    for (int i = 0; i < size; i++) {
        const uint16_t *codes = statistics->variables[set[i]].codes + first;
        uint16_t levels = (uint16_t)statistics->variables[set[i]].levels;
        for (size_t row = 0; row < height; row++) {
            keys[row] = (uint16_t)(keys[row] * levels + codes[row]);
        }
    }
    const double *weights = statistics->weights + first;
#pragma GCC unroll 4
    for (size_t row = 0; row < height; row++) {
        sums[(size_t)LANES * keys[row] + row % LANES] += weights[row];
    }
}

void chd_partition_count(chd_partition *partition, const uint16_t *set, int size) {
    const chd_statistics *statistics = partition->statistics;
    size_t rows = statistics->rows, cells = 1, first = 0;
    for (int i = 0; i < size && cells <= UINT16_MAX; i++) {
        cells *= (size_t)statistics->variables[set[i]].levels;
    }
    if (!statistics->weights || cells > UINT16_MAX || LANES * cells > rows) {
        chd_partition_by(partition, set, size);
        return;
    }
    double *sums = memset(partition->counts, 0, LANES * cells * sizeof *sums);
    for (; first + BLOCK_ROWS <= rows; first += BLOCK_ROWS) {
        sum_block(statistics, set, size, first, BLOCK_ROWS, sums);
    }
    sum_block(statistics, set, size, first, rows - first, sums);
    partition->occupied = 0;
    for (const double *lanes = sums; lanes < sums + LANES * cells; lanes += LANES) {
        double count = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
        sums[partition->occupied] = count;
        partition->occupied += count > 0;
    }
}
