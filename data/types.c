/* Each column's cells, in the form that its type needs. */
#include "data/checks.h"
#include "data/limits.h"

static chd_status to_numbers(chd_preparation *work, int j) {
    chd_cells *cells = &work->table->columns[j];
    for (size_t i = 0; cells->number_labels < cells->labels.count && i < cells->rows; i++) {
        if (cells->codes[i] < cells->labels.count && isnan(chd_cell_number(cells, i))) {
            return CHD_FAIL(work->reporter, CHD_ERROR_DATA,
                            "%s: cannot read %s as a number; give the column as numbers, or use "
                            "--na if it stands for a missing value",
                            CHD_CELL_PLACE(work->table, j, i),
                            CHD_QUOTE(cells->labels.words[cells->codes[i]]));
        }
    }
    return cells->has_overflowed ? CHD_OK : chd_cells_to_numbers(cells);
}

static chd_role role_of(const chd_preparation *work, int j) {
    const chd_cells *cells = &work->table->columns[j];
    if (chd_is_variable(work->roles[j]) && cells->missing_cells == cells->rows) {
        return CHD_ROLE_EMPTY;
    }
    bool is_discrete = cells->is_declared_labels || work->data->layout == CHD_LAYOUT_COUNTS;
    return work->roles[j] != CHD_ROLE_UNTYPED ? work->roles[j]
           : is_discrete                      ? CHD_ROLE_DISCRETE
                                              : CHD_ROLE_GAUSSIAN;
}

chd_status chd_apply_types(chd_preparation *work) {
    const chd_table *table = work->table;
    chd_status status = work->settings->matrix_n > 0 ? CHD_OK : chd_find_identifiers(work);
    if (status) {
        return status;
    }
    double growth = 0;
    for (int j = 0; j < table->count; j++) {
        chd_role role = work->roles[j] = role_of(work, j);
        if ((role == CHD_ROLE_GAUSSIAN || role == CHD_ROLE_WEIGHTS) && table->columns[j].codes) {
            growth += (double)table->columns[j].rows * (sizeof(double) - sizeof(uint16_t));
        }
    }
    status =
        chd_reserve_memory(work, growth, "its whole numbers as measurements",
                           CHD_SPELL(work->reporter, "use --type discrete if they are categories"));
    for (int j = 0; j < table->count && !status; j++) {
        chd_cells *cells = &table->columns[j];
        if (work->roles[j] > CHD_ROLE_WEIGHTS) {
            continue;
        }
        status =
            work->roles[j] == CHD_ROLE_DISCRETE ? chd_cells_to_labels(cells) : to_numbers(work, j);
        if (!status && cells->has_overflowed) {
            return CHD_FAIL(work->reporter, CHD_ERROR_LIMIT,
                            "%s: column %s has more than the limit of %d levels; leave it out with "
                            "--exclude, or if it holds numbers cut it with --bins",
                            table->source, CHD_QUOTE(chd_table_name(table, j)), CHD_MAX_LEVELS);
        }
        status = status ? status : chd_poll_preparation(work->reporter, j, table->rows);
    }
    return status;
}
