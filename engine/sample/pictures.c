/* The pictures of `sample`: the graph, the heat map and the traces. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/printing.h"
#include "engine/sample/report.h"
#include "report/picture/gnuplot.h"
#include "report/picture/graphviz.h"
#include "report/picture/picture.h"

#define INK "#1f5fa8"

static const double min_drawn = 0.1;

enum {
    MAX_LABELS = 120,
    LABEL_COLUMNS = 20,
    MAX_CELLS = 500 /* along a side; past that a cell shows the highest of its block */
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
        if (estimate->probability >= min_drawn) {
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

/* In points. gnuplot's own margins squeeze the cells when names are long. */
typedef struct frame {
    int font;
    double labels, side; /* to the left of and below the square of cells; and that square */
    double width, height;
} frame;

static frame frame_of(const chd_data *data) {
    frame made = {.font = data->count > 40 ? 7 : 10, .labels = 60, .side = 630};
    if (data->count <= MAX_LABELS) {
        size_t widest = 0;
        for (int v = 0; v < data->count; v++) {
            size_t width = chd_text_width(data->columns[v].name, strlen(data->columns[v].name));
            widest = width > widest ? width : widest;
        }
        made.labels = 16 + 0.75 * made.font * fmin((double)widest, LABEL_COLUMNS + 3);
        made.side = fmax(280, 1.3 * made.font * data->count);
    }
    made.width = made.labels + made.side + 90;
    made.height = made.labels + made.side + 36;
    return made;
}

static void place_cells(frame around, FILE *stream) {
    double far = around.labels + around.side;
    fprintf(stream,
            "set margins at screen %.4f, at screen %.4f, at screen %.4f, at screen %.4f\n"
            "set colorbox user origin screen %.4f, %.4f size screen %.4f, %.4f\n",
            around.labels / around.width, far / around.width, around.labels / around.height,
            far / around.height, (far + 12) / around.width, around.labels / around.height,
            14 / around.width, around.side / around.height);
}

static void label_axis(const chd_data *data, const char *axis, FILE *stream) {
    if (data->count > MAX_LABELS) {
        fprintf(stream, "set %slabel 'variable, in the order of the columns'\n", axis);
        return;
    }
    fprintf(stream, "set %stics font ',%d' scale 0 %s(", axis, frame_of(data).font,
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
    int count = report->data->count, block = (count + MAX_CELLS - 1) / MAX_CELLS;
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
            "END\nunset key\nset xrange [0.5:%d.5]\nset yrange [%d.5:0.5]\n"
            "set cbrange [0:1]\nset cblabel 'probability of an edge'\n"
            "set palette defined (0 'white', 1 '" INK "')\n",
            count, count);
    if (chd_is_in_doubt(&report->distribution)) {
        fputs("set title 'The chains do not agree: do not trust these'\n", stream);
    }
    place_cells(frame_of(report->data), stream);
    label_axis(report->data, "x", stream);
    label_axis(report->data, "y", stream);
    fprintf(stream,
            "b = %d\nplot $cells matrix using (b*($1+0.5)+0.5):(b*($2+0.5)+0.5):3 with image%s\n",
            block, count <= MAX_LABELS ? " pixels" : "");
    return CHD_OK;
}

chd_status chd_write_heat_map(chd_context *context, const void *body, const char *path,
                              FILE *stream) {
    frame around = frame_of(((const chd_sample_report *)body)->data);
    return chd_gnuplot_draw(context, script_heat_map, body, around.width, around.height, path,
                            stream);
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
    fprintf(
        stream,
        "END\nlast = %d\nset multiplot layout 2,1\nset lmargin 11\nset rmargin 4\nset border 3\n"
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
