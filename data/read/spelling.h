/* What the text of a cell means: a missing value, a number or a label. */
#ifndef CHD_DATA_READ_SPELLING_H
#define CHD_DATA_READ_SPELLING_H

#include "base/number.h"
#include "data/cells.h"
#include "data/missing_codes.h"
#include "data/read/records.h"

/* Owns all it points to. */
typedef struct chd_spelling {
    chd_notation notation;
    chd_dictionary default_missing; /* such as NA; none for values from memory */
    chd_missing_codes stated;
} chd_spelling;

/* For the data file `records`, of which nothing has been read yet, or with NULL for values from
 * memory. `na` are statements of missing codes. Clear the spelling even if this fails. */
chd_status chd_spelling_init(chd_spelling *spelling, chd_strings na, chd_records *records);
void chd_spelling_clear(chd_spelling *spelling);

static inline chd_status chd_spelling_add_missing(chd_spelling *spelling, const char *statement) {
    return chd_missing_codes_add(&spelling->stated, statement, spelling->notation.decimal);
}

/* Here and below, `column` is the name of the cell's column, or NULL. */
static inline bool chd_is_missing_text(const chd_spelling *spelling, const char *column,
                                       const char *text) {
    return (spelling->stated.count > 0 &&
            chd_match_missing_code(&spelling->stated, column, text, NAN)) ||
           chd_dictionary_index(&spelling->default_missing, text) >= 0 ||
           (*text == '#' && spelling->default_missing.count > 0 && chd_is_error_cell(text));
}

static inline bool chd_is_missing_number(const chd_spelling *spelling, const char *column,
                                         double number) {
    return chd_is_missing_code(&spelling->stated, column, number);
}

/* Gives the number, or NaN if it is missing. Returns false for any other text. */
static inline bool chd_read_cell(const chd_spelling *spelling, const char *column, const char *text,
                                 double *number) {
    *number = chd_read_number(text, spelling->notation);
    if (isnan(*number)) {
        return chd_is_missing_text(spelling, column, text);
    }
    *number = chd_is_missing_number(spelling, column, *number) ? NAN : *number;
    return true;
}

/* Adds a field of the present record to its column, with the usual cases inline. */
static inline chd_status chd_add_field(chd_cells *cells, const chd_spelling *spelling,
                                       const char *column, const chd_records *records,
                                       size_t field) {
    const char *text = chd_field_text(records, field);
    if (cells->codes && cells->rows < cells->capacity) {
        int code = chd_dictionary_find(&cells->labels, text, records->fields[field].length);
        if (code >= 0) {
            cells->codes[cells->rows++] = (uint16_t)code;
            return CHD_OK;
        }
    }
    double number = NAN;
    if (chd_read_cell(spelling, column, text, &number) && isnan(number)) {
        return chd_cells_add_missing(cells);
    }
    if (cells->values && cells->rows < cells->capacity && !isnan(number)) {
        cells->values[cells->rows++] = number;
        return CHD_OK;
    }
    return chd_cells_add_text(cells, text, number);
}

#endif
