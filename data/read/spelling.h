/* What the text of a cell means: a gap, a number or a label. */
#ifndef CHD_DATA_READ_SPELLING_H
#define CHD_DATA_READ_SPELLING_H

#include <math.h>

#include "base/dictionary.h"
#include "data/read/number.h"
#include "data/read/records.h"

/* Owns its dictionary and array. */
typedef struct chd_spelling {
    chd_notation notation;
    chd_dictionary missing_cells;
    double *missing_numbers; /* so that --na -99 also matches -99.0 */
    size_t missing_number_count;
} chd_spelling;

/* For the data file `records`, of which nothing has been read yet, or with NULL for values from
 * memory, where only the codes of --na are gaps. Clear the spelling even if this fails. */
chd_status chd_spelling_init(chd_spelling *spelling, chd_context *context, chd_records *records);
void chd_spelling_clear(chd_spelling *spelling);

/* Does what --na does with one more code. */
chd_status chd_spelling_add_missing(chd_spelling *spelling, const char *code);

static inline bool chd_is_missing_text(const chd_spelling *spelling, const char *text) {
    return chd_dictionary_index(&spelling->missing_cells, text) >= 0;
}

static inline bool chd_is_missing_number(const chd_spelling *spelling, double number) {
    for (size_t i = 0; i < spelling->missing_number_count; i++) {
        if (number == spelling->missing_numbers[i]) {
            return true;
        }
    }
    return false;
}

/* Gives the number, or NaN for a gap. Returns false for any other text. */
static inline bool chd_read_cell(const chd_spelling *spelling, const char *text, double *number) {
    *number = chd_read_number(text, spelling->notation);
    if (isnan(*number)) {
        return chd_is_missing_text(spelling, text);
    }
    *number = chd_is_missing_number(spelling, *number) ? NAN : *number;
    return true;
}

#endif
