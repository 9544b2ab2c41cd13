/* The recovery of networks from ratings, against the two usual ways to read them: as plain numbers,
 * and as a matrix of polychoric correlations from all n rows.
 *
 * A recipe has `networks` of partial correlations in the folder, a number of `rows`, and the `cuts`
 * between the levels, as cumulative proportions. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/kit/files.h"
#include "bench/kit/process.h"
#include "bench/kit/rscript.h"
#include "bench/targets/trial.h"
#include "bench/targets/truths.h"

static const char script[] =
    "given <- commandArgs(TRUE)\n"
    "cuts <- as.numeric(strsplit(given[2], ',')[[1]])\n"
    "x <- data.frame(lapply(read.csv(given[1]),\n"
    "                       function(z) findInterval(z, quantile(z, cuts)) + 1))\n"
    "write.csv(x, given[3], row.names = FALSE)\n"
    "r <- lavaan::lavCor(x, ordered = names(x), cor.smooth = TRUE)\n"
    "write.csv(unclass(r), given[4])\n";

static double f1_of(attempt *one, dataset set, const char *reading) {
    set.options = reading ? with_word(set.options, reading) : set.options;
    run done = run_search(&set, one->options);
    one->failure = one->failure ? one->failure : done.remark;
    fprintf(stderr, "%s: %s: %s has F1 %.3f and precision %.3f\n", one->of->name, set.name,
            reading ? reading : "the default", done.measures[MEASURE_F1],
            done.measures[MEASURE_PRECISION]);
    return done.measures[MEASURE_F1];
}

void measure_ratings(attempt *one) {
    words recipe = split(one->of->data, " "), networks = general_files(one->of, one->folder);
    double rows = number_in(value_of(recipe, "rows")), ours = 0, numbers = 0, polychoric = 0;
    for (size_t t = 0; t < networks.count && !one->failure; t++) {
        dataset normal = dataset_from_truth(networks.items[t], 0, rows, one->seed);
        dataset ratings = normal, matrix = normal;
        ratings.path = scratch_path("ratings.csv");
        matrix.path = scratch_path("polychoric.csv");
        words command = with_word(r_command("ratings", script), normal.path);
        command = with_word(with_word(command, value_of(recipe, "cuts")), ratings.path);
        ending end = run_program(with_word(command, matrix.path), NULL, INFINITY);
        if (end.failure) {
            quit(EXIT_FAILURE,
                 "R could not cut the data %s: %s; it needs the package r-cran-lavaan", normal.name,
                 end.failure);
        }
        ours += f1_of(one, ratings, NULL);
        numbers += f1_of(one, ratings, "type=gaussian");
        polychoric += f1_of(one, matrix, text_of("matrix=%.0f", rows));
    }
    one->values[F1] = ours / (double)networks.count;
    one->values[PEER_F1] = fmax(numbers, polychoric) / (double)networks.count;
    one->values[F1_LEAD] = one->values[F1] - one->values[PEER_F1];
}
