/* The rows of a data file, gathered into a table. */
#include <stdlib.h>

#include "data/read/stream.h"
#include "engine/memory.h"
#include "engine/options.h"

static inline chd_status add_field(const chd_rows *rows, size_t field, chd_cells *cells) {
    return chd_cells_add(cells, &rows->spelling, chd_field_text(&rows->records, field),
                         rows->records.fields[field].length);
}

static chd_status check_names_differ(chd_context *context, const chd_rows *rows) {
    chd_dictionary seen = {0};
    chd_status status = CHD_OK;
    for (size_t j = 0; j < rows->width && !status; j++) {
        const char *name = rows->names[j];
        if (*name && chd_dictionary_index(&seen, name) >= 0) {
            status =
                CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                         "%s, line %zu: column %zu repeats the name %s; rename it, or if the "
                         "file has no header use --no-header, and if its variables are in "
                         "rows --transpose",
                         rows->records.lines.name, rows->first_line, j + 1, chd_quote(name).text);
        } else if (*name) {
            status = chd_dictionary_add(&seen, name);
        }
    }
    chd_dictionary_clear(&seen);
    return status;
}

/* R's row names are all different, and whole if they are numbers. Where the first column is not so,
 * the header may as well lack any other name. */
static bool could_be_row_names(const chd_cells *cells) {
    bool has_fraction = false;
    for (size_t i = 0; cells->values && i < cells->rows; i++) {
        has_fraction = has_fraction || cells->values[i] != floor(cells->values[i]);
    }
    return cells->values ? !has_fraction
                         : cells->has_overflowed || (size_t)cells->labels.count == cells->rows;
}

static chd_status pass_over_unnamed(chd_context *context, const chd_rows *rows, size_t j,
                                    const chd_table *table, const chd_cells *cells) {
    if (cells->missing_cells == cells->rows) {
        return CHD_OK;
    }
    const char *file = rows->records.lines.name;
    if (j > 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "%s, line %zu: column %zu has values but no name; name it, or delete the "
                        "line if it is not the header",
                        file, rows->first_line, j + 1);
    }
    if (rows->start.lacks_corner && !could_be_row_names(cells)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "%s, line %zu: the header has %zu names but the rows have %zu fields, and "
                        "the first are not row names; add the missing name",
                        file, rows->first_line, rows->width - 1, rows->width);
    }
    chd_note(&context->reporter,
             "Took the first column, which has no name, for row names and left it out.");
    if (chd_option_given(context, "lags") && cells->first_text) {
        chd_snippet fault;
        size_t row = chd_fault_in_dates(table, cells, &fault);
        if (row) {
            chd_warn(&context->reporter, "%s, line %zu: %s", file, table->lines[row - 1],
                     fault.text);
        }
    }
    return CHD_OK;
}

static double bytes_of(const chd_cells *cells) {
    return (double)cells->rows * (cells->values ? sizeof *cells->values : sizeof *cells->codes);
}

/* If the records so far take too many bytes, counts the rest and fails. A small table is let
 * through, so that the job can say what it needs in all. */
static chd_status check_room(chd_context *context, chd_rows *rows, double bytes, size_t held) {
    if (bytes <= 1e8 || bytes <= chd_memory_limit(context)) {
        return CHD_OK;
    }
    chd_status status = CHD_OK;
    double records = (double)held;
    while (!(status = chd_rows_next(rows)) && rows->records.count > 0) {
        records++;
    }
    return status
               ? status
               : chd_refuse_size(
                     context,
                     chd_snippet_of("the table in %s alone needs", rows->records.lines.name).text,
                     bytes / (double)held * records, "take fewer rows or columns from the file");
}

/* Until the table has `most` rows, or the file ends. */
static chd_status hold_rows(chd_context *context, chd_rows *rows, size_t max, chd_cells *columns,
                            chd_table *table) {
    chd_status status = CHD_OK;
    while (!status && table->rows < max && !(status = chd_rows_next(rows)) &&
           rows->records.count > 0) {
        status = rows->is_after_break ? chd_table_record_break(table, table->rows) : CHD_OK;
        status = status ? status : chd_table_record_line(table, table->rows++, rows->records.line);
        for (size_t j = 0; j < rows->width && !status; j++) {
            status = add_field(rows, j, &columns[j]);
        }
        if (!status && table->rows % 64 == 0) {
            double bytes = 0;
            for (size_t j = 0; j < rows->width; j++) {
                bytes += bytes_of(&columns[j]);
            }
            status = check_room(context, rows, bytes, table->rows);
        }
    }
    return status;
}

static chd_status take_rows(chd_context *context, chd_rows *rows, bool may_stream,
                            chd_cells *columns, chd_table *table) {
    size_t start = may_stream ? chd_rows_before_streaming(context, rows->width) : SIZE_MAX;
    chd_status status = hold_rows(context, rows, start, columns, table);
    bool has_more = table->rows == start;
    if (!status && (has_more || (table->rows > 0 && chd_option_is(context, "streaming", "on")))) {
        status = chd_stream_rest(context, rows, columns, table);
    }
    return status || !has_more || table->stream
               ? status
               : hold_rows(context, rows, SIZE_MAX, columns, table);
}

static chd_status read_by_row(chd_context *context, chd_rows *rows, bool may_stream,
                              chd_table *table) {
    size_t width = rows->width;
    chd_cells *columns = calloc(width, sizeof *columns);
    if (!columns) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = check_names_differ(context, rows);
    status = status ? status : take_rows(context, rows, may_stream, columns, table);
    for (size_t j = 0; j < width; j++) {
        if (!status) {
            status = *rows->names[j] ? chd_table_add(context, table, rows->names[j], &columns[j])
                                     : pass_over_unnamed(context, rows, j, table, &columns[j]);
        }
        chd_cells_clear(&columns[j]);
    }
    free(columns);
    return status;
}

static chd_status add_record_as_column(chd_context *context, const chd_rows *rows, bool has_name,
                                       chd_table *table, double *bytes) {
    const chd_records *records = &rows->records;
    chd_snippet numbered = chd_snippet_of("V%d", table->count + 1);
    const char *name = has_name ? chd_field_text(records, 0) : numbered.text;
    if (!*name && records->line == rows->first_line) {
        chd_note(&context->reporter, "Took line %zu for the names of the observations.",
                 records->line);
        return CHD_OK;
    }
    if (!*name || chd_dictionary_index(&table->names, name) >= 0) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                        "%s: the line must start with a name that no other variable has, not %s; "
                        "if the file has no names, use --no-header",
                        chd_records_place(records).text, chd_quote(name).text);
    }
    chd_cells cells = {0};
    chd_status status = chd_table_record_line(table, (size_t)table->count, records->line);
    for (size_t i = has_name; i < rows->width && !status; i++) {
        status = add_field(rows, i, &cells);
    }
    *bytes += bytes_of(&cells);
    status = status ? status : chd_table_add(context, table, name, &cells);
    chd_cells_clear(&cells);
    return status;
}

static chd_status read_by_column(chd_context *context, chd_rows *rows, chd_table *table) {
    bool has_names = !chd_option_given(context, "no-header");
    double bytes = 0;
    table->is_transposed = true;
    table->rows = rows->width - has_names;
    chd_status status = CHD_OK;
    while (!status && !(status = chd_rows_next(rows)) && rows->records.count > 0) {
        status = add_record_as_column(context, rows, has_names, table, &bytes);
        status = status ? status : check_room(context, rows, bytes, (size_t)table->count);
    }
    if (!status && has_names && table->count > 0 && chd_could_be_number(chd_table_name(table, 0))) {
        chd_warn(&context->reporter,
                 "Took the numbers that start the lines, such as %s, for the variables' names. If "
                 "the file has no names, use --no-header.",
                 chd_quote(chd_table_name(table, 0)).text);
    }
    return status;
}

chd_status chd_table_read(chd_context *context, const char *path, bool may_stream,
                          chd_table **table) {
    chd_rows rows;
    *table = NULL;
    chd_status status = chd_rows_open(&rows, context, path);
    if (!status && !(*table = chd_table_named(rows.records.lines.name, 0))) {
        status = CHD_ERROR_MEMORY;
    }
    if (!status) {
        status = rows.names ? read_by_row(context, &rows, may_stream, *table)
                            : read_by_column(context, &rows, *table);
    }
    chd_rows_close(&rows);
    return status;
}
