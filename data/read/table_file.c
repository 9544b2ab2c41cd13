/* The rows of a data file, gathered into a table. */
#include <stdlib.h>

#include "data/read/guess.h"
#include "data/read/orientation.h"
#include "data/read/stream.h"

static chd_status check_names_differ(chd_reporter *reporter, const chd_rows *rows) {
    chd_dictionary seen = {0};
    chd_status status = CHD_OK;
    for (size_t j = 0; j < rows->width && !status; j++) {
        const char *name = rows->names[j];
        if (*name && chd_dictionary_index(&seen, name) >= 0) {
            status = CHD_FAIL(reporter, CHD_ERROR_DATA,
                              "%s, line %zu: column %zu repeats the name %s; rename it, or if the "
                              "file has no header use --no-header, and if its variables are in "
                              "rows --transpose",
                              rows->records.lines.name, rows->first_line, j + 1, CHD_QUOTE(name));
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

static chd_status pass_over_unnamed(const chd_data_settings *settings, const chd_rows *rows,
                                    size_t j, const chd_table *table, const chd_cells *cells) {
    chd_reporter *reporter = rows->records.lines.reporter;
    if (cells->missing_cells == cells->rows) {
        return CHD_OK;
    }
    const char *file = rows->records.lines.name;
    if (j > 0) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s, line %zu: column %zu has values but no name; name it, or if the "
                        "line is not the header use --skip-lines %zu",
                        file, rows->first_line, j + 1, rows->first_line);
    }
    if (rows->start.lacks_corner && !could_be_row_names(cells)) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s, line %zu: the header has %zu names but the rows have %zu fields, and "
                        "the first are not row names; add the missing name",
                        file, rows->first_line, rows->width - 1, rows->width);
    }
    chd_note(reporter, "Took the first column, which has no name, for row names and left it out.");
    chd_text *fault = CHD_SHORT_TEXT;
    size_t row = 0;
    chd_status status = settings->has_lags && cells->first_text
                            ? chd_check_dates(reporter, table, cells, fault, &row)
                            : CHD_OK;
    if (row && !status) {
        chd_warn(reporter, "%s, line %zu: %s", file, chd_table_line(table, row - 1), fault->bytes);
    }
    return status;
}

/* Until the table has `max` rows, or the file ends. */
static chd_status hold_rows(chd_memory_budget memory, chd_rows *rows, size_t max,
                            chd_cells *columns, chd_table *table) {
    chd_status status = CHD_OK;
    while (!status && table->rows < max && !(status = chd_rows_next(rows)) &&
           rows->records.count > 0) {
        status = rows->is_after_break ? chd_table_record_break(table, table->rows) : CHD_OK;
        status = status ? status : chd_table_record_line(table, table->rows++, rows->records.line);
        for (size_t j = 0; j < rows->width && !status; j++) {
            status = chd_add_field(&columns[j], &rows->spelling, rows->names[j], &rows->records, j);
        }
        if (!status && table->rows % CHD_ROWS_BETWEEN_CHECKS == 0) {
            status = chd_check_room(rows, memory, chd_table_bytes(table, columns, rows->width),
                                    table->rows);
        }
    }
    return status;
}

static chd_status take_rows(const chd_data_settings *settings, chd_rows *rows, chd_stream **stream,
                            chd_cells *columns, chd_table *table) {
    size_t start = stream ? chd_rows_before_streaming(settings, rows->width) : SIZE_MAX;
    chd_status status = hold_rows(settings->memory, rows, start, columns, table);
    status = status ? status : chd_check_orientation(settings, rows, columns);
    bool has_more = table->rows == start, needs_more = false;
    if (!status && stream &&
        (has_more || (table->rows > 0 && settings->streaming == CHD_STREAMING_ON))) {
        status = chd_stream_rest(settings, rows, columns, table, stream, &needs_more);
    }
    if (!status && needs_more &&
        !(status = hold_rows(settings->memory, rows, CHD_ROWS_FOR_MARGINS, columns, table))) {
        has_more = table->rows == CHD_ROWS_FOR_MARGINS;
        status = chd_stream_rest(settings, rows, columns, table, stream, &needs_more);
    }
    return status || !has_more || (stream && *stream)
               ? status
               : hold_rows(settings->memory, rows, SIZE_MAX, columns, table);
}

static chd_status read_by_row(const chd_data_settings *settings, chd_rows *rows,
                              chd_stream **stream, chd_table *table) {
    chd_reporter *reporter = rows->records.lines.reporter;
    size_t width = rows->width;
    chd_cells *columns = calloc(width, sizeof *columns);
    if (!columns) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = check_names_differ(reporter, rows);
    status = status ? status : take_rows(settings, rows, stream, columns, table);
    for (size_t j = 0; j < width; j++) {
        if (!status) {
            status = *rows->names[j] ? chd_table_add(reporter, table, rows->names[j], &columns[j])
                                     : pass_over_unnamed(settings, rows, j, table, &columns[j]);
        }
        chd_cells_clear(&columns[j]);
    }
    free(columns);
    return status;
}

static chd_status add_record_as_column(chd_reporter *reporter, const chd_rows *rows, bool has_name,
                                       chd_table *table, double *bytes) {
    const chd_records *records = &rows->records;

    const char *name = has_name ? chd_field_text(records, 0) : CHD_FORMAT("V%d", table->count + 1);
    if (!*name && records->line == rows->first_line) {
        chd_note(reporter, "Took line %zu for the names of the observations.", records->line);
        return CHD_OK;
    }
    if (!*name || chd_dictionary_index(&table->names, name) >= 0) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s: the line must start with a name that no other variable has, not %s; "
                        "if the file has no names, use --no-header",
                        CHD_RECORD_PLACE(records), CHD_QUOTE(name));
    }
    chd_cells cells = {0};
    chd_status status = chd_table_record_line(table, (size_t)table->count, records->line);
    for (size_t i = has_name; i < rows->width && !status; i++) {
        if (!chd_is_annotation(&rows->annotations, i)) {
            status = chd_add_field(&cells, &rows->spelling, name, records, i);
        }
    }
    *bytes += chd_cells_bytes(&cells);
    status = status ? status : chd_table_add(reporter, table, name, &cells);
    chd_cells_clear(&cells);
    return status;
}

static chd_status read_by_column(const chd_data_settings *settings, chd_rows *rows,
                                 chd_table *table) {
    chd_reporter *reporter = rows->records.lines.reporter;
    bool has_names = !settings->format.has_no_header;
    double bytes = 0;
    table->is_transposed = true;
    table->annotations = rows->annotations.names;
    rows->annotations.names = (chd_dictionary){0};
    table->rows = rows->width - has_names;
    for (size_t i = 0; i < rows->width; i++) {
        table->rows -= chd_is_annotation(&rows->annotations, i);
    }
    chd_status status = CHD_OK;
    while (!status && !(status = chd_rows_next(rows)) && rows->records.count > 0) {
        status = add_record_as_column(reporter, rows, has_names, table, &bytes);
        status =
            status ? status : chd_check_room(rows, settings->memory, bytes, (size_t)table->count);
    }
    if (!status && has_names && table->count > 0 && chd_could_be_number(chd_table_name(table, 0))) {
        chd_warn(reporter,
                 "Took the numbers that start the lines, such as %s, for the variables' names. If "
                 "the file has no names, use --no-header.",
                 CHD_QUOTE(chd_table_name(table, 0)));
    }
    return status;
}

chd_status chd_table_read(chd_reporter *reporter, const chd_data_settings *settings,
                          const char *path, chd_table **table, chd_stream **stream) {
    chd_rows rows;
    *table = NULL;
    chd_status status = chd_rows_open(&rows, reporter, settings, path);
    if (!status && !(*table = chd_table_named(rows.records.lines.name, 0))) {
        status = CHD_ERROR_MEMORY;
    }
    if (!status) {
        status = rows.names ? read_by_row(settings, &rows, stream, *table)
                            : read_by_column(settings, &rows, *table);
    }
    status = status ? status
                    : chd_review_missing_codes(reporter, &rows.spelling.stated, (*table)->source,
                                               &(*table)->names);
    chd_rows_close(&rows);
    return status;
}
