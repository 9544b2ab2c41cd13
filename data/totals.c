#include "data/totals.h"

#include "base/characters.h"

/* A mean is usually shown rounded. */
void chd_add_last_cell(chd_last_row *row, const chd_column_sum *column) {
    double last = column->last, mean = column->sum / (double)column->numbers;
    bool can_tell = column->numbers - column->zeros >= 3 && last != 0;
    bool is_sum = can_tell && fabs(last - column->sum) <= 1e-4 * fabs(last);
    row->sums += is_sum;
    row->others += !is_sum;
    row->means += can_tell && fabs(last - mean) <= 1e-2 * fabs(last);
}

chd_status chd_check_last_row(chd_reporter *reporter, chd_last_row row, const char *label_place) {
    if (label_place && row.sums + row.means > 0) {
        return CHD_FAIL(
            reporter, CHD_ERROR_DATA,
            "%s: the last row holds totals or means, and is not an observation; remove it",
            label_place);
    }
    if (chd_is_row_of_totals(row)) {
        chd_warn(reporter, "The last row is the sum of the others. It was kept; if it is a row of "
                           "totals, remove it.");
    }
    return CHD_OK;
}

static bool is_among(const char *text, const char *const *words) {
    while (*words && chd_compare_loosely(text, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

bool chd_is_label_of_totals(const char *label) {
    static const char *const words[] = {"total", "totals", "total:",  "grand total", "sum",
                                        "all",   "mean",   "average", NULL};
    return is_among(label, words);
}

bool chd_is_name_of_counts(const char *name) {
    static const char *const names[] = {"freq", "frequency", "count", "counts", NULL};
    return is_among(name, names);
}
