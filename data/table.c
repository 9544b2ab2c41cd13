#include "data/table.h"

#include <stdlib.h>

#include "base/characters.h"
#include "data/limits.h"
#include "data/read/stream.h"

chd_table *chd_table_named(const char *source, size_t rows) {
    chd_table *table = calloc(1, sizeof *table);
    if (!table || !(table->source = strdup(source))) {
        free(table);
        return NULL;
    }
    table->rows = rows;
    return table;
}

chd_status chd_table_new(chd_context *context, size_t rows, chd_table **table) {
    *table = chd_table_named("the table", rows);
    return chd_finish(&context->reporter, *table ? CHD_OK : CHD_ERROR_MEMORY);
}

void chd_table_free(chd_table *table) {
    if (!table) {
        return;
    }
    for (int j = 0; j < table->count; j++) {
        chd_cells_clear(&table->columns[j]);
    }
    chd_dictionary_clear(&table->names);
    chd_stream_free(table->stream);
    free(table->columns);
    free(table->lines);
    free(table->breaks);
    free(table->source);
    free(table);
}

static chd_status append(size_t **list, size_t index, size_t item) {
    if ((index & (index - 1)) == 0) { /* full at each power of two */
        size_t *grown = realloc(*list, (2 * index + 1) * sizeof *grown);
        if (!grown) {
            return CHD_ERROR_MEMORY;
        }
        *list = grown;
    }
    (*list)[index] = item;
    return CHD_OK;
}

chd_status chd_table_record_line(chd_table *table, size_t index, size_t line) {
    return append(&table->lines, index, line);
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

chd_snippet chd_place_in_file(const char *file, size_t line, const char *column) {
    return chd_snippet_of("%s, line %zu, column %s", file, line, chd_quote(column).text);
}

chd_snippet chd_table_place(const chd_table *table, int column, size_t row) {
    chd_snippet name = chd_quote(chd_table_name(table, column));
    if (!table->lines) {
        return chd_snippet_of("%s, row %zu, column %s", table->source, row + 1, name.text);
    }
    if (table->is_transposed) {
        return chd_snippet_of("%s, line %zu, value %zu of %s", table->source, table->lines[column],
                              row + 1, name.text);
    }
    return chd_place_in_file(table->source, table->lines[row], chd_table_name(table, column));
}

static chd_status add_name(chd_context *context, chd_table *table, const char *name) {
    if (table->count == CHD_MAX_COLUMNS) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_LIMIT,
                        "%s has more than the limit of %d columns", table->source, CHD_MAX_COLUMNS);
    }
    if (chd_dictionary_index(&table->names, name) >= 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "%s has two columns named %s; rename one", table->source,
                        chd_quote(name).text);
    }
    if (table->count == table->capacity) {
        int capacity = 2 * table->capacity + 16;
        chd_cells *columns = realloc(table->columns, (size_t)capacity * sizeof *columns);
        if (!columns) {
            return CHD_ERROR_MEMORY;
        }
        table->columns = columns;
        table->capacity = capacity;
    }
    return chd_dictionary_add(&table->names, name);
}

chd_status chd_table_add(chd_context *context, chd_table *table, const char *name,
                         chd_cells *cells) {
    chd_status status = add_name(context, table, name);
    if (status) {
        chd_cells_clear(cells);
        return status;
    }
    table->columns[table->count++] = *cells;
    *cells = (chd_cells){0};
    return CHD_OK;
}

static chd_status check_name(chd_context *context, const chd_table *table, const char *name) {
    if (!name || !*name || !chd_is_utf8(name, strlen(name))) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "column %d of the table needs a name in UTF-8", table->count + 1);
    }
    return CHD_OK;
}

/* Adds `cells` if they were filled without failure, and otherwise clears them. */
static chd_status finish_column(chd_context *context, chd_table *table, const char *name,
                                chd_cells *cells, chd_status status) {
    status = status ? status : chd_table_add(context, table, name, cells);
    chd_cells_clear(cells);
    return chd_finish(&context->reporter, status);
}

chd_status chd_table_add_numbers(chd_context *context, chd_table *table, const char *name,
                                 const double *values) {
    chd_cells cells = {0};
    chd_status status = check_name(context, table, name);
    for (size_t i = 0; i < table->rows && !status; i++) {
        status = isinf(values[i])
                     ? CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                                "row %zu of column %s is infinite; use NaN for a missing value",
                                i + 1, chd_quote(name).text)
                     : chd_cells_add_number(&cells, values[i]);
    }
    return finish_column(context, table, name, &cells, status);
}

chd_status chd_table_add_labels(chd_context *context, chd_table *table, const char *name,
                                const char *const *labels) {
    const chd_spelling plain = {.notation = CHD_PLAIN_NOTATION};
    chd_cells cells = {.is_declared_labels = true};
    chd_status status = check_name(context, table, name);
    for (size_t i = 0; i < table->rows && !status; i++) {
        if (!labels[i]) {
            status = chd_cells_add_missing(&cells);
        } else if (chd_is_utf8(labels[i], strlen(labels[i]))) {
            status = chd_cells_add(&cells, &plain, labels[i], strlen(labels[i]));
        } else {
            status =
                CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                         "row %zu of column %s is not UTF-8 text", i + 1, chd_quote(name).text);
        }
    }
    return finish_column(context, table, name, &cells, status);
}

static chd_status copy_cell(const chd_cells *from, size_t row, const chd_spelling *spelling,
                            chd_cells *to) {
    if (from->values) {
        double value = from->values[row];
        return chd_cells_add_number(to, chd_is_missing_number(spelling, value) ? NAN : value);
    }
    if (from->codes[row] == CHD_CODE_MISSING) {
        return chd_cells_add_missing(to);
    }
    /* A column that has overflowed is never a variable, so any label can stand in. */
    const char *label = from->labels.words[from->codes[row] % from->labels.count];
    return chd_cells_add(to, spelling, label, strlen(label));
}

chd_status chd_table_copy(chd_context *context, const chd_table *table, chd_table **copy) {
    chd_spelling spelling;
    chd_status status = chd_spelling_init(&spelling, context, NULL);
    if (!(*copy = chd_table_named(table->source, table->rows))) {
        status = CHD_ERROR_MEMORY;
    }
    for (int j = 0; j < table->count && !status; j++) {
        const chd_cells *from = &table->columns[j];
        chd_cells cells = {.is_declared_labels = from->is_declared_labels,
                           .has_overflowed = from->has_overflowed};
        for (size_t i = 0; i < table->rows && !status; i++) {
            status = copy_cell(from, i, &spelling, &cells);
        }
        status = finish_column(context, *copy, chd_table_name(table, j), &cells, status);
    }
    chd_spelling_clear(&spelling);
    return status;
}
