/* The outputs of a simulation. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "engine/context.h"
#include "engine/simulate/simulation.h"

enum {
    DECIMALS = 5,
    DECIMAL_SCALE = 100000,
    CELL_SIZE = 24, /* a sign, 19 digits, a point and a separator */
    CELLS_PER_PROGRESS = 1 << 18
};

/* Several times as fast as printf. Returns the end of the text. */
static char *put_number(char *text, double number) {
    long long scaled = llrint(number * DECIMAL_SCALE);
    if (scaled < 0) {
        *text++ = '-';
        scaled = -scaled;
    }
    char digits[CELL_SIZE];
    int count = 0;
    for (; scaled > 0 || count <= DECIMALS; scaled /= 10) {
        digits[count++] = (char)('0' + scaled % 10);
    }
    while (count > 0) {
        if (count == DECIMALS) {
            *text++ = '.';
        }
        *text++ = digits[--count];
    }
    return text;
}

static void put_row(const chd_simulation *simulation, const double *row, char *line, FILE *stream) {
    const chd_network *network = &simulation->truth.network;
    char *end = line;
    for (int column = 0; column < network->vertices; column++) {
        double value = row[simulation->vertex_at[column]];
        if (network->levels) {
            *end++ = (char)('a' + (int)value);
        } else {
            end = put_number(end, value);
        }
        *end++ = column + 1 < network->vertices ? ',' : '\n';
    }
    fwrite(line, 1, end - line, stream);
}

chd_status chd_write_simulated_rows(chd_context *context, const void *body, const char *path,
                                    FILE *stream) {
    (void)path;
    const chd_simulation *simulation = body;
    int columns = simulation->truth.network.vertices;
    double *row = malloc(columns * sizeof *row);
    char *line = malloc((size_t)columns * CELL_SIZE);
    chd_status status = row && line ? CHD_OK : CHD_ERROR_MEMORY;
    for (int column = 1; !status && column <= columns; column++) {
        fprintf(stream, CHD_SIMULATED_NAME "%c", column, column < columns ? ',' : '\n');
    }
    chd_random random = simulation->row_stream;
    uint64_t period = CELLS_PER_PROGRESS / columns;
    for (uint64_t i = 1; !status && i <= simulation->rows && !ferror(stream); i++) {
        chd_network_draw(&simulation->truth.network, &random, row);
        put_row(simulation, row, line, stream);
        double done = (double)i / (double)simulation->rows;
        if (i % period == 0 && !chd_progress(&context->reporter, "drawing rows", done, NAN)) {
            status = CHD_FAIL(&context->reporter, CHD_ERROR_CANCELLED,
                              "stopped after %" PRIu64 " of %" PRIu64 " rows", i, simulation->rows);
        }
    }
    free(row);
    free(line);
    return status;
}

chd_status chd_write_simulated_edges(chd_context *context, const void *body, const char *path,
                                     FILE *stream) {
    (void)context;
    (void)path;
    const chd_edges *edges = &((const chd_simulation *)body)->truth.edges;
    fputs("from,to\n", stream);
    for (size_t e = 0; e < edges->count; e++) {
        fprintf(stream, CHD_SIMULATED_NAME "," CHD_SIMULATED_NAME "\n", edges->items[e].u + 1,
                edges->items[e].v + 1);
    }
    return CHD_OK;
}

chd_status chd_write_simulated_summary(chd_context *context, const void *body, const char *path,
                                       FILE *stream) {
    (void)context;
    (void)path;
    const chd_simulation *simulation = body;
    const chd_truth *truth = &simulation->truth;
    fprintf(stream, "Data    %" PRIu64 " rows of %d ", simulation->rows, truth->network.vertices);
    if (truth->network.levels) {
        fprintf(stream, "discrete variables with %d levels\n", truth->network.levels);
    } else {
        fputs("Gaussian variables\n", stream);
    }
    fprintf(stream, "Graph   %s, %zu edges; ", simulation->shape, truth->edges.count);
    if (simulation->chordal) {
        fprintf(stream, "the largest clique has %d variable%s\n", simulation->largest_clique,
                simulation->largest_clique == 1 ? "" : "s");
    } else {
        fputs("not chordal\n", stream);
    }
    fprintf(stream, "Effect  %.3f, the strength of a typical edge as a correlation\n",
            truth->effect);
    return CHD_OK;
}
