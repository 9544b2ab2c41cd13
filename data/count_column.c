/* A contingency table that was not declared as one. Each of its rows is a different combination of
 * a few levels, which the rows of individuals would not be, and one column holds the counts. */
#include <stdlib.h>

#include "base/random.h"
#include "base/shell_word.h"
#include "data/checks.h"
#include "data/strata.h"
#include "data/totals.h"

enum {
    MAX_NUMBERED_LEVELS = 10,
    MIN_ROWS = 4,
    MIN_LARGEST_COUNT = 4,
    MIN_EXPECTED_REPEATS = 8 /* so that there are none by a chance of e^−8 */
};

/* The column of whole numbers that has the widest range; or −1, also if any has fractions. */
static int find_candidate(const chd_preparation *work) {
    int found = -1;
    for (int v = 0; v < work->data->count; v++) {
        const chd_shape *shape = &work->profiles[v].shape;
        if (shape->count > 0 && !shape->is_whole) {
            return -1;
        }
        if (shape->count == work->data->rows && shape->min >= 0 &&
            shape->max >= MIN_LARGEST_COUNT &&
            (found < 0 || shape->sd >= work->profiles[found].shape.sd)) {
            found = v;
        }
    }
    return found;
}

static int compare_hashes(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Hashes each row's levels. Returns the number of cells, or infinity if a column has no levels or
 * the cells are so many that rows would differ anyway. */
static double hash_rows(const chd_data *data, int counts, chd_strata *groups, uint64_t *hashes) {
    double cells = 1, rows = (double)data->rows;
    for (int v = 0; v < data->count; v++) {
        if (v == counts) {
            continue;
        }
        if (!chd_group_by(groups, &data->columns[v]) ||
            (data->columns[v].values && groups->count > MAX_NUMBERED_LEVELS) ||
            (cells *= groups->count) > fmax(1.25 * rows, rows * rows / 2 / MIN_EXPECTED_REPEATS)) {
            return INFINITY;
        }
        for (size_t i = 0; i < data->rows; i++) {
            hashes[i] = chd_scramble(hashes[i] + (uint64_t)(groups->group_of[i] + 2));
        }
    }
    return cells;
}

static bool lists_cells(const chd_data *data, int counts, chd_strata *groups, uint64_t *hashes) {
    double cells = hash_rows(data, counts, groups, hashes);
    bool all_differ = isfinite(cells) && cells >= (double)data->rows;
    if (all_differ) {
        qsort(hashes, data->rows, sizeof *hashes, compare_hashes);
    }
    for (size_t i = 1; i < data->rows && all_differ; i++) {
        all_differ = hashes[i] != hashes[i - 1];
    }
    return all_differ;
}

chd_status chd_check_for_counts(const chd_preparation *work) {
    const chd_data *data = work->data;
    int v = data->weights || data->count < 3 || data->rows < MIN_ROWS ? -1 : find_candidate(work);
    /* Yields from a factorial design look the same, but they stay far from zero. */
    if (v < 0 || !chd_may_leave_out(&work->profiles[v]) ||
        (3 * work->profiles[v].shape.min > work->profiles[v].shape.mean &&
         work->profiles[v].shape.sd < 0.35 * work->profiles[v].shape.mean &&
         !chd_is_name_of_counts(data->columns[v].name))) {
        return CHD_OK;
    }
    chd_strata groups;
    chd_status status = chd_strata_init(&groups, data->rows, UINT16_MAX);
    uint64_t *hashes = calloc(data->rows, sizeof *hashes);
    status = hashes ? status : CHD_ERROR_MEMORY;
    if (!status && lists_cells(data, v, &groups, hashes)) {
        const char *name = data->columns[v].name;
        status = CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                          "%s lists each combination of the other columns once, beside the whole "
                          "numbers of %s, like a contingency table. If they are counts, give "
                          "--counts %s; if they are measurements, give --type %s",
                          data->source, CHD_QUOTE(name), CHD_SHELL_WORD("%s", name),
                          CHD_SHELL_WORD("%s=gaussian", name));
    }
    chd_strata_clear(&groups);
    free(hashes);
    return status;
}
