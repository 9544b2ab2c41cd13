/* Tables that read well but whose rows are not observations. */
#include "data/prepare.h"
#include "data/totals.h"

static bool holds_numbers(const chd_preparation *work, int j) {
    const chd_cells *cells = &work->table->columns[j];
    return !cells->first_text && !cells->is_declared_labels && cells->missing_cells < cells->rows;
}

/* Whether the last columns, as many as there are rows, are symmetric or a triangle, about a
 * positive diagonal. The other triangle may be empty or, in all but the smallest, zeros. A column
 * before them may hold the names of the rows. */
static bool is_matrix(const chd_preparation *work) {
    const chd_table *table = work->table;
    size_t size = table->rows, first = (size_t)table->count - size;
    if (size < 2 || size > (size_t)table->count || first > 1 || work->weights >= 0) {
        return false;
    }
    const chd_cells *columns = table->columns + first;
    bool is_symmetric = true, is_lower = size > 2, is_upper = size > 2;
    for (size_t j = 0; j < size; j++) {
        if (!holds_numbers(work, (int)(first + j)) || work->roles[first + j] == CHD_ROLE_DISCRETE ||
            !(chd_cell_number(&columns[j], j) > 0)) {
            return false;
        }
        for (size_t i = 0; i < j; i++) {
            double above = chd_cell_number(&columns[j], i), below = chd_cell_number(&columns[i], j);
            is_symmetric &= !(fabs(above - below) > 1e-6 * fabs(above));
            is_lower &= above == 0;
            is_upper &= below == 0;
        }
        if (!is_symmetric && !is_lower && !is_upper) {
            return false;
        }
    }
    return true;
}

/* It need not be symmetric, since a graph may be directed. */
static bool is_adjacency(const chd_preparation *work) {
    const chd_table *table = work->table;
    size_t size = table->rows, first = (size_t)table->count - size;
    bool is_hollow = size >= 3 && size <= (size_t)table->count && first <= 1 && work->weights < 0;
    for (size_t j = 0; j < size && is_hollow; j++) {
        const chd_cells *cells = &table->columns[first + j];
        is_hollow = !work->stated[first + j] && !cells->first_text && !cells->is_declared_labels &&
                    (chd_cell_is_missing(cells, j) || chd_cell_number(cells, j) == 0);
    }
    return is_hollow;
}

static chd_column_sum sum_of(const chd_cells *cells) {
    chd_column_sum column = {NAN, cells->omitted.sum, cells->omitted.numbers, cells->omitted.zeros};
    for (size_t i = 0; i < cells->rows; i++) {
        chd_add_cell(&column, chd_cell_number(cells, i));
    }
    return column;
}

static bool ends_in_total(const chd_cells *cells) {
    int code = cells->codes ? cells->codes[cells->rows - 1] : CHD_MISSING_CODE;
    return code < cells->labels.count && chd_is_label_of_totals(cells->labels.words[code]);
}

static chd_status check_for_totals(const chd_preparation *work) {
    const chd_table *table = work->table;
    chd_last_row row = {0};
    int label = -1;
    for (int j = 0; j < table->count; j++) {
        if (!holds_numbers(work, j)) {
            label = ends_in_total(&table->columns[j]) ? j : label;
        } else if (row.others <= row.sums + 3 || j == work->weights) {
            chd_column_sum column = sum_of(&table->columns[j]);
            chd_add_last_cell(&row, &column);
        }
    }
    if (label < 0 && chd_is_row_of_totals(row) && !work->settings->type) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s: the last row is the sum of the others. If it holds totals, remove it; "
                        "if it is an observation, state the columns' --type",
                        CHD_CELL_PLACE(table, table->count - 1, table->rows - 1));
    }
    return chd_check_last_row(work->reporter, row,
                              label < 0 ? NULL : CHD_CELL_PLACE(table, label, table->rows - 1));
}

chd_status chd_check_rows_are_observations(const chd_preparation *work) {
    if (is_matrix(work)) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s is square and symmetric or triangular, like a covariance or "
                        "correlation matrix; give "
                        "its number of observations with --matrix N",
                        work->table->source);
    }
    if (is_adjacency(work)) {
        return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                        "%s is square with zeros on its diagonal, like a matrix of adjacencies or "
                        "distances, and holds no observations. To score a graph, give its edges to "
                        "--graph beside the data; if these are rows of data, state their --type",
                        work->table->source);
    }
    return check_for_totals(work);
}
