#include "data/read/type_evidence.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/order.h"
#include "data/read/patterns.h"

enum {
    MIN_HELD = 2 * CHD_DISTINCT_HELD, /* so that no test finds the column too short */
    MAX_SORTED = 1 << 20
};

static bool is_known(const chd_evidence *evidence, double number) {
    for (int k = 0; k < evidence->distinct; k++) {
        if (evidence->values[k] == number) {
            return true;
        }
    }
    return false;
}

static bool is_telling(const chd_evidence *evidence, double number) {
    if (evidence->numbers < MIN_HELD || (number != floor(number) && !evidence->has_fraction) ||
        (number < 0 && !evidence->has_negative) ||
        (evidence->distinct < CHD_DISTINCT_HELD && !is_known(evidence, number))) {
        return true;
    }
    if (evidence->has_fraction) {
        return false;
    }
    /* Until one repeats, whole numbers may be identifiers, which only all of them can show. */
    return !evidence->has_repeat || (number != evidence->last && !evidence->has_fall) ||
           (!evidence->has_non_date && !chd_is_compact_date(number));
}

static void take_evidence(chd_evidence *evidence, double number) {
    if (isnan(number)) { /* a column with a missing value is no numbering, and does not rise */
        evidence->has_repeat = evidence->has_fall = true;
    } else {
        bool has_last = evidence->numbers++ > 0, was_known = is_known(evidence, number);
        evidence->has_fraction |= number != floor(number);
        evidence->has_negative |= number < 0;
        evidence->has_fall |= has_last && number < evidence->last;
        evidence->has_repeat |= was_known || (has_last && number == evidence->last);
        evidence->has_non_date |= !chd_is_compact_date(number);
        if (!was_known && evidence->distinct < CHD_DISTINCT_HELD) {
            evidence->values[evidence->distinct++] = number;
        }
        evidence->is_enough =
            evidence->numbers >= MIN_HELD &&
            (evidence->is_unused || (evidence->has_fraction && evidence->distinct > 1));
    }
    evidence->last = number;
    evidence->is_last_omitted = false;
}

chd_evidence chd_evidence_of(const chd_cells *cells, bool is_unused) {
    chd_evidence evidence = {.is_unused = is_unused};
    for (size_t i = 0; i < cells->rows && !evidence.is_enough; i++) {
        take_evidence(&evidence, chd_cell_number(cells, i));
    }
    return evidence;
}

static chd_status hold(chd_cells *cells, double number) {

    return isnan(number)   ? chd_cells_add_missing(cells)
           : cells->values ? chd_cells_add_number(cells, number)
                           : chd_cells_add_text(cells, chd_numeral_of(number).text, number);
}

/* Whole numbers of a wide range, such as prices in cents, seldom repeat one of the first few. So
 * each time their number doubles they are all compared. */
static chd_status look_for_repeat(chd_evidence *evidence, const chd_cells *cells) {
    size_t count = cells->rows;
    if (evidence->has_repeat || !evidence->has_fall || !cells->values || count > MAX_SORTED ||
        (count & (count - 1)) != 0) {
        return CHD_OK;
    }
    double *sorted = malloc(count * sizeof *sorted);
    if (!sorted) {
        return CHD_ERROR_MEMORY;
    }
    qsort(memcpy(sorted, cells->values, count * sizeof *sorted), count, sizeof *sorted,
          chd_compare_numbers);
    for (size_t i = 1; i < count; i++) {
        evidence->has_repeat |= sorted[i] == sorted[i - 1];
    }
    free(sorted);
    return CHD_OK;
}

chd_status chd_examine_number(chd_evidence *evidence, chd_cells *cells, double number) {
    if (isnan(number) && cells->missing_cells > 0) {
        cells->omitted.missing_cells++;
        evidence->last = number;
        evidence->is_last_omitted = true;
        return CHD_OK;
    }
    if (!isnan(number) && !is_telling(evidence, number)) {
        chd_omit(evidence, cells, number);
        return CHD_OK;
    }
    take_evidence(evidence, number);
    chd_status status = hold(cells, number);
    return status ? status : look_for_repeat(evidence, cells);
}

chd_status chd_hold_last_cell(chd_evidence *evidence, chd_cells *cells) {
    if (!evidence->is_last_omitted) {
        return CHD_OK;
    }
    if (isnan(evidence->last)) {
        cells->omitted.missing_cells--;
    } else {
        cells->omitted.numbers--;
        cells->omitted.zeros -= evidence->last == 0;
        cells->omitted.sum -= evidence->last;
    }
    evidence->is_last_omitted = false;
    return hold(cells, evidence->last);
}
