/* The pictures of `sample`: the graph, the heat map and the traces. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "engine/sample/report.h"
#include "engine/write/picture/gnuplot.h"
#include "engine/write/picture/graphviz.h"
#include "engine/write/picture/picture.h"

#define INK "#1f5fa8"

static const double least_drawn = 0.1;

enum {
    MOST_LABELS = 120,
    LABEL_COLUMNS = 20,
    MOST_CELLS = 500 /* along a side; past that a cell shows the highest of its block */
};

static const chd_edge_scale probability = {"probability", INK, NULL, fabs};
static const chd_edge_scale doubtful = {"probability, from chains that do not agree", INK, NULL,
                                        fabs};

static chd_status write_as_picture(chd_context *context, const chd_sample_report *report,
                                   chd_writer *write, FILE *stream) {
    chd_drawn_edge *edges = calloc(report->distribution.pair_count + 1, sizeof *edges);
    if (!edges) {
        return CHD_ERROR_MEMORY;
    }
    chd_picture picture = {report->data, edges, 0, "no more likely than not", report->nodes};
    const chd_edge_scale *scale = chd_is_in_doubt(&report->distribution) ? &doubtful : &probability;
    for (size_t i = 0; i < report->distribution.pair_count; i++) {
        const chd_pair_estimate *estimate = &report->distribution.pairs[i];
        if (estimate->probability >= least_drawn) {
            edges[picture.edge_count++] =
                (chd_drawn_edge){estimate->pair.u, estimate->pair.v, estimate->probability, scale,
                                 .dashed = estimate->probability <= 0.5};
        }
    }
    chd_status status = write(context, &picture, NULL, stream);
    free(edges);
    return status;
}

chd_status chd_write_sample_dot(chd_context *context, const void *body, const char *path,
                                FILE *stream) {
    (void)path;
    return write_as_picture(context, body, chd_write_picture_dot, stream);
}

chd_status chd_write_sample_positions(chd_context *context, const void *body, const char *path,
                                      FILE *stream) {
    (void)path;
    return write_as_picture(context, body, chd_write_picture_positions, stream);
}

chd_status chd_write_sample_plot(chd_context *context, const void *body, const char *path,
                                 FILE *stream) {
    return chd_graphviz_draw(context, chd_write_sample_dot, body, path, stream);
}

static void label_axis(const chd_data *data, const char *axis, FILE *stream) {
    if (data->count > MOST_LABELS) {
        fprintf(stream, "set %slabel 'variable, in the order of the columns'\n", axis);
        return;
    }
    fprintf(stream, "set %stics font ',%d' scale 0 %s(", axis, data->count > 40 ? 7 : 10,
            *axis == 'x' ? "rotate by 90 right " : "");
    for (int v = 0; v < data->count; v++) {
        fputs(v ? ", " : "", stream);
        chd_gnuplot_string(stream, data->columns[v].name, LABEL_COLUMNS);
        fprintf(stream, " %d", v + 1);
    }
    fputs(")\n", stream);
}

static chd_status script_heat_map(chd_context *context, const void *body, const char *path,
                                  FILE *stream) {
    (void)context, (void)path;
    const chd_sample_report *report = body;
    int count = report->data->count, block = (count + MOST_CELLS - 1) / MOST_CELLS;
    int side = (count + block - 1) / block + 1; /* an image needs two rows */
    float *cells = calloc((size_t)side * side, sizeof *cells);
    if (!cells) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < report->distribution.pair_count; i++) {
        const chd_pair_estimate *estimate = &report->distribution.pairs[i];
        int u = estimate->pair.u / block, v = estimate->pair.v / block;
        cells[u * side + v] = cells[v * side + u] =
            fmaxf(cells[u * side + v], (float)estimate->probability);
    }
    fputs("$cells << END\n", stream);
    for (int i = 0; i < side * side; i++) {
        fprintf(stream, "%.3g%c", cells[i], (i + 1) % side ? ' ' : '\n');
    }
    free(cells);
    fprintf(stream,
            "END\nunset key\nset size square\nset xrange [0.5:%d.5]\nset yrange [%d.5:0.5]\n"
            "set cbrange [0:1]\nset cblabel 'probability of an edge'\n"
            "set palette defined (0 'white', 1 '" INK "')\n",
            count, count);
    if (chd_is_in_doubt(&report->distribution)) {
        fputs("set title 'The chains do not agree: do not trust these'\n", stream);
    }
    label_axis(report->data, "x", stream);
    label_axis(report->data, "y", stream);
    fprintf(stream,
            "b = %d\nplot $cells matrix using (b*($1+0.5)+0.5):(b*($2+0.5)+0.5):3 with image%s\n",
            block, count <= MOST_LABELS ? " pixels" : "");
    return CHD_OK;
}

chd_status chd_write_heat_map(chd_context *context, const void *body, const char *path,
                              FILE *stream) {
    int count = ((const chd_sample_report *)body)->data->count;
    double side = count > MOST_LABELS ? 720 : fmax(360, 120 + (count > 40 ? 8.0 : 13.0) * count);
    return chd_gnuplot_draw(context, script_heat_map, body, side + 70, side, path, stream);
}

static chd_status script_traces(chd_context *context, const void *body, const char *path,
                                FILE *stream) {
    (void)context, (void)path;
    const chd_distribution *distribution = &((const chd_sample_report *)body)->distribution;
    fputs("$trace << END\n", stream);
    for (size_t i = 0; i < distribution->trace_count; i++) {
        const chd_trace_mark *mark = &distribution->trace[i];
        fprintf(stream, "%s%" PRIu64 " %.6f %d\n", i && mark->chain != mark[-1].chain ? "\n\n" : "",
                mark->steps, mark->score - distribution->graphs->score, mark->edges);
    }
    fprintf(stream,
            "END\nlast = %d\nset multiplot layout 2,1\nset lmargin 11\nset border 3\n"
            "set tics nomirror out\nset format x '%%.1s%%c'\nset offsets 0, 0, 1, 1\n"
            "set key %s\nset ylabel 'score less the best drawn'\n"
            "plot for [c=0:last] $trace index c using 1:2 with lines title 'chain '.(c+1)\n"
            "unset key\nset ylabel 'edges'\nset xlabel 'steps of each chain; burn-in is "
            "not shown'\nplot for [c=0:last] $trace index c using 1:3 with lines\n"
            "unset multiplot\n",
            distribution->chains - 1, distribution->chains <= 8 ? "above" : "off");
    return CHD_OK;
}

chd_status chd_write_trace_plot(chd_context *context, const void *body, const char *path,
                                FILE *stream) {
    return ((const chd_sample_report *)body)->distribution.is_exact
               ? chd_refuse_trace(context)
               : chd_gnuplot_draw(context, script_traces, body, 600, 420, path, stream);
}
