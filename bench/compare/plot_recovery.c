/* Pictures of how the entrants recover true edges: a panel for each data set that has them. */
#include <math.h>
#include <stdlib.h>

#include "bench/compare/comparison.h"
#include "bench/kit/gnuplot.h"

/* Writes the points of one entrant as lines of "x y", and returns how many. With a NULL script it
 * only counts. */
typedef size_t point_writer(FILE *script, const run *runs, size_t count);

static size_t write_point(FILE *script, double x, double y) {
    if (script && isfinite(x + y)) {
        fprintf(script, "%.4f %.4f\n", x, y);
    }
    return isfinite(x + y);
}

/* A graph without edges has claimed nothing false, so it is drawn at a precision of 1. */
static size_t write_recovery(FILE *script, const run *runs, size_t count) {
    size_t points = 0;
    for (size_t i = 0; i < count; i++) {
        const double *measures = runs[i].measures;
        if (runs[i].outcome == OUTCOME_DONE) {
            points += write_point(script, measures[MEASURE_RECALL],
                                  measures[MEASURE_EDGES] != 0 ? measures[MEASURE_PRECISION] : 1);
        }
    }
    return points;
}

static size_t write_calibration(FILE *script, const run *runs, size_t count) {
    size_t points = 0;
    for (int b = 0; b < CALIBRATION_BINS; b++) {
        calibration_bin all = {0};
        for (size_t i = 0; i < count; i++) {
            all.pairs += runs[i].calibration[b].pairs;
            all.probability += runs[i].calibration[b].probability;
            all.true_edges += runs[i].calibration[b].true_edges;
        }
        points += write_point(script, all.probability / all.pairs, all.true_edges / all.pairs);
    }
    return points;
}

typedef struct picture {
    point_writer *write_points;
    const char *axes, *guides, *style, *needs;
} picture;

static bool has_points(const picture *kind, const comparison *all, size_t set) {
    return kind->write_points(NULL, runs_of(all, set, 0), all->entrant_count * all->seed_count) > 0;
}

static void write_panel(FILE *script, const picture *kind, const comparison *all, size_t set) {
    words series = with_word((words){0}, kind->guides);
    for (size_t who = 0; who < all->entrant_count; who++) {
        fprintf(script, "$points%zu << END\n", who);
        if (kind->write_points(script, runs_of(all, set, who), all->seed_count)) {
            series = with_word(series, text_of("$points%zu with %s %s %s title %s", who,
                                               kind->style, plot_colour(who), plot_point(who),
                                               plot_string(all->entrants[who].name)));
        }
        fputs("END\n", script);
    }
    fprintf(script, "set title %s\nplot %s\n", plot_string(panel_title(all, set)),
            joined(series, ", "));
}

static void draw(const picture *kind, const comparison *all, const char *path) {
    size_t panels = 0;
    for (size_t set = 0; set < all->set_count; set++) {
        panels += has_points(kind, all, set);
    }
    if (panels == 0) {
        quit(EXIT_FAILURE, "%s was not drawn: it needs %s", path, kind->needs);
    }
    FILE *script = plot_start(path, panels);
    fprintf(script,
            "set xrange [-0.02:1.02]\nset yrange [-0.02:1.02]\nset samples 400\n"
            "set key outside right top Left reverse samplen 2\n%s",
            kind->axes);
    for (size_t set = 0; set < all->set_count; set++) {
        if (has_points(kind, all, set)) {
            write_panel(script, kind, all, set);
        }
    }
    plot_finish(script, path);
}

void plot_recovery(const comparison *all, const char *path) {
    static const picture recovery = {
        write_recovery, "set xlabel 'recall'\nset ylabel 'precision'\n",
        /* F1 = f where precision = f·recall / (2·recall − f). */
        "for [f = 5:9:2] (x > f / 20.0 ? f * x / (20 * x - f) : NaN) linecolor '#bbbbbb' "
        "title (f == 5 ? 'F1 0.5, 0.7, 0.9' : '')",
        "points", "a run on data with true edges"};
    draw(&recovery, all, path);
}

void plot_calibration(const comparison *all, const char *path) {
    static const picture calibration = {
        write_calibration,
        "set xlabel 'probability given'\nset ylabel 'proportion of pairs that are true edges'\n",
        "x linecolor '#bbbbbb' notitle", "linespoints",
        "true edges, and an entrant that gives probabilities, such as sample"};
    draw(&calibration, all, path);
}
