#include "data/read/stream.h"

#include <stdlib.h>

#include "data/limits.h"
#include "data/relations.h"
#include "engine/options.h"

enum {
    CELLS_HELD = 1 << 22, /* 32 MB of numbers */
    MIN_ROWS_HELD = 256,
    MIN_ROWS_PER_COLUMN = 4 /* with fewer, the sums and their copies outweigh the rows */
};

static const char *option_needing_rows(const chd_context *context) {
    static const char *const names[] = {"bootstrap", "bins",    "normal-scores", "lags",
                                        "counts",    "weights", "transpose"};
    for (size_t i = 0; i < CHD_COUNT_OF(names); i++) {
        if (chd_option_given(context, names[i])) {
            return names[i];
        }
    }
    return chd_option_is(context, "missing", "em")      ? "missing em"
           : chd_option_is(context, "missing", "level") ? "missing level"
                                                        : NULL;
}

chd_status chd_check_streaming(chd_context *context) {
    const char *option = option_needing_rows(context);
    if (option && chd_option_is(context, "streaming", "on")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--%s needs the rows, which --streaming on does not keep; leave out one",
                        option);
    }
    return CHD_OK;
}

size_t chd_rows_before_streaming(const chd_context *context, size_t width) {
    if (option_needing_rows(context) || chd_option_is(context, "streaming", "off")) {
        return SIZE_MAX;
    }
    /* Each row's line number is held too. */
    size_t rows =
        chd_option_is(context, "streaming", "on") ? MIN_ROWS_HELD : CELLS_HELD / (width + 1);
    return rows > MIN_ROWS_PER_COLUMN * width ? rows : MIN_ROWS_PER_COLUMN * width;
}

void chd_stream_free(chd_stream *stream) {
    if (stream) {
        chd_running_sums_clear(&stream->sums);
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

static chd_status find_stated_roles(chd_context *context, const chd_rows *rows,
                                    chd_stream *stream) {
    chd_table *header = chd_table_named(rows->records.lines.name, 0);
    if (!header) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status = CHD_OK;
    for (size_t j = 0; j < stream->width && !status; j++) {
        stream->fields[j].stated = CHD_ROLE_EXCLUDED;
        if (*rows->names[j]) {
            stream->column_fields[header->count] = (int)j;
            status = chd_table_add(context, header, rows->names[j], &(chd_cells){0});
        }
    }
    chd_preparation work = {0};
    if (!status && header->count > 0 && !(status = chd_preparation_begin(context, header, &work))) {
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

static bool is_variable_so_far(const chd_streamed_field *field) {
    const chd_evidence *evidence = &field->evidence;
    return evidence->distinct > 1 && (field->stated == CHD_ROLE_GAUSSIAN || evidence->has_non_date);
}

/* Returns whether the gap drops its row. */
static bool meet_missing(const chd_streamed_field *field, chd_summed *column) {
    if (column->missing_rule == CHD_MISSING_UNSEEN) {
        column->missing_rule = is_variable_so_far(field) ? CHD_MISSING_DROP_ROWS : CHD_MISSING_PASS;
    }
    return column->missing_rule == CHD_MISSING_DROP_ROWS;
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

/* Adds the fields' numbers to the sums, unless a gap drops their row. */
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
    }
    chd_noise(stream->sums.rows, values + count);
    chd_running_sums_add(&stream->sums, values);
}

static chd_status sum_start(const chd_table *table, const chd_cells *columns) {
    chd_stream *stream = table->stream;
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
        sum_row(stream, table->lines[i]);
    }
    return status;
}

chd_status chd_fail_for_surprise(chd_context *context, chd_stream *stream, chd_snippet surprise) {
    stream->surprise = surprise;
    return CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                    "%s, and the earlier rows were summed and not kept; leave the column out with "
                    "--exclude, or keep the rows with --streaming off",
                    surprise.text);
}

static chd_snippet place_of(const chd_rows *rows, size_t field) {
    return chd_place_in_file(rows->records.lines.name, rows->records.line, rows->names[field]);
}

/* Text is always held, at two bytes a cell. */
static chd_status take_text(chd_stream *stream, const chd_rows *rows, size_t j, chd_cells *cells) {
    chd_streamed_field *field = &stream->fields[j];
    chd_context *context = rows->records.lines.context;
    const char *text = chd_field_text(&rows->records, j);
    if (field->summed >= 0 && field->evidence.numbers > 0) {
        return chd_fail_for_text(context, place_of(rows, j), text, false, true);
    }
    if (field->summed >= 0) {
        return chd_fail_for_surprise(context, stream,
                                     chd_snippet_of("%s: %s is the column's first value",
                                                    place_of(rows, j).text, chd_quote(text).text));
    }
    field->evidence.is_last_omitted = false;
    return chd_cells_add(cells, &rows->spelling, text, rows->records.fields[j].length);
}

static chd_status take_number(chd_stream *stream, const chd_rows *rows, size_t j,
                              chd_cells *cells) {
    chd_streamed_field *field = &stream->fields[j];
    bool was_settled = field->evidence.is_enough;
    chd_status status = chd_abridge(&field->evidence, cells, field->number);
    if (!was_settled && !status && field->summed >= 0 &&
        stream->summed[field->summed].missing_rule == CHD_MISSING_PASS &&
        is_variable_so_far(field)) {
        return chd_fail_for_surprise(
            rows->records.lines.context, stream,
            chd_snippet_of("%s: the column varies only after its first gap",
                           place_of(rows, j).text));
    }
    return status;
}

static chd_status take_row(chd_stream *stream, const chd_rows *rows, chd_cells *columns) {
    for (size_t j = 0; j < stream->width; j++) {
        chd_streamed_field *field = &stream->fields[j];
        bool is_text =
            columns[j].first_text ||
            !chd_read_cell(&rows->spelling, chd_field_text(&rows->records, j), &field->number);
        chd_status status = is_text ? take_text(stream, rows, j, &columns[j])
                                    : take_number(stream, rows, j, &columns[j]);
        if (status) {
            return status;
        }
    }
    sum_row(stream, rows->records.line);
    return CHD_OK;
}

static chd_status read_rest(chd_table *table, chd_rows *rows, chd_cells *columns) {
    chd_stream *stream = table->stream;
    size_t last_line = 0;
    chd_status status = CHD_OK;
    while (!status && rows->records.count > 0 && !(status = chd_rows_next(rows)) &&
           rows->records.count > 0) {
        last_line = rows->records.line;
        status = take_row(stream, rows, columns);
    }
    for (size_t j = 0; j < stream->width && !status; j++) {
        status = chd_end_abridging(&stream->fields[j].evidence, &columns[j]);
    }
    chd_running_sums_flush(&stream->sums);
    return status || !last_line ? status : chd_table_record_line(table, table->rows++, last_line);
}

chd_status chd_stream_rest(chd_context *context, chd_rows *rows, chd_cells *columns,
                           chd_table *table) {
    chd_stream *stream = new_stream(rows->width);
    chd_status status = stream ? find_stated_roles(context, rows, stream) : CHD_ERROR_MEMORY;
    size_t j = 0;
    while (!status && j < rows->width && !needs_rows(stream->fields[j].stated, &columns[j])) {
        j++;
    }
    if (!status && j < rows->width && chd_option_is(context, "streaming", "on")) {
        status = CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                          "%s: column %s is discrete, and --streaming on is for Gaussian "
                          "variables; leave it out, or give the column to --exclude",
                          table->source, chd_quote(rows->names[j]).text);
    }
    if (status || j < rows->width) {
        chd_stream_free(stream);
        return status;
    }
    table->stream = stream;
    status = sum_start(table, columns);
    return status ? status : read_rest(table, rows, columns);
}
