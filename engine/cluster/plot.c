/* The picture of the groups: scatter plots of the variables that part them best, in pairs, or for
 * one variable a histogram. */
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "engine/cluster/clustering.h"
#include "engine/options.h"
#include "report/page.h"
#include "report/picture/format.h"
#include "report/picture/gnuplot.h"

enum {
    MAX_AXES = 4,
    MAX_DRAWN = 2500, /* points, about */
    MIN_DRAWN = 25,   /* of a group, about, however small its share */
    MAX_IN_KEY = 7,
    OUTLINE_POINTS = 72,
    BINS = 40
};

/* In points. */
static const double left = 58, bottom = 50, top = 12, missing = 9, key_width = 135;

/* The χ² on two degrees of freedom below which lies 95%: −2 log 0.05. */
static const double outline_level = 5.991464547;

/* Okabe and Ito's colours, which stay apart under colour blindness, less their yellow. With the
 * shapes, which also serve in grey, they tell 35 groups apart. */
static const char *const colours[] = {"0072b2", "d55e00", "009e73", "cc79a7",
                                      "e69f00", "56b4e9", "333333"};
static const int shapes[] = {7, 9, 5, 13, 11};

typedef struct chart {
    const chd_clustering *of;
    int groups, axes, variables[MAX_AXES];
    double min[MAX_AXES], max[MAX_AXES];
    double panel, width, height;
} chart;

static double value_at(const chart *view, int point, int axis) {
    const chd_cloud *cloud = &view->of->cloud;
    int v = view->variables[axis];
    return cloud->centres[v] + cloud->deviations[v] * cloud->points[(size_t)point * cloud->k + v];
}

static const char *colour_of(int group) {
    return colours[group % CHD_COUNT_OF(colours)];
}

static chart lay_out(const chd_clustering *clustering) {
    chart view = {clustering, .groups = clustering->outcome.best.count};
    view.axes = chd_telling_variables(clustering, MAX_AXES, view.variables);
    for (int a = 0; a < view.axes; a++) {
        double min = INFINITY, max = -INFINITY;
        for (int i = 0; i < clustering->cloud.count; i++) {
            min = fmin(min, value_at(&view, i, a));
            max = fmax(max, value_at(&view, i, a));
        }
        for (int g = 0, v = view.variables[a]; g < view.groups; g++) {
            double reach = sqrt(outline_level * fmax(chd_group_covariance(clustering, g, v, v), 0));
            min = fmin(min, chd_group_mean(clustering, g, v) - reach);
            max = fmax(max, chd_group_mean(clustering, g, v) + reach);
        }
        view.min[a] = min - 0.04 * (max - min);
        view.max[a] = max + 0.04 * (max - min);
    }
    int side = view.axes > 2 ? view.axes - 1 : 1;
    double extent = side > 2 ? 420 : side > 1 ? 360 : 280;
    view.panel = (extent - (side - 1) * missing) / side;
    view.width = left + extent + (side > 1 ? top : key_width);
    view.height = bottom + extent + top;
    return view;
}

static void write_axis(const chart *view, char name, int axis, bool is_labelled, FILE *stream) {
    /* The least of 1, 2 or 5 times a power of ten that leaves each figure its room. */
    double rough = (view->max[axis] - view->min[axis]) * 30 / view->panel;
    double power = pow(10, floor(log10(rough))), leading = rough / power;
    double step = power * (leading > 5 ? 10 : leading > 2 ? 5 : 2);
    fprintf(stream, "set %crange [%.16e:%.16e]\nset %ctics %.0e format '%s'\nset %clabel ", name,
            view->min[axis], view->max[axis], name, step, is_labelled ? "%.10g" : "", name);
    const chd_column *column = &view->of->data->columns[view->of->columns[view->variables[axis]]];
    chd_gnuplot_string(stream, is_labelled ? column->name : "", (size_t)(view->panel / 6));
    fputc('\n', stream);
}

static void place_panel(const chart *view, int across, int up, FILE *stream) {
    double x = left + across * (view->panel + missing), y = bottom + up * (view->panel + missing);
    fprintf(stream,
            "set lmargin at screen %f; set rmargin at screen %f\n"
            "set bmargin at screen %f; set tmargin at screen %f\n",
            x / view->width, (x + view->panel) / view->width, y / view->height,
            (y + view->panel) / view->height);
}

/* A large cloud is thinned by a hash, which shows no pattern. */
static void write_points(const chart *view, int group, FILE *stream) {
    const chd_grouping *groups = &view->of->outcome.best;
    int count = view->of->cloud.count;
    double share = fmax((double)MAX_DRAWN / count,
                        (double)MIN_DRAWN / chd_grouping_at(groups, group)->members);
    fprintf(stream, "$group%d << END\n", group);
    for (int i = 0; i < count; i++) {
        if (groups->labels[i] == group && (double)chd_scramble(i) * 0x1p-64 <= share) {
            for (int a = 0; a < view->axes; a++) {
                fprintf(stream, "%.15g%c", value_at(view, i, a), a + 1 < view->axes ? ' ' : '\n');
            }
        }
    }
    fputs("END\n", stream);
}

/* The ellipse is the unit circle under the Cholesky factor of the group's covariance. */
static void write_outline(const chart *view, int group, int x, int y, FILE *stream) {
    int u = view->variables[x], v = view->variables[y];
    double across = sqrt(outline_level * fmax(chd_group_covariance(view->of, group, u, u), 0));
    double shear =
        across > 0 ? outline_level * chd_group_covariance(view->of, group, u, v) / across : 0;
    double up =
        sqrt(fmax(outline_level * chd_group_covariance(view->of, group, v, v) - shear * shear, 0));
    fprintf(stream, "$outline%d << END\n", group);
    for (int i = 0; i <= OUTLINE_POINTS; i++) {
        double angle = 2 * M_PI * i / OUTLINE_POINTS;
        fprintf(stream, "%.15g %.15g\n", chd_group_mean(view->of, group, u) + across * cos(angle),
                chd_group_mean(view->of, group, v) + shear * cos(angle) + up * sin(angle));
    }
    fputs("END\n", stream);
}

static void write_marker(int group, double size, const char *transparency, FILE *stream) {
    fprintf(stream, " with points pointtype %d pointsize %.2f linecolor '#%s%s'",
            shapes[group % CHD_COUNT_OF(shapes)], size, transparency, colour_of(group));
}

static void write_panel(const chart *view, int x, int y, FILE *stream) {
    place_panel(view, x, view->axes - 1 - y, stream);
    write_axis(view, 'x', x, y == view->axes - 1, stream);
    write_axis(view, 'y', y, x == 0, stream);
    for (int g = 0; g < view->groups; g++) {
        write_outline(view, g, x, y, stream);
    }
    double crowd = fmin(view->of->cloud.count, MAX_DRAWN) / (view->panel * view->panel);
    fputs("plot ", stream);
    for (int g = 0; g < view->groups; g++) {
        fprintf(stream, "$group%d using %d:%d notitle", g, x + 1, y + 1);
        write_marker(g, fmin(0.55, 0.125 * pow(crowd, -0.22)), "50", stream);
        fputs(", ", stream);
    }
    for (int g = 0; g < view->groups; g++) {
        fprintf(stream, "$outline%d notitle with lines linewidth 1.3 linecolor '#%s'%s", g,
                colour_of(g), g + 1 < view->groups ? ", " : "\n");
    }
}

/* In an empty plot of its own, as gnuplot cuts a key to the height of its plot. */
static void write_key(const chart *view, FILE *stream) {
    static const char remark[] = "keyentry with points pointtype 0 linecolor 'white' title";
    fputs("unset border; unset tics; unset xlabel; unset ylabel\n"
          "set tmargin at screen 1; set bmargin at screen 0\nplot [0:1][0:1] ",
          stream);
    for (int g = 0; g < view->groups && g < MAX_IN_KEY; g++) {
        fprintf(stream, "NaN title 'group %d (%s)'", g + 1, CHD_FIGURE(view->of->group_rows[g], 0));
        write_marker(g, 0.7, "", stream);
        fputs(", ", stream);
    }
    if (view->groups > MAX_IN_KEY) {
        fprintf(stream, "%s 'and %d more', ", remark, view->groups - MAX_IN_KEY);
    }
    if (view->axes > 1 && view->of->cloud.count > MAX_DRAWN) {
        fprintf(stream, "%s 'a sample is drawn', ", remark);
    }
    fputs(view->axes > 1 ? "NaN title '95% ellipse' with lines linewidth 1.3 linecolor '#555555'\n"
                         : "NaN notitle\n",
          stream);
}

static void write_scatter(const chart *view, FILE *stream) {
    for (int g = 0; g < view->groups; g++) {
        write_points(view, g, stream);
    }
    for (int y = 1; y < view->axes; y++) {
        for (int x = 0; x < y; x++) {
            write_panel(view, x, y, stream);
        }
    }
}

/* Bars are stacked by drawing each group's running total behind those before it. They span whole
 * recording steps, or rounded values would make a comb. */
static void write_histogram(const chart *view, FILE *stream) {
    const chd_cloud *cloud = &view->of->cloud;
    double step = cloud->steps[0], heights[BINS + 1] = {0};
    double width = step * ceil((view->max[0] - view->min[0]) / BINS / step);
    double start = value_at(view, 0, 0) - step / 2;
    for (int g = 0; g < view->groups; g++) {
        for (int i = 0; i < cloud->count; i++) {
            int bin = (int)fmin((value_at(view, i, 0) - start) / width, BINS);
            heights[bin] += view->of->outcome.best.labels[i] == g ? cloud->weights[i] : 0;
        }
        fprintf(stream, "$group%d << END\n", g);
        for (int bin = 0; bin <= BINS; bin++) {
            fprintf(stream, "%.15g %.15g\n", start + (bin + 0.5) * width, heights[bin]);
        }
        fputs("END\n", stream);
    }
    place_panel(view, 0, 0, stream);
    write_axis(view, 'x', 0, true, stream);
    fputs("set ylabel 'rows'\nset yrange [0:*]\n"
          "set style fill solid border linecolor 'white'\nplot ",
          stream);
    for (int g = view->groups; g-- > 0;) {
        fprintf(stream, "$group%d notitle with boxes linecolor '#%s'%s", g, colour_of(g),
                g ? ", " : "\n");
    }
}

static chd_status write_script(chd_context *context, const void *body, const char *path,
                               FILE *stream) {
    (void)context, (void)path;
    const chart *view = body;
    fprintf(stream,
            "set border 15 linecolor '#888888'\n"
            "set tics nomirror out scale 0.5 textcolor '#333333'\n"
            "set key at screen %f,%f left top Left reverse samplen 1 spacing 1.05\n"
            "set xtics offset 0,0.2; set xlabel offset 0,0.5\nset multiplot\n",
            1 - (key_width - 8) / view->width, 1 - top / view->height);
    (view->axes > 1 ? write_scatter : write_histogram)(view, stream);
    write_key(view, stream);
    fputs("unset multiplot\n", stream);
    return CHD_OK;
}

/* Past Latin, Greek and Cyrillic, UTF-8 characters start with a byte from 0xd5 on; 0xe1 and 0xe2
 * start more Latin and the symbols. gnuplot draws the box for a character without a font far too
 * large. */
static void note_rare_characters(const chd_context *context, const chart *view) {
    for (int a = 0; a < view->axes; a++) {
        const char *name = view->of->data->columns[view->of->columns[view->variables[a]]].name;
        for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
            if (*at >= 0xd5 && *at != 0xe1 && *at != 0xe2) {
                chd_note(&context->reporter,
                         "If the picture has black blots, no installed font has the characters of "
                         "%s. Install one, or write .svg.",
                         chd_quote(name).text);
                return;
            }
        }
    }
}

chd_status chd_write_cluster_plot(chd_context *context, const void *body, const char *path,
                                  FILE *stream) {
    chart view = lay_out(body);
    if (chd_picture_format_of(path) != CHD_FORMAT_SVG) {
        note_rare_characters(context, &view);
    }
    return chd_gnuplot_draw(context, write_script, &view, view.width, view.height, path, stream);
}
