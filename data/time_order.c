/* Signs that a table's rows are not the series that --lags takes them for: prices often come newest
 * first, a panel starts again with each unit, and a month without data has no row. */
#include "data/prepare.h"
#include "data/timeline.h"
#include "engine/options.h"

enum {
    MIN_COUNTDOWN = 8
};

size_t chd_fault_in_dates(const chd_table *table, const chd_cells *cells, chd_snippet *fault) {
    chd_timeline timeline = {0};
    for (size_t row = 0; row < cells->rows; row++) {
        if (chd_table_breaks_at(table, row)) {
            chd_timeline_break(&timeline);
        }
        bool is_label = !cells->values && cells->codes[row] < cells->labels.count;
        chd_timeline_add(&timeline, is_label ? cells->labels.words[cells->codes[row]] : NULL,
                         chd_cell_number(cells, row), row + 1);
    }
    return chd_timeline_fault(&timeline, fault);
}

static bool counts_down(const chd_cells *cells) {
    bool falls = cells->rows >= MIN_COUNTDOWN;
    for (size_t row = 1; row < cells->rows && falls; row++) {
        double value = chd_cell_number(cells, row);
        falls = value == floor(value) && value < chd_cell_number(cells, row - 1);
    }
    return falls;
}

void chd_check_time_order(const chd_preparation *work) {
    if (!chd_option_given(work->context, "lags")) {
        return;
    }
    const chd_table *table = work->table;
    int countdown = -1;
    bool has_dates = false;
    for (int j = 0; j < table->count; j++) {
        chd_snippet fault;
        bool is_date = work->roles[j] == CHD_ROLE_DATE;
        size_t row = is_date ? chd_fault_in_dates(table, &table->columns[j], &fault) : 0;
        if (row) {
            chd_warn(&work->context->reporter,
                     "%s: %s If this column is not the rows' time, --exclude it.",
                     chd_table_place(table, j, row - 1).text, fault.text);
            return;
        }
        has_dates = has_dates || is_date;
        if (countdown < 0 && work->roles[j] != CHD_ROLE_EXCLUDED &&
            counts_down(&table->columns[j])) {
            countdown = j;
        }
    }
    if (countdown >= 0 && !has_dates) {
        chd_warn(&work->context->reporter,
                 "Column %s counts down, but lags take the rows oldest first. If it is their time, "
                 "sort them.",
                 chd_quote(chd_table_name(table, countdown)).text);
    }
}
