/* A column of numbers, cut down to the cells that bear on its type.
 *
 * Each test of a type asks whether some cell exists: a fraction, a fall, a repeat, one more
 * distinct value. Once one has been held, others like it change no answer and are only counted. So
 * the tests of guess.c and observations.c say of the cells held what they would of the whole,
 * and a new test there needs its evidence held here. */
#ifndef CHD_DATA_READ_TYPE_EVIDENCE_H
#define CHD_DATA_READ_TYPE_EVIDENCE_H

#include "data/cells.h"

enum {
    CHD_DISTINCT_HELD = 12 /* more than any test counts up to */
};

/* What the cells that are held have shown. */
typedef struct chd_evidence {
    bool is_unused; /* the column can be no variable, so its type does not matter */
    bool is_enough; /* no further number can change any answer */
    bool has_fraction, has_negative, has_fall, has_repeat, has_non_date;
    bool is_last_omitted;
    int distinct;
    size_t numbers;
    double last; /* NaN for a missing value */
    double values[CHD_DISTINCT_HELD];
} chd_evidence;

/* For a column without text, all of which is held so far. */
chd_evidence chd_evidence_of(const chd_cells *cells, bool is_unused);

/* chd_hold_if_telling, without its short cut. */
chd_status chd_examine_number(chd_evidence *evidence, chd_cells *cells, double number);

static inline void chd_omit(chd_evidence *evidence, chd_cells *cells, double number) {
    cells->omitted.numbers++;
    cells->omitted.zeros += number == 0;
    cells->omitted.sum += number;
    evidence->last = number;
    evidence->is_last_omitted = true;
}

/* Adds the number, or NaN for a missing value, to the column or else to the count of what it omits.
 */
static inline chd_status chd_hold_if_telling(chd_evidence *evidence, chd_cells *cells,
                                             double number) {
    if (!evidence->is_enough || isnan(number)) {
        return chd_examine_number(evidence, cells, number);
    }
    chd_omit(evidence, cells, number);
    return CHD_OK;
}

/* Holds the last cell after all, since it may be a total. */
chd_status chd_hold_last_cell(chd_evidence *evidence, chd_cells *cells);

#endif
