/* Columns that only number or name the rows. A dose or a year may count up just as a row number
 * does, so what tells them apart is whether other columns depend on it. */
#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "base/moments.h"
#include "base/shell_word.h"
#include "data/checks.h"

enum {
    MIN_NAMES = 5,
    SOME_LABELS = 12,
    MANY_LABELS = 50,
    MIN_ROW_NUMBERS = 8,
    MIN_RISING_NUMBERS = 20,
    /* By the birthday problem, 40 measurements within a range of 80 all differ less than once in
     * 100,000 times. */
    MIN_SCATTERED_NUMBERS = 40,
    ROWS_A_REPEAT = 50, /* someone is entered twice now and then */
    MAX_DESIGN_POINTS = 30,
    ROWS_COMPARED = 255 /* which a streamed table also holds whole */
};

static const double significance = 1e-3;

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

/* Whole numbers that rise from each row to the next, with hardly an exception. */
static bool rises(const chd_cells *cells) {
    size_t exceptions = 0, allowed = cells->omitted.numbers ? 0 : cells->rows / ROWS_A_REPEAT;
    bool may_rise = cells->rows >= MIN_RISING_NUMBERS;
    for (size_t i = 1; i < cells->rows && may_rise; i++) {
        double value = chd_cell_number(cells, i);
        exceptions += !(value > chd_cell_number(cells, i - 1));
        may_rise = value == floor(value) && exceptions <= allowed;
    }
    return may_rise;
}

/* Whole numbers that nearly all differ, though they fill half of their range. */
static chd_status is_numbering(const chd_cells *cells, bool *answer) {
    size_t rows = cells->rows, repeats = 0;
    size_t allowed = cells->omitted.numbers ? 0 : rows / ROWS_A_REPEAT;
    *answer = rows >= MIN_SCATTERED_NUMBERS;
    double min = INFINITY, max = -INFINITY;
    for (size_t i = 0; i < rows && *answer; i++) {
        double value = chd_cell_number(cells, i);
        min = value < min ? value : min;
        max = value > max ? value : max;
        *answer = value == floor(value) && max - min < 2 * (double)rows;
    }
    bool *is_taken = *answer ? calloc(2 * rows, sizeof *is_taken) : NULL;
    if (*answer && !is_taken) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < rows && *answer; i++) {
        size_t place = (size_t)(chd_cell_number(cells, i) - min);
        repeats += is_taken[place];
        is_taken[place] = true;
        *answer = repeats <= allowed;
    }
    free(is_taken);
    return CHD_OK;
}

/* Of the correlation over the first rows, by Fisher's z. */
static double p_value(const chd_cells *a, const chd_cells *b, size_t rows) {
    chd_pair_moments sums = {0};
    for (size_t i = 0; i < rows && i < a->rows && i < b->rows; i++) {
        double x = chd_cell_number(a, i), y = chd_cell_number(b, i);
        if (!isnan(x + y)) {
            chd_add_observed_pair(&sums, x, y);
        }
    }
    double xx = sums.xx, yy = sums.yy;
    double z = atanh(fmin(fabs(sums.xy) / sqrt(xx) / sqrt(yy), 1 - 1e-12)) * sqrt(sums.n - 3);
    return xx > 0 && yy > 0 && isfinite(xx + yy + z) ? 2 * gsl_cdf_ugaussian_Q(z) : 1;
}

/* A column that follows column j, or −1. In a regression only a response counts. Two numberings
 * follow each other, which says nothing. */
static int find_follower(const chd_preparation *work, int j) {
    const chd_table *table = work->table;
    size_t rows = table->columns[j].omitted.numbers ? ROWS_COMPARED : table->rows;
    double limit = significance / (work->settings->response ? 1 : table->count);
    for (int k = 0; k < table->count; k++) {
        const chd_cells *other = &table->columns[k];
        if (k != j &&
            (work->settings->response ? work->is_response[k] : chd_is_variable(work->roles[k])) &&
            !other->is_declared_labels && !counts_by_one(other) &&
            p_value(&table->columns[j], other, rows) < limit) {
            return k;
        }
    }
    return -1;
}

/* Long files are often sorted and then numbered, so there a follower is no sign of a measurement.
 */
static chd_status resolve_numbering(chd_preparation *work, int j) {
    const chd_table *table = work->table;
    const chd_cells *cells = &table->columns[j];
    bool may_be_design = cells->rows <= MAX_DESIGN_POINTS || work->settings->response;
    int follower = may_be_design ? find_follower(work, j) : -1;
    if (follower < 0) {
        work->roles[j] = CHD_ROLE_IDENTIFIER;
        return CHD_OK;
    }
    if (fmin(chd_cell_number(cells, 0), chd_cell_number(cells, cells->rows - 1)) > 1) {
        return CHD_OK;
    }
    const char *name = chd_table_name(table, j);
    return CHD_FAIL(
        work->reporter, CHD_ERROR_DATA,
        "%s: column %s counts like a row number, yet %s follows it. If it is a measurement, such "
        "as a dose or a time, give --type %s; if it is an identifier, give --exclude %s",
        table->source, CHD_QUOTE(name), CHD_QUOTE(chd_table_name(table, follower)),
        CHD_SHELL_WORD("%s=gaussian", name), CHD_SHELL_WORD("%s", name));
}

static bool names_rows(const chd_cells *cells) {
    size_t filled = cells->rows - cells->missing_cells;
    return !cells->is_factor && filled >= MIN_NAMES &&
           10 * (size_t)cells->labels.count >= 9 * filled;
}

/* One scattered numbering is an identifier; several are ranks. A column that the user gave a part
 * in a regression, such as a year, is a number. */
chd_status chd_find_identifiers(chd_preparation *work) {
    int numberings = 0, last = -1;
    chd_status status = CHD_OK;
    for (int j = 0; j < work->table->count && !status; j++) {
        const chd_cells *cells = &work->table->columns[j];
        if (!chd_is_variable(work->roles[j]) || work->stated[j] || work->is_covariate[j] ||
            work->is_response[j] ||
            (!cells->is_declared_labels && (cells->first_text || work->table->is_declared))) {
            continue;
        }
        bool is_scattered = false;
        if (cells->is_declared_labels) {
            work->roles[j] = names_rows(cells) ? CHD_ROLE_IDENTIFIER : work->roles[j];
        } else if (counts_by_one(cells)) {
            status = resolve_numbering(work, j);
        } else if (!(status = is_numbering(cells, &is_scattered)) && !is_scattered &&
                   work->table->count > 1 && rises(cells) && find_follower(work, j) < 0) {
            work->roles[j] = CHD_ROLE_IDENTIFIER;
        }
        numberings += is_scattered;
        last = is_scattered ? j : last;
        status = status ? status : chd_poll_preparation(work->reporter, j, work->table->rows);
    }
    if (numberings == 1) {
        work->roles[last] = CHD_ROLE_IDENTIFIER;
    }
    return status;
}

/* With so few rows to a label there is nothing to learn of it, and a saved model would list them
 * all, names and addresses alike. */
void chd_leave_out_fine_labels(chd_preparation *work) {
    const chd_data *data = work->data;
    chd_text *names = CHD_SHORT_TEXT;
    double n = data->layout == CHD_LAYOUT_COUNTS ? data->n : (double)data->rows;
    for (int v = 0; v < data->count && names->items + 1 < (size_t)data->count; v++) {
        int levels = data->columns[v].levels;
        if (chd_may_leave_out(&work->profiles[v]) && ((levels > MANY_LABELS && 10.0 * levels > n) ||
                                                      (levels > SOME_LABELS && 4.0 * levels > n))) {
            work->profiles[v].verdict = CHD_ROLE_IDENTIFIER;
            chd_text_add_quoted_item(names, data->columns[v].name);
        }
    }
    if (names->items > 0) {
        chd_note(work->reporter,
                 "Left out %s: few rows per label, as with identifiers; to keep one, use --type "
                 "COLUMN=discrete.",
                 chd_text_end_items(names));
        chd_leave_out_variables(work);
    }
}
