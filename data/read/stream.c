#include "data/read/stream.h"

#include <stdlib.h>

#include "data/limits.h"
#include "data/read/guess.h"
#include "data/relations.h"

enum {
    CELLS_HELD = 1 << 22, /* 32 MB of numbers */
    MIN_ROWS_HELD = 256,
    MIN_ROWS_PER_COLUMN = 4 /* with fewer, the sums and their copies outweigh the rows */
};

size_t chd_rows_before_streaming(const chd_data_settings *settings, size_t width) {
    if (settings->streaming == CHD_STREAMING_OFF) {
        return SIZE_MAX;
    }
    size_t cells = CELLS_HELD;
    while (!chd_table_fits(settings->memory, 1.25 * sizeof(double) * (double)cells)) {
        cells /= 2;
    }
    size_t rows = settings->streaming == CHD_STREAMING_ON ? MIN_ROWS_HELD : cells / (width + 1);
    return rows > MIN_ROWS_PER_COLUMN * width ? rows : MIN_ROWS_PER_COLUMN * width;
}

void chd_stream_free(chd_stream *stream) {
    if (stream) {
        chd_running_sums_clear(&stream->sums);
        chd_rehearsal_clear(&stream->rehearsal);
        free(stream->fields);
        free(stream->summed);
        free(stream->values);
        free(stream->column_fields);
        free(stream);
    }
}

static chd_stream *new_stream(size_t width) {
    chd_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        return NULL;
    }
    *stream = (chd_stream){.width = width,
                           .fields = calloc(width, sizeof *stream->fields),
                           .summed = calloc(width, sizeof *stream->summed),
                           .values = calloc(width + 2, sizeof *stream->values),
                           .column_fields = calloc(width, sizeof *stream->column_fields)};
    if (!stream->fields || !stream->summed || !stream->values || !stream->column_fields) {
        chd_stream_free(stream);
        return NULL;
    }
    return stream;
}

static chd_status find_stated_roles(const chd_data_settings *settings, const chd_rows *rows,
                                    chd_stream *stream) {
    chd_reporter *reporter = rows->records.lines.reporter;
    chd_table *header = chd_table_named(rows->records.lines.name, 1);
    if (!header) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = CHD_OK;
    for (size_t j = 0; j < stream->width && !status; j++) {
        stream->fields[j].stated = CHD_ROLE_EXCLUDED;
        if (*rows->names[j]) {
            stream->column_fields[header->count] = (int)j;
            status = chd_table_add(reporter, header, rows->names[j], &(chd_cells){0});
        }
    }
    chd_preparation work = {0};
    if (!status && header->count > 0 &&
        !(status = chd_preparation_begin(&work, reporter, settings, header))) {
        for (int j = 0; j < header->count; j++) {
            stream->fields[stream->column_fields[j]].stated = work.roles[j];
        }
    }
    chd_preparation_clear(&work);
    chd_table_free(header);
    return status;
}

/* A column with one label will be left out as constant. */
static bool needs_rows(chd_role stated, const chd_cells *cells) {
    bool is_discrete =
        stated == CHD_ROLE_DISCRETE || (stated == CHD_ROLE_UNTYPED && cells->first_text &&
                                        chd_role_of_labels(cells, false) == CHD_ROLE_DISCRETE);
    return is_discrete && !(cells->first_text && cells->labels.count == 1);
}

/* Imputation needs the rows. */
static bool has_missing_number(chd_role stated, const chd_cells *cells) {
    return stated != CHD_ROLE_EXCLUDED && !cells->first_text && cells->missing_cells > 0 &&
           cells->missing_cells < cells->rows;
}

/* Sums would make plain numbers of ratings, which in so many rows gain false edges. A few such
 * columns among measurements are not worth the memory. */
static bool is_mostly_ratings(const chd_stream *stream, const chd_cells *columns) {
    size_t ratings = 0;
    for (size_t j = 0; j < stream->width; j++) {
        ratings += stream->fields[j].stated == CHD_ROLE_UNTYPED && columns[j].codes &&
                   columns[j].number_labels > 1 && columns[j].labels.count <= CHD_MAX_RATING_LEVELS;
    }
    return 4 * ratings > stream->width;
}

static bool is_variable_so_far(const chd_streamed_field *field) {
    const chd_evidence *evidence = &field->evidence;
    return evidence->distinct > 1 && (field->stated == CHD_ROLE_GAUSSIAN || evidence->has_non_date);
}

/* Returns whether the missing value drops its row. */
static bool meet_missing(const chd_streamed_field *field, chd_summed *column) {
    if (column->missing_rule == CHD_RULE_UNDECIDED) {
        column->missing_rule = is_variable_so_far(field) ? CHD_RULE_DROP_ROWS : CHD_RULE_KEEP_ROWS;
    }
    return column->missing_rule == CHD_RULE_DROP_ROWS;
}

static void measure(chd_summed *column, double value, size_t line) {
    column->scale = chd_refine_scale(column->scale, value);
    if (value < column->min || value > column->max) {
        column->min = fmin(column->min, value);
        column->max = fmax(column->max, value);
        if (fabs(value) > CHD_LARGEST_VALUE && column->oversize == 0) {
            column->oversize = value;
            column->oversize_line = line;
        }
    }
}

/* Adds the fields' numbers to the sums, unless a missing value drops their row. */
static void sum_row(chd_stream *stream, size_t line) {
    double *values = stream->values;
    size_t count = stream->summed_count;
    bool is_dropped = false;
    stream->rows++;
    for (size_t k = 0; k < count; k++) {
        const chd_streamed_field *field = &stream->fields[stream->summed[k].field];
        values[k] = field->number;
        if (isnan(values[k])) {
            is_dropped |= meet_missing(field, &stream->summed[k]);
            values[k] = 0;
        }
    }
    if (is_dropped) {
        return;
    }
    for (size_t k = 0; k < count; k++) {
        measure(&stream->summed[k], values[k], line);
        values[k] =
            chd_rehearsed_value(&stream->rehearsal.fields[stream->summed[k].field], values[k]);
    }
    chd_noise(stream->sums.rows, values + count);
    chd_running_sums_add(&stream->sums, values);
}

static chd_status sum_start(chd_reporter *reporter, chd_stream *stream, const chd_table *table,
                            const chd_cells *columns) {
    for (size_t j = 0; j < stream->width; j++) {
        chd_streamed_field *field = &stream->fields[j];
        field->summed = -1;
        if (!columns[j].first_text) {
            field->evidence = chd_evidence_of(&columns[j], field->stated == CHD_ROLE_EXCLUDED);
        }
        if (!columns[j].first_text && field->stated != CHD_ROLE_EXCLUDED) {
            field->summed = (int)stream->summed_count++;
            stream->summed[field->summed] =
                (chd_summed){.field = j, .min = INFINITY, .max = -INFINITY, .scale = 1};
        }
    }
    chd_status status = chd_running_sums_init(&stream->sums, stream->summed_count + 2);
    for (size_t i = 0; i < table->rows && !status; i++) {
        for (size_t j = 0; j < stream->width; j++) {
            stream->fields[j].number = chd_cell_number(&columns[j], i);
        }
        sum_row(stream, chd_table_line(table, i));
        status = chd_poll_preparation(reporter, i, stream->width * (1 + stream->width / 64));
    }
    return status;
}

chd_status chd_fail_for_late_change(chd_reporter *reporter, chd_stream *stream,
                                    const char *change) {
    snprintf(stream->late_change, sizeof stream->late_change, "%s", change);
    return CHD_FAIL(reporter, CHD_ERROR_DATA,
                    "%s, and the earlier rows were summed and not kept; leave the column out with "
                    "--exclude, or keep the rows with --streaming off",
                    change);
}

static chd_status fail_for_missing_value(chd_reporter *reporter, chd_stream *stream,
                                         const chd_rows *rows) {
    snprintf(stream->late_change, sizeof stream->late_change,
             "%s, line %zu has the first missing value", rows->records.lines.name,
             rows->records.line);
    return CHD_FAIL(reporter, CHD_ERROR_DATA,
                    "%s, and the earlier rows were summed and not kept; use every row with "
                    "--streaming off, or the complete ones with --missing drop",
                    stream->late_change);
}

/* Text is always held, at two bytes a cell. */
static chd_status take_text(chd_stream *stream, const chd_rows *rows, size_t j, chd_cells *cells) {
    chd_streamed_field *field = &stream->fields[j];
    chd_reporter *reporter = rows->records.lines.reporter;
    if (field->summed >= 0) {
        const char *text = chd_field_text(&rows->records, j);
        const char *place =
            CHD_FILE_PLACE(rows->records.lines.name, rows->records.line, rows->names[j]);
        return field->evidence.numbers > 0
                   ? chd_fail_for_text(reporter, place, text, false, true)
                   : chd_fail_for_late_change(
                         reporter, stream,
                         CHD_FORMAT("%s: %s is the column's first value", place, CHD_QUOTE(text)));
    }
    field->evidence.is_last_omitted = false;
    return chd_add_field(cells, &rows->spelling, rows->names[j], &rows->records, j);
}

static chd_status take_number(chd_stream *stream, const chd_rows *rows, size_t j,
                              chd_cells *cells) {
    chd_streamed_field *field = &stream->fields[j];
    bool was_enough = field->evidence.is_enough;
    chd_status status = chd_hold_if_telling(&field->evidence, cells, field->number);
    if (!was_enough && !status && field->summed >= 0 &&
        stream->summed[field->summed].missing_rule == CHD_RULE_KEEP_ROWS &&
        is_variable_so_far(field)) {
        return chd_fail_for_late_change(
            rows->records.lines.reporter, stream,
            CHD_FORMAT(
                "%s: the column varies only after its first missing value",
                CHD_FILE_PLACE(rows->records.lines.name, rows->records.line, rows->names[j])));
    }
    return status;
}

static chd_status take_row(chd_stream *stream, const chd_rows *rows, chd_cells *columns) {
    for (size_t j = 0; j < stream->width; j++) {
        chd_streamed_field *field = &stream->fields[j];
        bool is_text = columns[j].first_text ||
                       !chd_read_cell(&rows->spelling, rows->names[j],
                                      chd_field_text(&rows->records, j), &field->number);
        chd_status status = is_text ? take_text(stream, rows, j, &columns[j])
                                    : take_number(stream, rows, j, &columns[j]);
        if (status) {
            return status;
        }
    }
    size_t summed = stream->sums.rows;
    sum_row(stream, rows->records.line);
    if (stream->needs_incomplete_rows && stream->sums.rows == summed) {
        return fail_for_missing_value(rows->records.lines.reporter, stream, rows);
    }
    return CHD_OK;
}

static chd_status read_rest(chd_stream *stream, chd_memory_budget memory, chd_table *table,
                            chd_rows *rows, chd_cells *columns) {
    size_t last_line = 0;
    chd_status status = CHD_OK;
    while (!status && rows->records.count > 0 && !(status = chd_rows_next(rows)) &&
           rows->records.count > 0) {
        last_line = rows->records.line;
        status = take_row(stream, rows, columns);
        if (!status && stream->rows % CHD_ROWS_BETWEEN_CHECKS == 0) {
            status = chd_check_room(rows, memory, chd_table_bytes(table, columns, stream->width),
                                    stream->rows);
        }
    }
    for (size_t j = 0; j < stream->width && !status; j++) {
        status = chd_hold_last_cell(&stream->fields[j].evidence, &columns[j]);
    }
    chd_running_sums_flush(&stream->sums);
    return status || !last_line ? status : chd_table_record_line(table, table->rows++, last_line);
}

chd_status chd_stream_rest(const chd_data_settings *settings, chd_rows *rows, chd_cells *columns,
                           chd_table *table, chd_stream **made, bool *needs_more) {
    chd_stream *stream = new_stream(rows->width);
    chd_status status = stream ? find_stated_roles(settings, rows, stream) : CHD_ERROR_MEMORY;
    bool keeps_missing = settings->missing == CHD_MISSING_KEEP;
    size_t j = 0;
    while (!status && j < rows->width && !needs_rows(stream->fields[j].stated, &columns[j]) &&
           !(keeps_missing && has_missing_number(stream->fields[j].stated, &columns[j]))) {
        j++;
    }
    if (!status && j < rows->width && settings->streaming == CHD_STREAMING_ON) {
        status = CHD_FAIL(rows->records.lines.reporter, CHD_ERROR_OPTION,
                          "%s: column %s is discrete, and --streaming on is for Gaussian "
                          "variables; leave it out, or give the column to --exclude",
                          table->source, CHD_QUOTE(rows->names[j]));
    }
    bool suits = !status && j == rows->width &&
                 !(settings->streaming == CHD_STREAMING_AUTO && is_mostly_ratings(stream, columns));
    if (suits) {
        const chd_rehearsal *found = &stream->rehearsal;
        status = chd_rehearse(rows->records.lines.reporter, settings, table, rows->names, columns,
                              rows->width, &stream->rehearsal);
        *needs_more =
            found->has_ranks && table->rows < CHD_ROWS_FOR_MARGINS && rows->records.count > 0;
        /* Weights need the rows. */
        suits = !*needs_more && !(found->has_weights && settings->streaming == CHD_STREAMING_AUTO);
    }
    if (status || !suits) {
        chd_stream_free(stream);
        return status;
    }
    *made = stream;
    stream->needs_incomplete_rows = keeps_missing;
    double bytes = chd_table_bytes(table, columns, rows->width) +
                   sizeof(double) * (double)rows->width * (double)rows->width;
    status = chd_require_table_memory(rows->records.lines.reporter, settings->memory, table->source,
                                      bytes);
    status = status ? status : sum_start(rows->records.lines.reporter, stream, table, columns);
    return status ? status : read_rest(stream, settings->memory, table, rows, columns);
}
