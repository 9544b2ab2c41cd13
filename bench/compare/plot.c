/* Score against time. Searches differ by thousands of nats early on and by tenths at the end, so
 * the axis is the logarithm of 1 + the distance from the best score, with the best at the top. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/compare/comparison.h"
#include "bench/kit/gnuplot.h"
#include "bench/kit/spread.h"

enum {
    POINTS = 200 /* on a curve */
};

static const double earliest = 1e-5; /* seconds; a log axis has no zero */

static double height(double best, double score) {
    return log10(1 + fmax(0, best - score));
}

/* From the first score of any run to the end of the last; NaN if none has a score. */
typedef struct span {
    double start, end;
} span;

static double end_of(const run *one) {
    return one->trace_count ? fmax(earliest, one->trace[one->trace_count - 1].seconds) : NAN;
}

static span span_of(const run *runs, size_t count) {
    span times = {NAN, NAN};
    for (size_t i = 0; i < count; i++) {
        if (runs[i].trace_count) {
            times.start = fmin(times.start, fmax(earliest, runs[i].trace[0].seconds));
            times.end = fmax(times.end, end_of(&runs[i]));
        }
    }
    return times;
}

static spread scores_at(const run *runs, size_t count, double seconds, double *room) {
    for (size_t i = 0; i < count; i++) {
        room[i] = runs[i].trace_count ? run_score_at(&runs[i], seconds) : NAN;
    }
    return spread_of(room, count);
}

/* $curve has seconds, then the median, the worst and the best run, from when most runs have a
 * score. $end is the median end. Returns the greatest height. */
static double write_series(FILE *script, size_t who, const run *runs, size_t count, double best) {
    double *room = allocate(count, sizeof *room);
    span times = span_of(runs, count);
    double deepest = 0;
    fprintf(script, "$curve%zu << END\n", who);
    for (int left = POINTS; left >= 0; left--) {
        double seconds = times.end * pow(times.start / times.end, (double)left / POINTS);
        spread score = scores_at(runs, count, seconds, room);
        if (isfinite(score.median)) {
            double worst = height(best, isfinite(score.min) ? score.min : score.median);
            fprintf(script, "%.6g %.4f %.4f %.4f\n", seconds, height(best, score.median), worst,
                    height(best, score.max));
            deepest = fmax(deepest, worst);
        }
    }
    double final = scores_at(runs, count, INFINITY, room).median;
    for (size_t i = 0; i < count; i++) {
        room[i] = end_of(&runs[i]);
    }
    fprintf(script, "END\n$end%zu << END\n%.6g %.4f\nEND\n", who, spread_of(room, count).median,
            height(best, final));
    return deepest;
}

static void write_axes(FILE *script, span times, double deepest, double best) {
    fprintf(script,
            "set logscale x\n"
            "set xrange [%g:%g]\n"
            "set format x '%%g'\n"
            "set xlabel 'search time (s)'\n"
            "set yrange [%g:%g]\n"
            "set ylabel 'nats below the best score, %.2f'\n"
            "set key outside right top Left reverse samplen 2\n"
            "set ytics ('0' 0",
            times.start / 5, times.end * 2, deepest * 1.04, deepest * -0.04, best);
    for (int power = 0; power <= deepest; power++) {
        fprintf(script, ", '%.0f' %g", pow(10, power), height(pow(10, power), 0));
    }
    fputs(")\n", script);
}

/* A file's folders are shown only where they tell it from another. */
const char *panel_title(const comparison *all, size_t set) {
    const char *name = all->sets[set].name;
    for (size_t other = 0; other < all->set_count; other++) {
        if (other != set && same(basename(all->sets[other].name), basename(name))) {
            return name;
        }
    }
    return basename(name);
}

static void write_panel(FILE *script, const comparison *all, size_t set) {
    double best = best_score(all, set);
    span whole = {NAN, NAN};
    double deepest = 1.05;
    words bands = {0};
    words lines = {0};
    for (size_t who = 0; who < all->entrant_count; who++) {
        const run *runs = runs_of(all, set, who);
        span times = span_of(runs, all->seed_count);
        if (isnan(times.start)) {
            continue;
        }
        whole = (span){fmin(whole.start, times.start), fmax(whole.end, times.end)};
        deepest = fmax(deepest, write_series(script, who, runs, all->seed_count, best));
        bands = with_word(bands, text_of("$curve%zu using 1:3:4 with filledcurves %s fillstyle "
                                         "transparent solid 0.15 noborder notitle",
                                         who, plot_colour(who)));
        lines = with_word(
            lines, text_of("$curve%zu using 1:2 with lines %s notitle", who, plot_line(who)));
        lines =
            with_word(lines, text_of("$end%zu with linespoints %s %s title %s", who, plot_line(who),
                                     plot_point(who), plot_string(all->entrants[who].name)));
    }
    write_axes(script, whole, deepest, best);
    fprintf(script, "set title %s\nplot %s\n", plot_string(panel_title(all, set)),
            joined(with_words(bands, lines), ", "));
}

void plot_scores(const comparison *all, const char *path) {
    size_t panels = 0;
    for (size_t set = 0; set < all->set_count; set++) {
        panels += !isnan(best_score(all, set));
    }
    if (panels == 0) {
        quit(EXIT_FAILURE, "no run has a score, so %s was not drawn", path);
    }
    FILE *script = plot_start(path, panels);
    for (size_t set = 0; set < all->set_count; set++) {
        if (!isnan(best_score(all, set))) {
            write_panel(script, all, set);
        }
    }
    plot_finish(script, path);
}
