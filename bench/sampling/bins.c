#include "bench/sampling/bins.h"

#include <math.h>

#include "bench/kit/gnuplot.h"
#include "bench/kit/table.h"

void count_pair(bin *bins, double probability, bool is_edge) {
    bin *b = &bins[(int)fmin(probability * BINS, BINS - 1)];
    b->pairs++;
    b->probability += probability;
    b->present += is_edge;
    b->residual += is_edge - probability;
}

void end_data_set(bin *bins) {
    for (bin *b = bins; b < bins + BINS; b++) {
        b->squares += b->residual * b->residual;
        b->residual = 0;
    }
}

static table *tabulate(const bin *bins) {
    table *cells = table_new("pairs,mean probability,proportion present,standard error");
    for (const bin *b = bins; b < bins + BINS; b++) {
        const double sums[] = {b->probability, b->present, sqrt(b->squares)};
        table_number(cells, b->pairs, with_decimals(b->pairs, 0));
        for (size_t i = 0; i < COUNT_OF(sums); i++) {
            table_number(cells, sums[i] / b->pairs, with_decimals(sums[i] / b->pairs, 4));
        }
    }
    return cells;
}

static void draw_plot(const bin *bins, const char *path) {
    FILE *script = plot_start(path, 1);
    fprintf(script,
            "set xrange [0:1]\nset yrange [0:1]\nset key top left Left reverse\n"
            "set xlabel 'probability given by the chains'\n"
            "set ylabel 'proportion of pairs that were edges'\n"
            "plot x linecolor '#888888' dashtype 2 title 'perfect calibration', "
            "'-' with yerrorbars %s %s pointsize 0.6 title 'observed, ± 2 standard errors'\n",
            plot_colour(0), plot_point(0));
    for (const bin *b = bins; b < bins + BINS; b++) {
        if (b->pairs > 0) {
            fprintf(script, "%g %g %g\n", b->probability / b->pairs, b->present / b->pairs,
                    2 * sqrt(b->squares) / b->pairs);
        }
    }
    fputs("e\n", script);
    plot_finish(script, path);
}

void report_bins(const bin *bins, study_outputs outputs) {
    table *cells = tabulate(bins);
    table_print(cells, outputs.report);
    if (outputs.csv) {
        table_write_csv(cells, outputs.csv);
    }
    if (outputs.plot) {
        draw_plot(bins, outputs.plot);
    }
}
