/* The CSV outputs of a fit. */
#include <inttypes.h>
#include <stdlib.h>

#include "engine/context.h"
#include "engine/write/fit_outputs.h"
#include "engine/write/node_table.h"
#include "engine/write/stability.h"
#include "report/csv.h"
#include "report/matrix.h"

static void next_number(FILE *stream, double number) {
    fputc(',', stream);
    chd_csv_number(stream, number);
}

chd_status chd_write_edges(chd_context *context, const void *body, const char *path, FILE *stream) {
    (void)context, (void)path;
    const chd_fit *fit = body;
    bool mixed = chd_fit_is_mixed(fit);
    fprintf(stream, "from,to,strength,support%s%s\n", mixed ? ",measure" : "",
            fit->bootstrap ? CHD_STABILITY_COLUMNS : "");
    for (size_t e = 0; e < fit->edge_count; e++) {
        const chd_fitted_edge *edge = &fit->edges[e];
        chd_csv_text(stream, fit->data->columns[edge->u].name);
        fputc(',', stream);
        chd_csv_text(stream, fit->data->columns[edge->v].name);
        next_number(stream, edge->strength);
        next_number(stream, edge->support);
        if (mixed) {
            fprintf(stream, ",%s", chd_measure_name(edge));
        }
        if (fit->bootstrap) {
            chd_write_stability_cells(fit, edge->u, edge->v, stream);
        }
        fputc('\n', stream);
    }
    return CHD_OK;
}

chd_status chd_write_nodes(chd_context *context, const void *body, const char *path, FILE *stream) {
    (void)context, (void)path;
    const chd_fit *fit = body;
    chd_write_node_table(fit->data, fit->nodes, stream);
    return CHD_OK;
}

chd_status chd_write_trace(chd_context *context, const void *body, const char *path, FILE *stream) {
    (void)path;
    const chd_fit *fit = body;
    if (!fit->searched) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "a stated graph has no search to trace");
    }
    fputs("seconds,steps,score\n", stream);
    for (size_t i = 0; i < fit->outcome.trace_count; i++) {
        const chd_trace_point *point = &fit->outcome.trace[i];
        fprintf(stream, "%.6f,%" PRIu64, point->seconds, point->steps);
        next_number(stream, point->score);
        fputc('\n', stream);
    }
    return CHD_OK;
}

typedef enum matrix {
    ADJACENCY,
    PRECISION,
    PARTIAL_CORRELATIONS
} matrix;

static chd_status write_matrix(const chd_context *context, const chd_fit *fit, matrix which,
                               FILE *stream) {
    chd_matrix_entry *entries = calloc(fit->edge_count + 1, sizeof *entries);
    if (!entries) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t e = 0; e < fit->edge_count; e++) {
        const chd_fitted_edge *edge = &fit->edges[e];
        entries[e] = (chd_matrix_entry){edge->u, edge->v,
                                        which == ADJACENCY   ? 1
                                        : which == PRECISION ? edge->precision
                                                             : edge->strength};
    }
    chd_sparse_matrix sparse = {fit->data, entries, fit->edge_count,
                                which == PRECISION ? fit->precision_diagonal : NULL,
                                which == PARTIAL_CORRELATIONS};
    chd_write_matrix(context, &sparse, stream);
    free(entries);
    return CHD_OK;
}

chd_status chd_check_gaussian(chd_context *context, const char *output, const chd_data *data) {
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels) {
            return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                            "--%s needs Gaussian data, and '%s' is discrete; --edges gives the "
                            "strengths for any data",
                            output, data->columns[v].name);
        }
    }
    return CHD_OK;
}

chd_status chd_write_adjacency(chd_context *context, const void *body, const char *path,
                               FILE *stream) {
    (void)path;
    return write_matrix(context, body, ADJACENCY, stream);
}

chd_status chd_write_precision(chd_context *context, const void *body, const char *path,
                               FILE *stream) {
    (void)path;
    const chd_fit *fit = body;
    chd_status status = chd_check_gaussian(context, "precision", fit->data);
    return status ? status : write_matrix(context, fit, PRECISION, stream);
}

chd_status chd_write_partial_correlations(chd_context *context, const void *body, const char *path,
                                          FILE *stream) {
    (void)path;
    const chd_fit *fit = body;
    chd_status status = chd_check_gaussian(context, "partial-correlations", fit->data);
    return status ? status : write_matrix(context, fit, PARTIAL_CORRELATIONS, stream);
}
