/* The type of each column, guessed from its content and never by its name. */
#include "data/read/guess.h"

#include <stdlib.h>

#include "base/characters.h"

#include "data/read/patterns.h"

enum {
    FEW_VALUES = 10,
    MIN_IDENTIFIERS = 5,
    LABELS_EXAMINED = 100
};

chd_status chd_fail_for_text(chd_reporter *reporter, const char *place, const char *text,
                             bool may_be_heading, bool is_variable) {
    const char *bare = text + (*text == '-' || *text == '+');
    bool is_infinite =
        chd_compare_loosely(bare, "inf") == 0 || chd_compare_loosely(bare, "infinity") == 0;
    const char *cure = CHD_SPELL(
        reporter, chd_could_be_number(text)
                      ? "say which mark is decimal with --decimal point or --decimal comma"
                  : chd_unit_of_amount(text)
                      ? "write it as a plain number, without units, symbols or brackets"
                  : is_infinite ? "values must be finite: use --na to take it as missing"
                  : may_be_heading
                      ? "correct it, use --header-rows 2 if the line holds units or more names"
                      : "correct it, use --na if it stands for a missing value");
    return CHD_FAIL(
        reporter, CHD_ERROR_DATA, "%s: cannot read %s as a number; %s%s", place, CHD_QUOTE(text),
        cure,
        is_variable
            ? CHD_SPELL(reporter, ", or give the column --type COLUMN=discrete or --exclude")
            : "");
}

static chd_status check_holds_no_text(const chd_preparation *work, int j) {
    const chd_cells *cells = &work->table->columns[j];
    if (!cells->first_text || (work->roles[j] != CHD_ROLE_GAUSSIAN && j != work->weights)) {
        return CHD_OK;
    }
    return chd_fail_for_text(
        work->reporter, CHD_CELL_PLACE(work->table, j, cells->first_text_row), cells->first_text,
        cells->first_text_row == 0 && cells->number_labels > 0, j != work->weights);
}

static bool is_mostly_numbers(const chd_cells *cells) {
    if (cells->number_labels > FEW_VALUES && 2 * cells->number_labels > cells->labels.count) {
        return true;
    }
    size_t numbers = 0;
    for (size_t i = 0; cells->number_labels > 0 && i < cells->rows; i++) {
        numbers += !isnan(chd_cell_number(cells, i));
    }
    return 2 * numbers > cells->rows - cells->missing_cells;
}

chd_role chd_role_of_labels(const chd_cells *cells, bool is_counts) {
    const char *first_unit = cells->first_text ? chd_unit_of_amount(cells->first_text) : NULL;
    int count = cells->labels.count, examined = count < LABELS_EXAMINED ? count : LABELS_EXAMINED;
    int dates = 0, amounts = 0, numbers = 0;
    for (int k = 0; k < examined; k++) {
        const char *label = cells->labels.words[k], *unit = chd_unit_of_amount(label);
        dates += chd_looks_like_date(label);
        numbers += chd_could_be_number(label);
        amounts += unit && first_unit && (!*unit || strcmp(unit, first_unit) == 0);
    }
    size_t filled = cells->rows - cells->missing_cells;
    bool all_differ =
        cells->has_overflowed || (filled >= MIN_IDENTIFIERS && 10 * (size_t)count >= 9 * filled);

    if (10 * dates >= 8 * examined && !is_counts) {
        return CHD_ROLE_DATE;
    }
    bool are_amounts = 10 * amounts >= 9 * examined && (count > FEW_VALUES || all_differ);
    if (!is_counts && (are_amounts || numbers == examined || is_mostly_numbers(cells))) {
        return CHD_ROLE_GAUSSIAN;
    }
    return all_differ ? CHD_ROLE_IDENTIFIER : CHD_ROLE_DISCRETE;
}

static bool holds_compact_dates(const chd_cells *cells) {
    for (size_t i = 0; i < cells->rows; i++) {
        if (!chd_cell_is_missing(cells, i) && !chd_is_compact_date(chd_cell_number(cells, i))) {
            return false;
        }
    }
    return true;
}

chd_status chd_guess_types(chd_preparation *work) {
    bool is_counts = work->data->layout == CHD_LAYOUT_COUNTS;
    chd_text *noted = CHD_SHORT_TEXT;
    chd_status status = CHD_OK;
    for (int j = 0; j < work->table->count && !status; j++) {
        const chd_cells *cells = &work->table->columns[j];
        chd_role *role = &work->roles[j];
        if (chd_is_variable(*role) && cells->missing_cells == cells->rows) {
            *role = CHD_ROLE_EMPTY;
        } else if (*role == CHD_ROLE_UNTYPED && cells->first_text) {
            *role = chd_role_of_labels(cells, is_counts);
        } else if (*role == CHD_ROLE_UNTYPED && !is_counts && holds_compact_dates(cells)) {
            *role = CHD_ROLE_DATE;
        } else if (*role == CHD_ROLE_UNTYPED) {
            *role = is_counts ? CHD_ROLE_DISCRETE : CHD_ROLE_GAUSSIAN;
            if (is_counts) {
                chd_text_add_quoted_item(noted, chd_table_name(work->table, j));
            }
        }
        status = check_holds_no_text(work, j);
        status = status ? status : chd_poll_preparation(work->reporter, j, 4 * work->table->rows);
    }
    if (!status && noted->items > 0) {
        chd_note(work->reporter,
                 "Read the numbers in %s as categories of the contingency table. For a "
                 "measurement, use --type COLUMN=gaussian.",
                 chd_text_end_items(noted));
    }
    return status;
}

chd_status chd_guess_dates(chd_preparation *work) {
    for (int j = 0; j < work->table->count && work->data->layout != CHD_LAYOUT_COUNTS; j++) {
        const chd_cells *cells = &work->table->columns[j];
        if (work->roles[j] == CHD_ROLE_UNTYPED && !cells->is_factor &&
            cells->missing_cells < cells->rows &&
            (cells->is_declared_labels ? chd_role_of_labels(cells, false) == CHD_ROLE_DATE
                                       : holds_compact_dates(cells))) {
            work->roles[j] = CHD_ROLE_DATE;
        }
    }
    return work->settings->has_lags ? chd_check_time_order(work) : CHD_OK;
}
