#include "report/picture/scatter.h"

#include <math.h>

#include "base/random.h"
#include "report/picture/chart.h"
#include "report/remarks.h"

enum {
    MAX_DRAWN = 2500, /* points, about */
    MIN_DRAWN = 25,   /* of a group, about, however small it is */
    MAX_IN_KEY = 7,
    OUTLINE_POINTS = 72,
    BINS = 40
};

/* In points. */
static const double left = 58, bottom = 50, top = 12, spacing = 9, key_width = 135;

/* The χ² on two degrees of freedom below which lies 95%: −2 log 0.05. */
static const double outline_level = 5.991464547;

/* Okabe and Ito's colours, which stay apart under colour blindness, less their yellow. With the
 * shapes, which also serve in grey, they tell 35 groups apart. */
static const char *const colours[] = {"0072b2", "d55e00", "009e73", "cc79a7",
                                      "e69f00", "56b4e9", "333333"};
static const int shapes[] = {7, 9, 5, 13, 11};

typedef struct layout {
    const chd_scatter_chart *of;
    chd_chart chart;
    double min[CHD_MAX_AXES], max[CHD_MAX_AXES];
    double panel;
} layout;

static const char *colour_of(int group) {
    return colours[group % (sizeof colours / sizeof *colours)];
}

static layout lay_out(const chd_scatter_chart *of, const char *path) {
    layout view = {.of = of, .chart.path = path};
    for (int a = 0; a < of->axes; a++) {
        double min = INFINITY, max = -INFINITY;
        for (int i = 0; i < of->point_count; i++) {
            min = fmin(min, of->points[i].at[a]);
            max = fmax(max, of->points[i].at[a]);
        }
        for (int g = 0; g < of->group_count; g++) {
            double reach = sqrt(outline_level * fmax(of->groups[g].covariance[a][a], 0));
            min = fmin(min, of->groups[g].mean[a] - reach);
            max = fmax(max, of->groups[g].mean[a] + reach);
        }
        view.min[a] = min - 0.04 * (max - min);
        view.max[a] = max + 0.04 * (max - min);
    }
    int side = of->axes > 2 ? of->axes - 1 : 1;
    double extent = side > 2 ? 420 : side > 1 ? 360 : 280;
    view.panel = (extent - (side - 1) * spacing) / side;
    view.chart.width = left + extent + (side > 1 ? top : key_width);
    view.chart.height = bottom + extent + top;
    return view;
}

static void write_axis(layout *view, char name, int axis, bool is_labelled) {
    /* The least of 1, 2 or 5 times a power of ten that leaves each figure its room. */
    double rough = (view->max[axis] - view->min[axis]) * 30 / view->panel;
    double power = pow(10, floor(log10(rough))), leading = rough / power;
    double step = power * (leading > 5 ? 10 : leading > 2 ? 5 : 2);
    chd_text_add(&view->chart.script,
                 "set %crange [%.16e:%.16e]\nset %ctics %.0e format '%s'\nset %clabel ", name,
                 view->min[axis], view->max[axis], name, step, is_labelled ? "%.10g" : "", name);
    chd_chart_string(&view->chart, is_labelled ? view->of->names[axis] : "",
                     (int)(view->panel / 6));
    chd_text_add_string(&view->chart.script, "\n");
}

static void place_panel(layout *view, int across, int up) {
    double x = left + across * (view->panel + spacing), y = bottom + up * (view->panel + spacing);
    chd_text_add(&view->chart.script,
                 "set lmargin at screen %f; set rmargin at screen %f\n"
                 "set bmargin at screen %f; set tmargin at screen %f\n",
                 x / view->chart.width, (x + view->panel) / view->chart.width,
                 y / view->chart.height, (y + view->panel) / view->chart.height);
}

/* A large cloud is thinned by a hash, which shows no pattern. */
static void write_points(layout *view, int group) {
    int count = view->of->point_count;
    double fraction =
        fmax((double)MAX_DRAWN / count, (double)MIN_DRAWN / view->of->groups[group].points);
    chd_text_add(&view->chart.script, "$group%d << END\n", group);
    for (int i = 0; i < count; i++) {
        if (view->of->points[i].group == group && (double)chd_scramble(i) * 0x1p-64 <= fraction) {
            for (int a = 0; a < view->of->axes; a++) {
                chd_text_add(&view->chart.script, "%.15g%c", view->of->points[i].at[a],
                             a + 1 < view->of->axes ? ' ' : '\n');
            }
        }
    }
    chd_text_add_string(&view->chart.script, "END\n");
}

/* The ellipse is the unit circle under the Cholesky factor of the group's covariance. */
static void write_outline(layout *view, int group, int x, int y) {
    const chd_scatter_group *of = &view->of->groups[group];
    double across = sqrt(outline_level * fmax(of->covariance[x][x], 0));
    double shear = across > 0 ? outline_level * of->covariance[x][y] / across : 0;
    double up = sqrt(fmax(outline_level * of->covariance[y][y] - shear * shear, 0));
    chd_text_add(&view->chart.script, "$outline%d << END\n", group);
    for (int i = 0; i <= OUTLINE_POINTS; i++) {
        double angle = 2 * M_PI * i / OUTLINE_POINTS;
        chd_text_add(&view->chart.script, "%.15g %.15g\n", of->mean[x] + across * cos(angle),
                     of->mean[y] + shear * cos(angle) + up * sin(angle));
    }
    chd_text_add_string(&view->chart.script, "END\n");
}

static void write_marker(layout *view, int group, double size, const char *transparency) {
    chd_text_add(&view->chart.script, " with points pointtype %d pointsize %.2f linecolor '#%s%s'",
                 shapes[group % (sizeof shapes / sizeof *shapes)], size, transparency,
                 colour_of(group));
}

static void write_panel(layout *view, int x, int y) {
    place_panel(view, x, view->of->axes - 1 - y);
    write_axis(view, 'x', x, y == view->of->axes - 1);
    write_axis(view, 'y', y, x == 0);
    for (int g = 0; g < view->of->group_count; g++) {
        write_outline(view, g, x, y);
    }
    double crowd = fmin(view->of->point_count, MAX_DRAWN) / (view->panel * view->panel);
    chd_text_add_string(&view->chart.script, "plot ");
    for (int g = 0; g < view->of->group_count; g++) {
        chd_text_add(&view->chart.script, "$group%d using %d:%d notitle", g, x + 1, y + 1);
        write_marker(view, g, fmin(0.55, 0.125 * pow(crowd, -0.22)), "50");
        chd_text_add_string(&view->chart.script, ", ");
    }
    for (int g = 0; g < view->of->group_count; g++) {
        chd_text_add(&view->chart.script,
                     "$outline%d notitle with lines linewidth 1.3 linecolor '#%s'%s", g,
                     colour_of(g), g + 1 < view->of->group_count ? ", " : "\n");
    }
}

/* In an empty plot of its own, as gnuplot cuts a key to the height of its plot. */
static void write_key(layout *view) {
    static const char remark[] = "keyentry with points pointtype 0 linecolor 'white' title";
    chd_text_add_string(&view->chart.script,
                        "unset border; unset tics; unset xlabel; unset ylabel\n"
                        "set tmargin at screen 1; set bmargin at screen 0\nplot [0:1][0:1] ");
    for (int g = 0; g < view->of->group_count && g < MAX_IN_KEY; g++) {
        chd_text_add(&view->chart.script, "NaN title 'group %d (%s)'", g + 1,
                     CHD_FIGURE(view->of->groups[g].size, 0));
        write_marker(view, g, 0.7, "");
        chd_text_add_string(&view->chart.script, ", ");
    }
    if (view->of->group_count > MAX_IN_KEY) {
        chd_text_add(&view->chart.script, "%s 'and %d more', ", remark,
                     view->of->group_count - MAX_IN_KEY);
    }
    if (view->of->axes > 1 && view->of->point_count > MAX_DRAWN) {
        chd_text_add(&view->chart.script, "%s 'a sample is drawn', ", remark);
    }
    chd_text_add_string(
        &view->chart.script,
        view->of->axes > 1
            ? "NaN title '95% ellipse' with lines linewidth 1.3 linecolor '#555555'\n"
            : "NaN notitle\n");
}

static void write_scatter(layout *view) {
    for (int g = 0; g < view->of->group_count; g++) {
        write_points(view, g);
    }
    for (int y = 1; y < view->of->axes; y++) {
        for (int x = 0; x < y; x++) {
            write_panel(view, x, y);
        }
    }
}

/* Bars are stacked by drawing each group's running total behind those before it. They span whole
 * recording steps, or rounded values would make a comb. */
static void write_histogram(layout *view) {
    const chd_scatter_point *points = view->of->points;
    double step = view->of->step, heights[BINS + 1] = {0};
    double width = step * ceil((view->max[0] - view->min[0]) / BINS / step);
    double start = INFINITY;
    for (int i = 0; i < view->of->point_count; i++) {
        start = fmin(start, points[i].at[0] - step / 2);
    }
    for (int g = 0; g < view->of->group_count; g++) {
        for (int i = 0; i < view->of->point_count; i++) {
            int bin = (int)fmin((points[i].at[0] - start) / width, BINS);
            heights[bin] += points[i].group == g ? points[i].weight : 0;
        }
        chd_text_add(&view->chart.script, "$group%d << END\n", g);
        for (int bin = 0; bin <= BINS; bin++) {
            chd_text_add(&view->chart.script, "%.15g %.15g\n", start + (bin + 0.5) * width,
                         heights[bin]);
        }
        chd_text_add_string(&view->chart.script, "END\n");
    }
    place_panel(view, 0, 0);
    write_axis(view, 'x', 0, true);
    chd_text_add_string(&view->chart.script,
                        "set ylabel 'rows'\nset yrange [0:*]\n"
                        "set style fill solid border linecolor 'white'\nplot ");
    for (int g = view->of->group_count; g-- > 0;) {
        chd_text_add(&view->chart.script, "$group%d notitle with boxes linecolor '#%s'%s", g,
                     colour_of(g), g ? ", " : "\n");
    }
}

static void write_script(layout *view) {
    chd_text_add(&view->chart.script,
                 "set border 15 linecolor '#888888'\n"
                 "set tics nomirror out scale 0.5 textcolor '#333333'\n"
                 "set key at screen %f,%f left top Left reverse samplen 1 spacing 1.05\n"
                 "set xtics offset 0,0.2; set xlabel offset 0,0.5\nset multiplot\n",
                 1 - (key_width - 8) / view->chart.width, 1 - top / view->chart.height);
    (view->of->axes > 1 ? write_scatter : write_histogram)(view);
    write_key(view);
    chd_text_add_string(&view->chart.script, "unset multiplot\n");
}

chd_status chd_draw_scatter(chd_reporter *reporter, const chd_scatter_chart *scatter,
                            const char *path, chd_text *out) {
    layout view = lay_out(scatter, path);
    write_script(&view);
    return chd_chart_draw(reporter, &view.chart, out);
}
