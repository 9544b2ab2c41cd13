/* What the text of a cell means: a gap, a number or a label. */
#ifndef CHD_ENGINE_READ_SPELLING_H
#define CHD_ENGINE_READ_SPELLING_H

#include <math.h>

#include "engine/read/dictionary.h"
#include "engine/read/number.h"
#include "engine/read/records.h"

/* Owns its dictionary and array. */
typedef struct chd_spelling {
    chd_notation notation;
    chd_dictionary gaps;
    double *gap_numbers; /* so that --na -99 also matches -99.0 */
    size_t gap_number_count;
} chd_spelling;

/* For the data file `records`, of which nothing has been read yet, or with NULL for values from
 * memory, where only the codes of --na are gaps. Clear the spelling even if this fails. */
chd_status chd_spelling_init(chd_spelling *spelling, chd_context *context, chd_records *records);
void chd_spelling_clear(chd_spelling *spelling);

/* Does what --na does with one more code. */
chd_status chd_spelling_add_gap(chd_spelling *spelling, const char *code);

static inline bool chd_is_gap_text(const chd_spelling *spelling, const char *text) {
    return chd_dictionary_index(&spelling->gaps, text) >= 0;
}

static inline bool chd_is_gap_number(const chd_spelling *spelling, double number) {
    for (size_t i = 0; i < spelling->gap_number_count; i++) {
        if (number == spelling->gap_numbers[i]) {
            return true;
        }
    }
    return false;
}

/* Gives the number, or NaN for a gap. Returns false for any other text. */
static inline bool chd_read_cell(const chd_spelling *spelling, const char *text, double *number) {
    *number = chd_read_number(text, spelling->notation);
    if (isnan(*number)) {
        return chd_is_gap_text(spelling, text);
    }
    *number = chd_is_gap_number(spelling, *number) ? NAN : *number;
    return true;
}

#endif
