/* One column as its source has it, missing values and all.
 *
 * It holds labels, at two bytes a cell, for as long as it might be discrete, and turns to numbers
 * once they are fractional or many. Text that comes after that turns it back for good. */
#ifndef CHD_DATA_CELLS_H
#define CHD_DATA_CELLS_H

#include <math.h>

#include "base/dictionary.h"
#include "data/data.h"

enum {
    CHD_CODE_OVERFLOW = CHD_MISSING_CODE - 1 /* any label after the first CHD_MAX_LEVELS */
};

/* All zeros is an empty column. It owns all it points to. */
typedef struct chd_cells {
    size_t rows, capacity;
    double *values;  /* NaN for a missing value; NULL while it holds labels */
    uint16_t *codes; /* indices of `labels`; NULL while it holds numbers */
    chd_dictionary labels;
    double *label_values; /* the number that each label spells, or NaN */
    size_t missing_cells, label_bytes;
    int number_labels;
    bool has_overflowed;
    bool is_declared_labels; /* by the caller: they stay labels, whatever they spell */
    bool is_factor;          /* and `labels` are in the order of its levels */
    bool is_ordered;         /* and that order is a scale */
    char *first_text; /* the first cell that is neither a missing value nor a number, or NULL */
    size_t first_text_row;
    struct {
        size_t missing_cells, numbers, zeros;
        double sum;
    } omitted; /* from a streamed column, and from all the above; see read/type_evidence.h */
} chd_cells;

chd_status chd_cells_add_missing(chd_cells *cells);

/* `number` is what the text spells, or NaN. */
chd_status chd_cells_add_text(chd_cells *cells, const char *text, double number);

/* For a column of labels: finds or adds a label without adding a row, and adds a row by its code.
 */
chd_status chd_cells_code_of(chd_cells *cells, const char *text, double number, uint16_t *code);
chd_status chd_cells_add_code(chd_cells *cells, uint16_t code);

/* For a column that is empty or holds numbers. NaN is missing. */
chd_status chd_cells_add_number(chd_cells *cells, double number);

/* Each does nothing if the column is already so. Only one without `first_text` can be numbers. */
chd_status chd_cells_to_numbers(chd_cells *cells);
chd_status chd_cells_to_labels(chd_cells *cells);

void chd_cells_clear(chd_cells *cells);

static inline size_t chd_all_missing(const chd_cells *cells) {
    return cells->missing_cells + cells->omitted.missing_cells;
}

static inline bool chd_cell_is_missing(const chd_cells *cells, size_t row) {
    return cells->codes ? cells->codes[row] == CHD_MISSING_CODE : isnan(cells->values[row]);
}

/* NaN for a missing value or for text. */
static inline double chd_cell_number(const chd_cells *cells, size_t row) {
    if (cells->values) {
        return cells->values[row];
    }
    return cells->codes[row] < cells->labels.count ? cells->label_values[cells->codes[row]] : NAN;
}

static inline double chd_cells_bytes(const chd_cells *cells) {
    return (double)cells->rows * (cells->values ? sizeof *cells->values : sizeof *cells->codes) +
           (double)cells->label_bytes;
}

#endif
