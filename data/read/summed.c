/* The steps of preparation that need rows, for a streamed table, which has their sums instead. */
#include <stdlib.h>

#include "data/limits.h"
#include "data/read/stream.h"
#include "data/relations.h"

static const chd_streamed_field *field_of(const chd_stream *stream, int column) {
    return &stream->fields[stream->column_fields[column]];
}

static void leave_out_constants(chd_preparation *work, const chd_stream *stream, bool among_kept) {
    const chd_table *table = work->table;
    for (int j = 0; j < table->count; j++) {
        const chd_streamed_field *field = field_of(stream, j);
        const chd_summed *summed = field->summed < 0 ? NULL : &stream->summed[field->summed];
        /* A variable that was not summed has one label. */
        bool varies =
            summed && (among_kept ? summed->max > summed->min : field->evidence.distinct > 1);
        if (chd_is_variable(work->roles[j]) && !varies) {
            work->roles[j] = CHD_ROLE_CONSTANT;
        }
    }
}

/* Labels that all differed in the file's start, or were all one, may prove discrete after all. */
static chd_status check_none_is_discrete(const chd_preparation *work, chd_stream *stream) {
    const chd_table *table = work->table;
    for (int j = 0; j < table->count; j++) {
        if (work->roles[j] == CHD_ROLE_DISCRETE && table->columns[j].labels.count > 1) {
            return chd_fail_for_late_change(
                work->reporter, stream,
                CHD_FORMAT("%s: column %s proves to be discrete only after line %zu", table->source,
                           CHD_QUOTE(chd_table_name(table, j)),
                           chd_table_line(table, table->rows - 2)));
        }
    }
    return CHD_OK;
}

/* A column that is left out drops no row, but those that it dropped were never summed. */
static chd_status check_none_dropped_in_vain(const chd_preparation *work, chd_stream *stream) {
    for (int j = 0; j < work->table->count && stream->sums.rows >= CHD_MIN_SAMPLE; j++) {
        int k = field_of(stream, j)->summed;
        if (k >= 0 && stream->summed[k].missing_rule == CHD_RULE_DROP_ROWS &&
            !(stream->summed[k].max > stream->summed[k].min)) {
            return chd_fail_for_late_change(
                work->reporter, stream,
                CHD_FORMAT("%s: column %s dropped rows and is constant in the others",
                           work->table->source, CHD_QUOTE(chd_table_name(work->table, j))));
        }
    }
    return CHD_OK;
}

static chd_rehearsed *rehearsed_of(const chd_stream *stream, int column) {
    return &stream->rehearsal.fields[stream->column_fields[column]];
}

static chd_status check_start_was_typical(const chd_preparation *work, chd_stream *stream) {
    for (int j = 0; j < work->table->count; j++) {
        if (chd_is_variable(work->roles[j]) &&
            chd_belies_start(rehearsed_of(stream, j), work->data->n)) {
            const chd_summed *summed = &stream->summed[field_of(stream, j)->summed];
            return chd_fail_for_late_change(
                work->reporter, stream,
                CHD_FORMAT("%s: the values of column %s, from %.6g to %.6g, are not distributed as "
                           "in its first rows",
                           work->table->source, CHD_QUOTE(chd_table_name(work->table, j)),
                           summed->min, summed->max));
        }
    }
    return CHD_OK;
}

/* Ranks hide a linear relation from the sums, so those of the start stand. */
static void leave_out_derived(chd_preparation *work, const chd_stream *stream) {
    chd_text *names = CHD_SHORT_TEXT;
    for (int j = 0; j < work->table->count && stream->rehearsal.has_ranks; j++) {
        if (chd_is_variable(work->roles[j]) && rehearsed_of(stream, j)->is_derived) {
            work->roles[j] = CHD_ROLE_DERIVED;
            chd_text_add_quoted_item(names, chd_table_name(work->table, j));
        }
    }
    if (names->items > 0) {
        chd_note(
            work->reporter,
            "Left out %s, which other columns determine. To keep one, state its type with --type.",
            chd_text_end_items(names));
    }
}

static void move_margins(const chd_preparation *work, chd_stream *stream) {
    chd_text *names = CHD_SHORT_TEXT;
    for (int v = 0; v < work->data->count; v++) {
        chd_column *column = &work->data->columns[v];
        chd_rehearsed *field = rehearsed_of(stream, work->profiles[v].source);
        column->transform = field->margin;
        column->is_ranked = field->margin.values != NULL;
        field->margin = (chd_transform){0};
        if (column->is_ranked) {
            chd_text_add_quoted_item(names, column->name);
        }
    }
    if (names->items > 0) {
        chd_note(work->reporter,
                 "Used the normal scores of %s, whose values are far from normal, among the first "
                 "rows. To take columns as they are, use --type gaussian.",
                 chd_text_end_items(names));
    }
    if (stream->rehearsal.has_weights) {
        chd_warn(
            work->reporter,
            "The rows differ in scale, but --streaming on cannot downweight the outlying ones.");
    }
}

static chd_status keep_summed_rows(chd_preparation *work, chd_stream *stream) {

    chd_data *data = work->data;
    data->rows = stream->sums.rows;
    data->rows_dropped = stream->rows - data->rows;
    data->n = (double)data->rows;
    chd_status status = check_none_is_discrete(work, stream);
    leave_out_constants(work, stream, false);
    status = status ? status : check_none_dropped_in_vain(work, stream);
    status = status ? status : chd_account_for_rows(work);
    if (!status) {
        leave_out_constants(work, stream, true);
        leave_out_derived(work, stream);
    }
    return status;
}

/* `places` gets each variable's index among the sums. */
static chd_status check_values(const chd_preparation *work, const chd_stream *stream,
                               size_t *places) {
    const chd_table *table = work->table;
    chd_status status = CHD_OK;
    for (int j = 0; j < table->count && !status; j++) {
        if (chd_is_variable(work->roles[j])) {
            *places = field_of(stream, j)->summed;
            const chd_summed *summed = &stream->summed[*places++];
            const char *place =
                CHD_FILE_PLACE(table->source, summed->oversize_line, chd_table_name(table, j));
            status = summed->oversize != 0
                         ? chd_fail_for_size(work->reporter, place, summed->oversize)
                         : chd_check_range(work, j, summed->min, summed->max);
        }
    }
    return status;
}

static chd_status move_sums(chd_preparation *work, const chd_stream *stream) {

    const chd_running_sums *sums = &stream->sums;
    chd_data *data = work->data;
    size_t count = (size_t)data->count, *places = calloc(count, sizeof *places);
    data->covariance = calloc(count * count, sizeof *data->covariance);
    work->summaries = calloc(count, sizeof *work->summaries);
    chd_status status = places && data->covariance && work->summaries
                            ? check_values(work, stream, places)
                            : CHD_ERROR_MEMORY;
    for (size_t u = 0; u < count && !status; u++) {
        for (size_t v = 0; v < count; v++) {
            data->covariance[u * count + v] =
                chd_running_product(sums, places[u], places[v]) / (data->n - 1);
        }
        data->columns[u].mean = chd_running_mean(sums, places[u]);
        work->summaries[u] = (chd_row_summary){
            .scale = stream->summed[places[u]].scale,
            .key = chd_running_product(sums, places[u], stream->summed_count),
            .check = chd_running_product(sums, places[u], stream->summed_count + 1)};
    }
    data->layout = CHD_LAYOUT_STREAMED;
    data->rows = 0;
    free(places);
    return status;
}

chd_status chd_take_sums(chd_preparation *work, chd_stream *stream) {
    double squared = (double)stream->summed_count * (double)stream->summed_count;
    chd_status status = chd_apply_types(work);
    status = status ? status : keep_summed_rows(work, stream);
    status = status ? status : chd_name_columns(work);
    status = status ? status
                    : chd_reserve_memory(work, 2 * sizeof(double) * squared, "its cross products",
                                         "choose fewer columns");
    status = status ? status : move_sums(work, stream);
    status = status ? status : check_start_was_typical(work, stream);
    if (!status) {
        move_margins(work, stream);
    }
    return status;
}
