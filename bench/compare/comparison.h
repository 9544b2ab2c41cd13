/* Entrants × data sets × seeds, and the ways to show the outcome. */
#ifndef CHD_BENCH_COMPARE_COMPARISON_H
#define CHD_BENCH_COMPARE_COMPARISON_H

#include <stdio.h>

#include "bench/compare/entrant.h"

typedef struct comparison {
    dataset *sets;
    entrant *entrants;
    size_t set_count, entrant_count, seed_count;
    double first_seed;
    rules terms;
    double *targets; /* a score for each data set; NaN until known */
    run *runs;       /* by data set, then entrant, then seed */
} comparison;

/* One for each seed. */
static inline run *runs_of(const comparison *all, size_t set, size_t who) {
    return all->runs + (set * all->entrant_count + who) * all->seed_count;
}

/* Of any run on the data set; NaN if none has a score. */
double best_score(const comparison *all, size_t set);

void print_comparison(const comparison *all, size_t set, FILE *stream);
void write_comparison_csv(const comparison *all, const char *path);

typedef void comparison_plot(const comparison *all, const char *path);
comparison_plot plot_scores, plot_recovery, plot_calibration;

const char *panel_title(const comparison *all, size_t set);

#endif
