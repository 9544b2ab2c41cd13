#include "data/running_sums.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/linalg/dense.h"

enum {
    BLOCK_ROWS = 255 /* and one more for d */
};

chd_status chd_running_sums_init(chd_running_sums *sums, size_t count) {
    *sums = (chd_running_sums){.count = count,
                               .origins = calloc(count, sizeof(double)),
                               .offsets = calloc(count, sizeof(double)),
                               .products = calloc(count * count, sizeof(double)),
                               .block = calloc((BLOCK_ROWS + 1) * count, sizeof(double))};
    return sums->origins && sums->offsets && sums->products && sums->block ? chd_reserve_blas()
                                                                           : CHD_ERROR_MEMORY;
}

void chd_running_sums_clear(chd_running_sums *sums) {
    free(sums->origins);
    free(sums->offsets);
    free(sums->products);
    free(sums->block);
    *sums = (chd_running_sums){0};
}

void chd_running_sums_add(chd_running_sums *sums, const double *row) {
    if (sums->rows++ == 0) {
        memcpy(sums->origins, row, sums->count * sizeof *row);
    }
    double *place = sums->block + sums->waiting * sums->count;
    for (size_t v = 0; v < sums->count; v++) {
        place[v] = row[v] - sums->origins[v];
    }
    if (++sums->waiting == BLOCK_ROWS) {
        chd_running_sums_flush(sums);
    }
}

/* Leaves the block's means in the row after its last. */
static double *centre_block(chd_running_sums *sums) {
    size_t count = sums->count;
    double *means = memset(sums->block + sums->waiting * count, 0, count * sizeof *means);
    for (const double *row = sums->block; row < means; row += count) {
        for (size_t v = 0; v < count; v++) {
            means[v] += row[v];
        }
    }
    for (size_t v = 0; v < count; v++) {
        means[v] /= (double)sums->waiting;
    }
    for (double *row = sums->block; row < means; row += count) {
        for (size_t v = 0; v < count; v++) {
            row[v] -= means[v];
        }
    }
    return means;
}

void chd_running_sums_flush(chd_running_sums *sums) {
    if (sums->waiting == 0) {
        return;
    }
    double *last = centre_block(sums), fraction = (double)sums->waiting / (double)sums->rows;
    double root = sqrt((double)(sums->rows - sums->waiting) * fraction);
    for (size_t v = 0; v < sums->count; v++) {
        double distance = last[v] - sums->offsets[v];
        sums->offsets[v] += fraction * distance;
        last[v] = root * distance;
    }
    chd_add_column_products((int)sums->count, (int)sums->waiting + 1, sums->block, sums->products);
    sums->waiting = 0;
}
