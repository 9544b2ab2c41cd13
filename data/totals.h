/* Signs that a table's rows are not each one observation: a last row of totals, a column of counts.
 * They need no stored rows, so `predict` heeds them as `learn` does. */
#ifndef CHD_DATA_TOTALS_H
#define CHD_DATA_TOTALS_H

#include <math.h>

#include "base/reporter.h"

/* A column's last cell, and what came before it. */
typedef struct chd_column_sum {
    double last; /* NaN for a missing value, and before any cell */
    double sum;
    size_t numbers, zeros;
} chd_column_sum;

static inline void chd_add_cell(chd_column_sum *column, double number) {
    if (!isnan(column->last)) {
        column->sum += column->last;
        column->numbers++;
        column->zeros += column->last == 0;
    }
    column->last = number;
}

/* How many columns end in their sum, and do not; and how many end in their mean. */
typedef struct chd_last_row {
    int sums, others, means;
} chd_last_row;

void chd_add_last_cell(chd_last_row *row, const chd_column_sum *column);

static inline bool chd_is_row_of_totals(chd_last_row row) {
    return row.sums >= 2 && row.sums > row.others;
}

/* Refuses a row of totals or means that says so, and warns of one that does not. `label_place` is
 * where it has a label such as "Total", or NULL. */
chd_status chd_check_last_row(chd_reporter *reporter, chd_last_row row, const char *label_place);

bool chd_is_label_of_totals(const char *label);
bool chd_is_name_of_counts(const char *name);

#endif
