/* The largest problems, from file to graph, and how their cost grows with their size. */
#include <stdio.h>

#include "bench/kit/table.h"
#include "bench/targets/trial.h"

/* The table has only ratios for the smaller problems, so each run is also reported as it ends. */
static run learn_from(attempt *one, words recipe) {
    dataset set = dataset_simulated(one->of->name, recipe);
    run done = run_search(&set, one->options);
    remove(set.path);
    one->failure = one->failure ? one->failure : done.remark;
    if (!done.remark) {
        fprintf(stderr, "%s: %s variables, %s rows: %s s, %s MB, F1 %s\n", one->of->name,
                value_of(recipe, "variables"), value_of(recipe, "rows"),
                rounded(done.measures[MEASURE_WALL_SECONDS]),
                rounded(done.measures[MEASURE_MEGABYTES]),
                with_decimals(done.measures[MEASURE_F1], 4));
    }
    return done;
}

/* Compares the run that the attempt holds with one that has a tenth of its `size`. */
static void measure_growth(attempt *one, words recipe, const char *size, quantity time,
                           quantity memory) {
    if (one->failure || !is_held_to(one->of, time)) {
        return;
    }
    double tenth = number_in(value_of(recipe, size)) / 10;
    run small = learn_from(one, with_word(recipe, text_of("%s=%.0f", size, tenth)));
    one->values[time] = one->values[WALL_SECONDS] / small.measures[MEASURE_WALL_SECONDS];
    one->values[memory] = one->values[PEAK_MEGABYTES] / small.measures[MEASURE_MEGABYTES];
}

void measure_scale(attempt *one) {
    words recipe = with_word(split(one->of->data, " "), text_of("seed=%d", one->seed));
    one->search = learn_from(one, recipe);
    one->values[WALL_SECONDS] = one->search.measures[MEASURE_WALL_SECONDS];
    one->values[PEAK_MEGABYTES] = one->search.measures[MEASURE_MEGABYTES];
    one->values[F1] = one->search.measures[MEASURE_F1];
    measure_growth(one, recipe, "rows", TIME_RATIO, MEMORY_BY_ROWS);
    measure_growth(one, recipe, "variables", TIME_BY_COLUMNS, MEMORY_BY_COLUMNS);
}
