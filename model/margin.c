#include "model/margin.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* What is to be tallied: the rows of data, or the cells of a larger margin. */
typedef struct items {
    chd_variable *columns; /* one for each variable of the margin */
    const double *centres; /* by variable, to be taken off the values; or NULL */
    const double *weights; /* or NULL */
    size_t count;
} items;

chd_status chd_margin_init(chd_margin *margin, const chd_column *columns, const uint16_t *set,
                           int size) {
    *margin = (chd_margin){.variables = calloc((size_t)size + 1, sizeof *margin->variables)};
    if (!margin->variables) {
        return CHD_ERROR_MEMORY;
    }
    for (int i = 0; i < size; i++) {
        if (columns[set[i]].levels > 0) {
            margin->variables[margin->size++] = set[i];
        }
    }
    margin->discrete = margin->size;
    for (int i = 0; i < size; i++) {
        if (columns[set[i]].levels == 0) {
            margin->variables[margin->size++] = set[i];
        }
    }
    return CHD_OK;
}

chd_status chd_margin_reserve(chd_margin *margin, size_t cells) {
    size_t continuous = (size_t)(margin->size - margin->discrete);
    margin->cells = cells;
    margin->counts = calloc(cells + 1, sizeof *margin->counts);
    margin->codes = calloc(cells * (size_t)margin->discrete + 1, sizeof *margin->codes);
    margin->effects = calloc(cells * continuous + 1, sizeof *margin->effects);
    return margin->counts && margin->codes && margin->effects ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_margin_clear(chd_margin *margin) {
    free(margin->variables);
    free(margin->counts);
    free(margin->codes);
    free(margin->effects);
    *margin = (chd_margin){0};
}

/* One stable pass of a radix sort. */
static chd_status sort_by(const chd_variable *column, const size_t *from, size_t count,
                          size_t *to) {
    size_t *starts = calloc((size_t)column->levels + 1, sizeof *starts);
    if (!starts) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        starts[column->codes[from[i]] + 1]++;
    }
    for (int level = 1; level < column->levels; level++) {
        starts[level] += starts[level - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[column->codes[from[i]]]++] = from[i];
    }
    free(starts);
    return CHD_OK;
}

static bool share_a_cell(const chd_margin *margin, const items *all, size_t a, size_t b) {
    for (int j = margin->discrete - 1; j >= 0; j--) {
        if (all->columns[j].codes[a] != all->columns[j].codes[b]) {
            return false;
        }
    }
    return true;
}

/* Fills a cell from the items that fall in it. */
static void fill_cell(chd_margin *margin, size_t cell, const items *all, const size_t *members,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        margin->counts[cell] += all->weights ? all->weights[members[i]] : 1;
    }
    for (int j = 0; j < margin->discrete; j++) {
        chd_margin_codes(margin, j)[cell] = all->columns[j].codes[members[0]];
    }
    for (int j = margin->discrete; j < margin->size; j++) {
        double centre = all->centres ? all->centres[margin->variables[j]] : 0, sum = 0;
        for (size_t i = 0; i < count; i++) {
            double weight = all->weights ? all->weights[members[i]] : 1;
            sum += weight * (all->columns[j].values[members[i]] - centre);
        }
        chd_margin_effects(margin, j)[cell] = sum / margin->counts[cell];
    }
}

static chd_status tally(chd_margin *margin, const items *all) {
    size_t *room = calloc(2 * (all->count + 1), sizeof *room);
    if (!room) {
        return CHD_ERROR_MEMORY;
    }
    size_t *sorted = room, *spare = room + all->count + 1, count = 0, cells = 0;
    for (size_t i = 0; i < all->count; i++) {
        sorted[count] = i;
        count += !all->weights || all->weights[i] > 0;
    }
    chd_status status = CHD_OK;
    for (int j = margin->discrete - 1; !status && j >= 0; j--) {
        size_t *from = sorted;
        assert(all->columns[j].codes);
        status = sort_by(&all->columns[j], from, count, spare);
        sorted = spare;
        spare = from;
    }
    size_t *starts = spare;
    for (size_t i = 0; !status && i < count; i++) {
        if (i == 0 || !share_a_cell(margin, all, sorted[i - 1], sorted[i])) {
            starts[cells++] = i;
        }
    }
    starts[cells] = count;
    status = status ? status : chd_margin_reserve(margin, cells);
    for (size_t cell = 0; !status && cell < cells; cell++) {
        fill_cell(margin, cell, all, sorted + starts[cell], starts[cell + 1] - starts[cell]);
    }
    free(room);
    return status;
}

chd_status chd_margin_count_rows(chd_margin *margin, const chd_data *data, const double *means) {
    if (margin->discrete == 0) {
        return chd_margin_reserve(margin, 0);
    }
    items rows = {calloc((size_t)margin->size, sizeof *rows.columns), means, data->weights,
                  data->rows};
    for (int j = 0; rows.columns && j < margin->size; j++) {
        const chd_column *column = &data->columns[margin->variables[j]];
        rows.columns[j] = (chd_variable){column->values, column->codes, column->levels};
    }
    chd_status status = rows.columns ? tally(margin, &rows) : CHD_ERROR_MEMORY;
    free(rows.columns);
    return status;
}

chd_status chd_margin_of(const chd_margin *whole, const chd_column *columns, const uint16_t *set,
                         int size, chd_margin *margin) {
    chd_status status = chd_margin_init(margin, columns, set, size);
    if (status || margin->discrete == 0) {
        return status ? status : chd_margin_reserve(margin, 0);
    }
    items cells = {calloc((size_t)margin->size, sizeof *cells.columns), NULL, whole->counts,
                   whole->cells};
    for (int j = 0; cells.columns && j < margin->size; j++) {
        int place = chd_margin_place(whole, margin->variables[j]);
        cells.columns[j].levels = columns[margin->variables[j]].levels;
        if (j < margin->discrete) {
            cells.columns[j].codes = chd_margin_codes(whole, place);
        } else {
            cells.columns[j].values = chd_margin_effects(whole, place);
        }
    }
    status = cells.columns ? tally(margin, &cells) : CHD_ERROR_MEMORY;
    free(cells.columns);
    return status;
}

int chd_margin_place(const chd_margin *margin, int variable) {
    for (int j = 0; j < margin->size; j++) {
        if (margin->variables[j] == variable) {
            return j;
        }
    }
    return -1;
}

double chd_margin_span(const chd_margin *margin, const chd_column *columns) {
    double span = 1;
    for (int j = 0; j < margin->discrete; j++) {
        span *= columns[margin->variables[j]].levels;
    }
    return span;
}

size_t chd_margin_index(const chd_margin *margin, const chd_column *columns, size_t cell) {
    size_t index = 0;
    for (int j = 0; j < margin->discrete; j++) {
        index = index * columns[margin->variables[j]].levels + chd_margin_codes(margin, j)[cell];
    }
    return index;
}

ptrdiff_t chd_margin_find(const chd_margin *margin, const int *levels) {
    size_t low = 0, high = margin->cells;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int difference = 0;
        for (int j = 0; difference == 0 && j < margin->discrete; j++) {
            difference = chd_margin_codes(margin, j)[middle] - levels[margin->variables[j]];
        }
        if (difference == 0) {
            return (ptrdiff_t)middle;
        }
        if (difference < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return -1;
}
