/* The CSV outputs of a fit. */
#include <inttypes.h>
#include <stdlib.h>

#include "engine/context.h"
#include "engine/write/csv.h"
#include "engine/write/fit_outputs.h"
#include "engine/write/node_table.h"
#include "engine/write/stability.h"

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
        return CHD_FAIL(context, CHD_ERROR_OPTION, "a stated graph has no search to trace");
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

static int compare_edges(const void *first, const void *second) {
    const chd_fitted_edge *a = first, *b = second;
    return a->u != b->u ? a->u - b->u : a->v - b->v;
}

typedef struct fit_matrix {
    const chd_fit *fit;
    matrix which;
} fit_matrix;

static double fit_entry(const void *body, int row, int column) {
    const chd_fit *fit = ((const fit_matrix *)body)->fit;
    matrix which = ((const fit_matrix *)body)->which;
    if (row == column) {
        return which == PRECISION ? fit->precision_diagonal[row] : which == PARTIAL_CORRELATIONS;
    }
    chd_fitted_edge pair = {.u = row < column ? row : column, .v = row < column ? column : row};
    const chd_fitted_edge *edge =
        fit->edge_count ? bsearch(&pair, fit->edges, fit->edge_count, sizeof pair, compare_edges)
                        : NULL;
    if (!edge || which == ADJACENCY) {
        return edge != NULL;
    }
    return which == PRECISION ? edge->precision : edge->strength;
}

void chd_write_matrix(const chd_data *data, chd_matrix_entry *entry, const void *body,
                      FILE *stream) {
    chd_csv_text(stream, "");
    for (int column = 0; column < data->count; column++) {
        fputc(',', stream);
        chd_csv_text(stream, data->columns[column].name);
    }
    fputc('\n', stream);
    for (int row = 0; row < data->count && !ferror(stream); row++) {
        chd_csv_text(stream, data->columns[row].name);
        for (int column = 0; column < data->count; column++) {
            double value = entry(body, row, column);
            if (value == 0) {
                fputs(",0", stream); /* nearly all of a wide matrix */
            } else {
                next_number(stream, value);
            }
        }
        fputc('\n', stream);
    }
}

static chd_status write_matrix(const chd_fit *fit, matrix which, FILE *stream) {
    chd_write_matrix(fit->data, fit_entry, &(fit_matrix){fit, which}, stream);
    return CHD_OK;
}

chd_status chd_check_gaussian(chd_context *context, const char *output, const chd_data *data) {
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels) {
            return CHD_FAIL(context, CHD_ERROR_OPTION,
                            "--%s needs Gaussian data, and '%s' is discrete; --edges gives the "
                            "strengths for any data",
                            output, data->columns[v].name);
        }
    }
    return CHD_OK;
}

chd_status chd_write_adjacency(chd_context *context, const void *body, const char *path,
                               FILE *stream) {
    (void)context, (void)path;
    return write_matrix(body, ADJACENCY, stream);
}

chd_status chd_write_precision(chd_context *context, const void *body, const char *path,
                               FILE *stream) {
    (void)path;
    const chd_fit *fit = body;
    chd_status status = chd_check_gaussian(context, "precision", fit->data);
    return status ? status : write_matrix(fit, PRECISION, stream);
}

chd_status chd_write_partial_correlations(chd_context *context, const void *body, const char *path,
                                          FILE *stream) {
    (void)path;
    const chd_fit *fit = body;
    chd_status status = chd_check_gaussian(context, "partial-correlations", fit->data);
    return status ? status : write_matrix(fit, PARTIAL_CORRELATIONS, stream);
}
