#include "scoring/counter.h"

#include <stdlib.h>
#include <string.h>

#include "scoring/sample.h"

enum {
    TILE_CELLS = 1 << CHD_TILE_PLANES,
    TILE_OVERHEAD = 16,  /* summing a tile's registers takes as long as this many more words */
    MAX_CELLS_A_ROW = 32 /* past this, hashing the rows beats sweeping the table */
};

chd_status chd_counter_init(chd_counter *counter, const chd_statistics *statistics,
                            const chd_kernels *kernels) {
    size_t words = statistics->planes.words;
    counter->rows = &statistics->planes;
    counter->kernels = kernels;
    counter->n = (uint32_t)(statistics->planes.parts * statistics->n);
    size_t cell_time = (size_t)kernels->tile_time * (words + TILE_OVERHEAD);
    counter->max_tiled = CHD_TILE_PLANES;
    while (cell_time << (counter->max_tiled + 1) <= (size_t)kernels->index_time * words) {
        counter->max_tiled++;
    }
    counter->max_indexed = CHD_KEY_PLANES;
    while (counter->max_indexed > counter->max_tiled &&
           (size_t)1 << counter->max_indexed > MAX_CELLS_A_ROW * statistics->rows) {
        counter->max_indexed--;
    }
    size_t cells = (size_t)1 << counter->max_indexed;
    counter->masks = chd_planes_alloc(counter->rows, (size_t)counter->max_tiled);
    counter->table = calloc(cells, sizeof *counter->table);
    counter->counts = malloc((cells + TILE_CELLS) * sizeof *counter->counts);
    return counter->masks && counter->table && counter->counts ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_counter_release(chd_counter *counter) {
    free(counter->masks);
    free(counter->table);
    free(counter->counts);
}

static void subtract(uint32_t *restrict from, const uint32_t *restrict counts, size_t tiles) {
    for (size_t cell = 0; cell < tiles * TILE_CELLS; cell++) {
        from[cell] -= counts[cell];
    }
}

/* The rows in `mask` without the last plane's bit are all its rows, less those with the bit. */
static void count_by_tiles(chd_counter *counter, const uint64_t *mask,
                           const uint64_t *const *planes, int count, uint32_t *counts) {
    if (count <= CHD_TILE_PLANES) {
        counter->kernels->tile(counter->rows, mask, planes, count, counts);
        return;
    }
    int last = count - 1;
    size_t half = (size_t)1 << last;
    uint64_t *with_bit = counter->masks + (size_t)last * counter->rows->words;
    bool any = counter->kernels->intersect(counter->rows, mask, planes[last], with_bit);
    if (any) {
        count_by_tiles(counter, with_bit, planes, last, counts + half);
    } else {
        memset(counts + half, 0, half * sizeof *counts);
    }
    count_by_tiles(counter, mask, planes, last, counts);
    subtract(counts, counts + half, any ? half / TILE_CELLS : 0);
}

/* Cell 0 has every variable at its commonest level. Its many rows are skipped, and it gets what
 * the other cells leave. */
static size_t count_by_index(chd_counter *counter, const uint64_t *const *planes, int count) {
    counter->kernels->index(counter->rows, planes, count, counter->table);
    size_t found = counter->kernels->collect(counter->table, (size_t)1 << count, counter->counts);
    uint32_t left = counter->n;
    for (size_t i = 0; i < found; i++) {
        left -= counter->counts[i];
    }
    counter->counts[found] = left;
    return found + 1;
}

size_t chd_count_cells(chd_counter *counter, const uint16_t *set, int size) {
    const chd_bit_planes *rows = counter->rows;
    const uint64_t *planes[CHD_KEY_PLANES];
    int count = 0;
    for (int i = 0; i < size; i++) {
        for (size_t plane = rows->first[set[i]]; plane < rows->first[set[i] + 1]; plane++) {
            if (count == counter->max_indexed) {
                return 0;
            }
            planes[count++] = rows->planes + plane * rows->words;
        }
    }
    if (count == 0) {
        counter->counts[0] = counter->n;
        return 1;
    }
    if (count > counter->max_tiled) {
        return count_by_index(counter, planes, count);
    }
    count_by_tiles(counter, rows->used, planes, count, counter->counts);
    return (size_t)1 << count;
}
