/* Tables that read well but whose rows are not observations. */
#include "engine/read/characters.h"
#include "engine/read/prepare.h"

static bool holds_numbers(const chd_preparation *work, int j) {
    const chd_cells *cells = &work->table->columns[j];
    return !cells->first_text && !cells->is_declared_labels && cells->gaps < cells->rows;
}

/* Whether the last columns, as many as there are rows, are symmetric or a triangle, about a
 * positive diagonal. A column before them may hold the names of the rows. */
static bool is_matrix(const chd_preparation *work) {
    const chd_table *table = work->table;
    size_t size = table->rows, first = (size_t)table->count - size;
    if (size < 2 || size > (size_t)table->count || first > 1 || work->weights >= 0) {
        return false;
    }
    const chd_cells *columns = table->columns + first;
    for (size_t j = 0; j < size; j++) {
        if (!holds_numbers(work, (int)(first + j)) || work->roles[first + j] == CHD_ROLE_DISCRETE ||
            !(chd_cell_number(&columns[j], j) > 0)) {
            return false;
        }
        for (size_t i = 0; i < j; i++) {
            double above = chd_cell_number(&columns[j], i), below = chd_cell_number(&columns[i], j);
            if (fabs(above - below) > 1e-6 * fabs(above)) {
                return false;
            }
        }
    }
    return true;
}

/* Or if `is_mean` in its mean, which is usually shown rounded. */
static bool ends_in_its_sum(const chd_cells *cells, bool is_mean) {
    double sum = cells->omitted.sum, last = chd_cell_number(cells, cells->rows - 1);
    size_t filled = cells->omitted.numbers, terms = filled - cells->omitted.zeros;
    for (size_t i = 0; i + 1 < cells->rows; i++) {
        double value = chd_cell_number(cells, i);
        sum += isnan(value) ? 0 : value;
        terms += fabs(value) > 0;
        filled += !isnan(value);
    }
    return terms >= 3 && last != 0 &&
           (is_mean ? fabs(last - sum / (double)filled) <= 1e-2 * fabs(last)
                    : fabs(last - sum) <= 1e-4 * fabs(last));
}

static bool ends_in_total(const chd_cells *cells) {
    static const char *const words[] = {"total", "totals", "total:", "grand total",
                                        "sum",   "all",    "mean",   "average"};
    int code = cells->codes ? cells->codes[cells->rows - 1] : CHD_CODE_GAP;
    for (size_t i = 0; code < cells->labels.count && i < sizeof words / sizeof *words; i++) {
        if (chd_compare_loosely(cells->labels.words[code], words[i]) == 0) {
            return true;
        }
    }
    return false;
}

static chd_status check_for_totals(const chd_preparation *work) {
    const chd_table *table = work->table;
    int sums = 0, means = 0, others = 0, label = -1;
    for (int j = 0; j < table->count; j++) {
        if (!holds_numbers(work, j)) {
            label = ends_in_total(&table->columns[j]) ? j : label;
        } else if (others <= sums + 3 || j == work->weights) {
            means += ends_in_its_sum(&table->columns[j], true);
            *(ends_in_its_sum(&table->columns[j], false) ? &sums : &others) += 1;
        }
    }
    if (label >= 0 && sums + means > 0) {
        return CHD_FAIL(
            work->context, CHD_ERROR_DATA,
            "%s: the last row holds totals or means, which are no observation; delete it",
            chd_table_place(table, label, table->rows - 1).text);
    }
    if (sums >= 2 && sums > others) {
        chd_warn(work->context,
                 "The last row is the sum of the others. It was kept; if it is a row "
                 "of totals, delete it.");
    }
    return CHD_OK;
}

static bool looks_like_counts(const chd_preparation *work, int j) {
    static const char *const names[] = {"freq", "frequency", "count", "counts"};
    bool is_like = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        is_like |= chd_compare_loosely(chd_table_name(work->table, j), names[i]) == 0;
    }
    for (size_t i = 0; is_like && i < work->table->columns[j].rows; i++) {
        double value = chd_cell_number(&work->table->columns[j], i);
        is_like = value >= 0 && value == floor(value);
    }
    return is_like;
}

static void check_for_counts(const chd_preparation *work) {
    for (int j = 0; j < work->table->count && work->weights < 0; j++) {
        if (chd_is_variable(work->roles[j]) && work->roles[j] != CHD_ROLE_GAUSSIAN &&
            looks_like_counts(work, j)) {
            const char *name = chd_table_name(work->table, j);
            chd_warn(work->context,
                     "Read '%s' as a variable. If the file is a contingency table, give --counts "
                     "%s; if not, confirm it with --type %s=gaussian.",
                     name, name, name);
        }
    }
}

chd_status chd_check_rows_are_observations(const chd_preparation *work) {
    if (is_matrix(work)) {
        return CHD_FAIL(work->context, CHD_ERROR_DATA,
                        "%s is square and symmetric, like a covariance or correlation matrix; give "
                        "its number of observations with --matrix N",
                        work->table->source);
    }
    check_for_counts(work);
    return check_for_totals(work);
}
