/* The steps of preparation that need rows, for a streamed table, which has their sums instead. */
#include <stdlib.h>

#include "data/read/stream.h"
#include "data/relations.h"

static const chd_streamed_field *field_of(const chd_table *table, int column) {
    return &table->stream->fields[table->stream->column_fields[column]];
}

static void leave_out_constants(chd_preparation *work, bool among_kept) {
    const chd_table *table = work->table;
    for (int j = 0; j < table->count; j++) {
        const chd_streamed_field *field = field_of(table, j);
        const chd_summed *summed = field->summed < 0 ? NULL : &table->stream->summed[field->summed];
        /* A variable that was not summed has one label. */
        bool varies =
            summed && (among_kept ? summed->max > summed->min : field->evidence.distinct > 1);
        if (chd_is_variable(work->roles[j]) && !varies) {
            work->roles[j] = CHD_ROLE_CONSTANT;
        }
    }
}

/* Labels that all differed in the file's start, or were all one, may prove discrete after all. */
static chd_status check_none_is_discrete(const chd_preparation *work) {
    const chd_table *table = work->table;
    for (int j = 0; j < table->count; j++) {
        if (work->roles[j] == CHD_ROLE_DISCRETE && table->columns[j].labels.count > 1) {
            return chd_fail_for_surprise(
                work->context, table->stream,
                chd_snippet_of("%s: column %s proves to be discrete only after line %zu",
                               table->source, chd_quote(chd_table_name(table, j)).text,
                               table->lines[table->rows - 2]));
        }
    }
    return CHD_OK;
}

chd_status chd_keep_summed_rows(chd_preparation *work) {
    const chd_stream *stream = work->table->stream;
    chd_data *data = work->data;
    data->rows = stream->sums.rows;
    data->rows_dropped = stream->rows - data->rows;
    data->n = (double)data->rows;
    chd_status status = check_none_is_discrete(work);
    leave_out_constants(work, false);
    status = status ? status : chd_account_for_rows(work);
    if (!status) {
        leave_out_constants(work, true);
    }
    return status;
}

/* `places` gets each variable's index among the sums. */
static chd_status check_values(const chd_preparation *work, size_t *places) {
    const chd_table *table = work->table;
    chd_status status = CHD_OK;
    for (int j = 0; j < table->count && !status; j++) {
        if (chd_is_variable(work->roles[j])) {
            *places = field_of(table, j)->summed;
            const chd_summed *summed = &table->stream->summed[*places++];
            chd_snippet place =
                chd_place_in_file(table->source, summed->oversize_line, chd_table_name(table, j));
            status = summed->oversize != 0
                         ? chd_fail_for_size(work->context, place, summed->oversize)
                         : chd_check_range(work, j, summed->min, summed->max);
        }
    }
    return status;
}

chd_status chd_take_sums(chd_preparation *work) {
    const chd_stream *stream = work->table->stream;
    const chd_running_sums *sums = &stream->sums;
    chd_data *data = work->data;
    size_t count = (size_t)data->count, *places = calloc(count, sizeof *places);
    data->covariance = calloc(count * count, sizeof *data->covariance);
    work->marks = calloc(count, sizeof *work->marks);
    chd_status status =
        places && data->covariance && work->marks ? check_values(work, places) : CHD_ERROR_MEMORY;
    for (size_t u = 0; u < count && !status; u++) {
        for (size_t v = 0; v < count; v++) {
            data->covariance[u * count + v] =
                chd_running_product(sums, places[u], places[v]) / (data->n - 1);
        }
        data->columns[u].mean = chd_running_mean(sums, places[u]);
        work->marks[u] =
            (chd_marks){.scale = stream->summed[places[u]].scale,
                        .key = chd_running_product(sums, places[u], stream->summed_count),
                        .check = chd_running_product(sums, places[u], stream->summed_count + 1)};
    }
    data->layout = CHD_LAYOUT_STREAMED;
    data->rows = 0;
    free(places);
    return status;
}
