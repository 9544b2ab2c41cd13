/* Signs that a file's rows are not the series that --lags takes them for: prices often come newest
 * first, a panel starts again with each unit, and a month without data has no row. */
#include "data/read/guess.h"
#include "data/read/timeline.h"

enum {
    STEPS_A_DATE = 256
};

chd_status chd_check_dates(chd_reporter *reporter, const chd_table *table, const chd_cells *cells,
                           chd_text *fault, size_t *faulty_row) {
    chd_timeline timeline = {0};
    chd_status status = CHD_OK;
    for (size_t row = 0; row < cells->rows && !status; row++) {
        status = chd_poll_preparation(reporter, row, STEPS_A_DATE);
        if (chd_table_breaks_at(table, row)) {
            chd_timeline_break(&timeline);
        }
        bool is_label = !cells->values && cells->codes[row] < cells->labels.count;
        chd_timeline_add(&timeline, is_label ? cells->labels.words[cells->codes[row]] : NULL,
                         chd_cell_number(cells, row), row + 1);
    }
    *faulty_row = status ? 0 : chd_timeline_fault(&timeline, fault);
    if (*faulty_row && chd_timeline_falls(&timeline)) {
        return CHD_FAIL(
            reporter, CHD_ERROR_DATA,
            "%s, %s %zu: %s If the dates are not the rows' time, leave them out with --exclude",
            table->source, table->line_runs ? "line" : "row",
            table->line_runs ? chd_table_line(table, *faulty_row - 1) : *faulty_row, fault->bytes);
    }
    return status;
}

chd_status chd_check_time_order(const chd_preparation *work) {
    const chd_table *table = work->table;
    chd_text *fault = CHD_SHORT_TEXT;
    chd_status status = CHD_OK;
    size_t row = 0;
    for (int j = 0; j < table->count && !status && !row; j++) {
        if (work->roles[j] == CHD_ROLE_DATE) {
            status = chd_check_dates(work->reporter, table, &table->columns[j], fault, &row);
        }
        if (row && !status) {
            chd_warn(work->reporter,
                     "%s: %s If this column is not the rows' time, leave it out with --exclude.",
                     CHD_CELL_PLACE(table, j, row - 1), fault->bytes);
        }
    }
    return status;
}
