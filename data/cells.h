/* One column as its source has it, gaps and all.
 *
 * It holds labels, at two bytes a cell, for as long as it might be discrete, and turns to numbers
 * once they are fractional or many. Text that comes after that turns it back for good. */
#ifndef CHD_DATA_CELLS_H
#define CHD_DATA_CELLS_H

#include <math.h>

#include "data/read/spelling.h"

enum {
    CHD_CODE_MISSING = UINT16_MAX,
    CHD_CODE_OVERFLOW = UINT16_MAX - 1 /* any label after the first CHD_MOST_LEVELS */
};

/* All zeros is an empty column. It owns all it points to. */
typedef struct chd_cells {
    size_t rows, capacity;
    double *values;  /* NaN for a gap; NULL while it holds labels */
    uint16_t *codes; /* indices of `labels`; NULL while it holds numbers */
    chd_dictionary labels;
    double *label_values; /* the number that each label spells, or NaN */
    size_t missing_cells;
    int number_labels;
    bool has_overflowed;
    bool is_declared_labels; /* by chd_table_add_labels: they stay labels, whatever they spell */
    char *first_text;        /* the first cell that is neither a gap nor a number, or NULL */
    size_t first_text_row;
    struct {
        size_t missing_cells, numbers, zeros;
        double sum;
    } omitted; /* from a streamed column, and from all the above; see abridge.h */
} chd_cells;

chd_status chd_cells_add_missing(chd_cells *cells);
chd_status chd_cells_add_text(chd_cells *cells, const chd_spelling *spelling, const char *text);

/* For a column that is empty or holds numbers. NaN is a gap. */
chd_status chd_cells_add_number(chd_cells *cells, double number);

/* chd_cells_add_text for text of known length, with the usual cases inline. */
static inline chd_status chd_cells_add(chd_cells *cells, const chd_spelling *spelling,
                                       const char *text, size_t length) {
    if (cells->rows < cells->capacity && cells->codes) {
        int code = chd_dictionary_find(&cells->labels, text, length);
        if (code >= 0) {
            cells->codes[cells->rows++] = (uint16_t)code;
            return CHD_OK;
        }
    } else if (cells->rows < cells->capacity) {
        double number = chd_read_number(text, spelling->notation);
        if (!isnan(number) && !chd_is_missing_number(spelling, number)) {
            cells->values[cells->rows++] = number;
            return CHD_OK;
        }
    }
    return chd_cells_add_text(cells, spelling, text);
}

/* Each does nothing if the column is already so. Only one without `first_text` can be numbers. */
chd_status chd_cells_to_numbers(chd_cells *cells);
chd_status chd_cells_to_labels(chd_cells *cells);

void chd_cells_clear(chd_cells *cells);

static inline size_t chd_all_missing(const chd_cells *cells) {
    return cells->missing_cells + cells->omitted.missing_cells;
}

static inline bool chd_cell_is_missing(const chd_cells *cells, size_t row) {
    return cells->codes ? cells->codes[row] == CHD_CODE_MISSING : isnan(cells->values[row]);
}

/* NaN for a gap or for text. */
static inline double chd_cell_number(const chd_cells *cells, size_t row) {
    if (cells->values) {
        return cells->values[row];
    }
    return cells->codes[row] < cells->labels.count ? cells->label_values[cells->codes[row]] : NAN;
}

#endif
