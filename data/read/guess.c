/* The type of each column, guessed from its content and never by its name. */
#include "data/read/guess.h"

#include <stdlib.h>

#include "base/characters.h"

#include "data/read/patterns.h"

enum {
    FEW_VALUES = 10,
    MIN_IDENTIFIERS = 5,
    MIN_ROW_NUMBERS = 8,
    /* By the birthday problem, 40 measurements within a range of 80 all differ less than once in
     * 100,000 times. */
    MIN_SCATTERED_NUMBERS = 40,
    MIN_RISING_NUMBERS = 20,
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

static bool counts_by_one(const chd_cells *cells) {
    if (cells->rows < MIN_ROW_NUMBERS) {
        return false;
    }
    double first = chd_cell_number(cells, 0), step = chd_cell_number(cells, 1) - first;
    bool counts = first == floor(first) && fabs(step) == 1;
    for (size_t i = 2; i < cells->rows && counts; i++) {
        counts = chd_cell_number(cells, i) == first + step * (double)i;
    }
    return counts;
}

/* Whole numbers that all differ, though they fill half of their range. */
static chd_status is_numbering(const chd_cells *cells, bool *answer) {
    size_t rows = cells->rows;
    *answer = cells->values && rows >= MIN_SCATTERED_NUMBERS;
    double min = INFINITY, max = -INFINITY;
    for (size_t i = 0; i < rows && *answer; i++) {
        double value = cells->values[i];
        min = value < min ? value : min;
        max = value > max ? value : max;
        *answer = value == floor(value) && max - min < 2 * (double)rows;
    }
    bool *is_taken = *answer ? calloc(2 * rows, sizeof *is_taken) : NULL;
    if (*answer && !is_taken) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < rows && *answer; i++) {
        size_t place = (size_t)(cells->values[i] - min);
        *answer = !is_taken[place];
        is_taken[place] = true;
    }
    free(is_taken);
    return CHD_OK;
}

/* One such column is an identifier in any order; several are ranks. One that the user gave a part
 * in a regression, such as a year, is a number. */
static chd_status find_row_numbers(chd_preparation *work) {
    int numberings = 0, last = -1;
    for (int j = 0; j < work->table->count; j++) {
        const chd_cells *cells = &work->table->columns[j];
        if (work->roles[j] != CHD_ROLE_UNTYPED || cells->first_text || work->is_covariate[j] ||
            work->is_response[j]) {
            continue;
        }
        bool is_one = false;
        if (counts_by_one(cells)) {
            work->roles[j] = CHD_ROLE_IDENTIFIER;
        } else if (is_numbering(cells, &is_one) != CHD_OK) {
            return CHD_ERROR_MEMORY;
        }
        numberings += is_one;
        last = is_one ? j : last;
    }
    if (numberings == 1) {
        work->roles[last] = CHD_ROLE_IDENTIFIER;
    }
    return CHD_OK;
}

static bool holds_compact_dates(const chd_cells *cells) {
    for (size_t i = 0; i < cells->rows; i++) {
        if (!chd_cell_is_missing(cells, i) && !chd_is_compact_date(chd_cell_number(cells, i))) {
            return false;
        }
    }
    return true;
}

/* Whole numbers in order that either never repeat, or could be dates between about 1990 and 2040:
 * days from 1900 as spreadsheets count them, or seconds or milliseconds from 1970. Sorted
 * measurements can look the same, so the column stays. */
static bool may_be_serial_numbers(const chd_cells *cells) {
    static const double spans[][2] = {{32874, 51136}, {6.3e8, 2.2e9}, {6.3e11, 2.2e12}};
    double first = chd_cell_number(cells, 0), last = first;
    bool all_differ = cells->rows >= MIN_RISING_NUMBERS;
    for (size_t i = 0; i < cells->rows && !isnan(last); i++) {
        double value = chd_cell_number(cells, i);
        all_differ = all_differ && (i == 0 || value > last);
        last = value >= last && value == floor(value) ? value : NAN;
    }
    bool is_within = false;
    for (size_t k = 0; k < sizeof spans / sizeof *spans; k++) {
        is_within = is_within || (first >= spans[k][0] && last <= spans[k][1]);
    }
    return (is_within || all_differ) && last > first;
}

chd_status chd_guess_types(chd_preparation *work) {
    bool is_counts = work->data->layout == CHD_LAYOUT_COUNTS;
    chd_text *noted = CHD_SHORT_TEXT, *serial = CHD_SHORT_TEXT;
    chd_status status = find_row_numbers(work);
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
            if (may_be_serial_numbers(cells) && !work->is_covariate[j]) {
                chd_text_add_quoted_item(serial, chd_table_name(work->table, j));
            }
        }
        status = check_holds_no_text(work, j);
        status = status ? status : chd_poll_preparation(work->reporter, j, 4 * work->table->rows);
    }
    if (!status && serial->items > 0) {
        chd_warn(work->reporter,
                 "The rising numbers in %s may be dates or identifiers. They were kept; use "
                 "--exclude to leave them out, or --type to confirm them.",
                 chd_text_end_items(serial));
    }
    if (!status && noted->items > 0) {
        chd_note(work->reporter,
                 "Read the numbers in %s as categories of the contingency table. For a "
                 "measurement, use --type COLUMN=gaussian.",
                 chd_text_end_items(noted));
    }
    return status;
}
