#include "data/table.h"

#include <stdlib.h>

#include "base/array.h"
#include "data/limits.h"

chd_table *chd_table_named(const char *source, size_t rows) {
    chd_table *table = calloc(1, sizeof *table);
    if (!table || !(table->source = strdup(source))) {
        free(table);
        return NULL;
    }
    table->rows = rows;
    return table;
}

void chd_table_free(chd_table *table) {
    if (!table) {
        return;
    }
    for (int j = 0; j < table->count; j++) {
        chd_cells_clear(&table->columns[j]);
    }
    chd_dictionary_clear(&table->names);
    chd_dictionary_clear(&table->annotations);
    free(table->columns);
    free(table->line_runs);
    free(table->breaks);
    free(table->source);
    free(table);
}

static chd_status append(size_t **list, size_t index, size_t item) {
    size_t *grown = chd_grow_by_one(*list, sizeof *grown, index);
    if (!grown) {
        return CHD_ERROR_MEMORY;
    }
    *list = grown;
    (*list)[index] = item;
    return CHD_OK;
}

chd_status chd_table_record_line(chd_table *table, size_t index, size_t line) {
    size_t end = 2 * table->line_run_count;
    if (end > 0 && line - table->line_runs[end - 1] == index - table->line_runs[end - 2]) {
        return CHD_OK;
    }
    chd_status status = append(&table->line_runs, end, index);
    status = status ? status : append(&table->line_runs, end + 1, line);
    table->line_run_count += !status;
    return status;
}

size_t chd_table_line(const chd_table *table, size_t index) {
    const size_t *run = table->line_runs;
    for (size_t count = table->line_run_count; count > 1; count -= count / 2) {
        run += run[count / 2 * 2] <= index ? count / 2 * 2 : 0;
    }
    return run[1] + index - run[0];
}

chd_status chd_table_record_break(chd_table *table, size_t row) {
    chd_status status = append(&table->breaks, table->break_count, row);
    table->break_count += !status;
    return status;
}

static int compare_rows(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

bool chd_table_breaks_at(const chd_table *table, size_t row) {
    return table->breaks &&
           bsearch(&row, table->breaks, table->break_count, sizeof row, compare_rows) != NULL;
}

double chd_table_bytes(const chd_table *table, const chd_cells *columns, size_t count) {
    double bytes =
        (double)(table->rows + sizeof(size_t) * (2 * table->line_run_count + table->break_count));
    for (size_t j = 0; j < count; j++) {
        bytes += chd_cells_bytes(&columns[j]);
    }
    return bytes;
}

chd_status chd_require_table_memory(chd_reporter *reporter, chd_memory_budget budget,
                                    const char *source, double bytes) {
    return chd_table_fits(budget, bytes)
               ? CHD_OK
               : chd_require_memory(reporter, budget, bytes,
                                    CHD_FORMAT("the table in %s alone needs", source),
                                    "take fewer rows or columns from it");
}

const char *chd_table_place(chd_text *text, const chd_table *table, int column, size_t row) {
    const char *name = CHD_QUOTE(chd_table_name(table, column));
    if (table->is_transposed) {
        return chd_text_add(text, "%s, line %zu, value %zu of %s", table->source,
                            chd_table_line(table, (size_t)column), row + 1, name);
    }
    return chd_text_add(text, "%s, %s %zu, column %s", table->source,
                        table->line_runs ? "line" : "row",
                        table->line_runs ? chd_table_line(table, row) : row + 1, name);
}

static chd_status add_name(chd_reporter *reporter, chd_table *table, const char *name) {
    if (table->count == CHD_MAX_COLUMNS) {
        return CHD_FAIL(reporter, CHD_ERROR_LIMIT, "%s has more than the limit of %d columns",
                        table->source, CHD_MAX_COLUMNS);
    }
    if (chd_dictionary_index(&table->names, name) >= 0) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA, "%s has two columns named %s; rename one",
                        table->source, CHD_QUOTE(name));
    }
    chd_cells *columns = chd_grow_by_one(table->columns, sizeof *columns, (size_t)table->count);
    if (!columns) {
        return CHD_ERROR_MEMORY;
    }
    table->columns = columns;
    return chd_dictionary_add(&table->names, name);
}

chd_status chd_table_add(chd_reporter *reporter, chd_table *table, const char *name,
                         chd_cells *cells) {
    chd_status status = add_name(reporter, table, name);
    if (status) {
        chd_cells_clear(cells);
        return status;
    }
    table->columns[table->count++] = *cells;
    *cells = (chd_cells){0};
    return CHD_OK;
}
