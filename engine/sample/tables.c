/* The CSV outputs of `sample`. */
#include <inttypes.h>
#include <stdlib.h>

#include "engine/sample/report.h"
#include "engine/write/node_table.h"
#include "report/brackets.h"
#include "report/csv.h"
#include "report/matrix.h"

static void write_pair(const chd_data *data, chd_edge pair, FILE *stream) {
    chd_csv_text(stream, data->columns[pair.u].name);
    fputc(',', stream);
    chd_csv_text(stream, data->columns[pair.v].name);
}

chd_status chd_write_sample_edges(chd_context *context, const void *body, const char *path,
                                  FILE *stream) {
    (void)context, (void)path;
    const chd_sample_report *report = body;
    fputs("from,to,probability,standard_error\n", stream);
    for (size_t i = 0; i < report->distribution.pair_count; i++) {
        const chd_pair_estimate *estimate = &report->distribution.pairs[i];
        write_pair(report->data, estimate->pair, stream);
        fputc(',', stream);
        chd_csv_number(stream, estimate->probability);
        fputc(',', stream);
        chd_csv_number(stream, estimate->error);
        fputc('\n', stream);
    }
    return CHD_OK;
}

chd_status chd_write_sample_nodes(chd_context *context, const void *body, const char *path,
                                  FILE *stream) {
    (void)context, (void)path;
    const chd_sample_report *report = body;
    chd_write_node_table(report->data, report->nodes, stream);
    return CHD_OK;
}

chd_status chd_write_sample_adjacency(chd_context *context, const void *body, const char *path,
                                      FILE *stream) {
    (void)path;
    const chd_sample_report *report = body;
    size_t count = report->distribution.pair_count;
    chd_matrix_entry *entries = calloc(count + 1, sizeof *entries);
    if (!entries) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        const chd_pair_estimate *estimate = &report->distribution.pairs[i];
        entries[i] = (chd_matrix_entry){estimate->pair.u, estimate->pair.v, estimate->probability};
    }
    chd_write_matrix(context,
                     &(chd_sparse_matrix){.data = report->data, .entries = entries, .count = count},
                     stream);
    free(entries);
    return CHD_OK;
}

chd_status chd_write_sample_graphs(chd_context *context, const void *body, const char *path,
                                   FILE *stream) {
    (void)context, (void)path;
    const chd_sample_report *report = body;
    fputs("chain,score,edges,model\n", stream);
    for (size_t i = 0; i < report->distribution.draw_count; i++) {
        const chd_draw *draw = &report->distribution.draws[i];
        char *model = chd_brackets_of_edges(report->data, &draw->edges);
        if (!model) {
            return CHD_ERROR_MEMORY;
        }
        fprintf(stream, "%d,", draw->chain + 1);
        chd_csv_number(stream, draw->score);
        fprintf(stream, ",%zu,", draw->edges.count);
        chd_csv_text(stream, model);
        fputc('\n', stream);
        free(model);
    }
    return CHD_OK;
}

chd_status chd_write_sample_trace(chd_context *context, const void *body, const char *path,
                                  FILE *stream) {
    (void)path;
    const chd_distribution *distribution = &((const chd_sample_report *)body)->distribution;
    if (distribution->is_exact) {
        return chd_refuse_trace(context);
    }
    fputs("chain,steps,edges,score\n", stream);
    for (size_t i = 0; i < distribution->trace_count; i++) {
        const chd_trace_mark *mark = &distribution->trace[i];
        fprintf(stream, "%d,%" PRIu64 ",%d,", mark->chain + 1, mark->steps, mark->edges);
        chd_csv_number(stream, mark->score);
        fputc('\n', stream);
    }
    return CHD_OK;
}
