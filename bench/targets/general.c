/* The recovery of graphs that need not be chordal, beside a peer on the same data.
 *
 * A recipe has a list of data sets: `truths` (see truths.h), `networks` of partial correlations in
 * the folder, or `files` there with their true edges; or it has `simulate`, the rest being options
 * of chd_simulate. Each is drawn with every number of rows in `sizes`. `entrant` (default: default)
 * and `peer` are named as for the study `compare`. */
#include <math.h>
#include <stdio.h>

#include "bench/compare/entrant.h"
#include "bench/kit/table.h"
#include "bench/targets/trial.h"
#include "bench/targets/truths.h"

static const double brief_proportion = 1.0 / 50; /* of the peer's time */

typedef struct contest {
    attempt *one;
    words recipe;
    entrant ours, peer; /* a peer without a name is not run */
    double sums[QUANTITY_COUNT], count;
} contest;

static words listed(words recipe, const char *name) {
    return split(value_of(recipe, name), ",");
}

static const char *in_folder(const char *folder, const char *name, const char *suffix) {
    return text_of("%s/%s%s.csv", folder, name, suffix);
}

words general_files(const trial *which, const char *folder) {
    words recipe = split(which->data, " "), paths = {0};
    words networks = listed(recipe, "networks"), files = listed(recipe, "files");
    for (size_t i = 0; i < networks.count; i++) {
        paths = with_word(paths, in_folder(folder, networks.items[i], "_partial_correlations"));
    }
    for (size_t i = 0; i < files.count; i++) {
        paths = with_word(paths, in_folder(folder, files.items[i], ""));
    }
    return paths;
}

/* Adds its F1 to the sum for `f1`, and shows it, since the table has only the means. */
static run enter(contest *all, const entrant *who, const dataset *set, words options, quantity f1) {
    rules terms = {options, INFINITY};
    run done = entrant_run(who, set, &terms, value_of(options, "seed"));
    if (done.outcome != OUTCOME_DONE) {
        all->one->failure = all->one->failure ? all->one->failure : done.remark;
        return done;
    }
    all->sums[f1] += done.measures[MEASURE_F1];
    fprintf(stderr, "%s: %s: %s%s has %.0f edges and F1 %.3f after %s s\n", all->one->of->name,
            set->name, who->name, f1 == BRIEF_F1_LEAD ? ", briefly," : "",
            done.measures[MEASURE_EDGES], done.measures[MEASURE_F1],
            rounded(done.measures[MEASURE_SEARCH_SECONDS]));
    return done;
}

/* Returns our precision. */
static double compete_on(contest *all, dataset set) {
    words options = all->one->options;
    dataset_inspect(&set);
    dataset_prepare(&set, 0, 0);
    run ours = enter(all, &all->ours, &set, options, F1);
    all->count++;
    all->sums[EDGES] += ours.measures[MEASURE_EDGES];
    all->sums[WALL_SECONDS] += ours.measures[MEASURE_WALL_SECONDS];
    all->sums[AVERAGE_PRECISION] += ours.measures[MEASURE_AVERAGE_PRECISION];
    all->sums[FALSE_ABOVE_99] += ours.measures[MEASURE_FALSE_ABOVE_99];
    if (all->peer.name) {
        double seconds =
            enter(all, &all->peer, &set, options, PEER_F1).measures[MEASURE_SEARCH_SECONDS];
        all->sums[PEER_SECONDS] += seconds;
        if (seconds > 0 && is_held_to(all->one->of, BRIEF_F1_LEAD)) {
            options = with_word(options, text_of("seconds=%g", brief_proportion * seconds));
            enter(all, &all->ours, &set, options, BRIEF_F1_LEAD);
        }
    }
    return ours.measures[MEASURE_PRECISION];
}

/* Returns the mean precision over the truths. */
static double compete_with_rows(contest *all, double rows) {
    const attempt *one = all->one;
    const char *variables = value_of(all->recipe, "variables");
    if (value_of(all->recipe, "simulate")) {
        words options = with_words(options_in(all->recipe, "simulate"),
                                   split(text_of("rows=%.0f seed=%d", rows, one->seed), " "));
        return compete_on(all, dataset_simulated(text_of("simulated, %.0f rows", rows), options));
    }
    words truths = with_words(listed(all->recipe, "truths"), general_files(one->of, one->folder));
    double precision = 0;
    for (size_t t = 0; t < truths.count && !one->failure; t++) {
        precision += compete_on(all, dataset_from_truth(truths.items[t],
                                                        variables ? number_in(variables) : 0, rows,
                                                        one->seed));
    }
    return precision / (double)truths.count;
}

void measure_general(attempt *one) {
    contest all = {.one = one, .recipe = split(one->of->data, " ")};
    const char *ours = value_of(all.recipe, "entrant"), *peer = value_of(all.recipe, "peer");
    all.ours = entrant_named(ours ? ours : "default");
    all.peer = peer ? entrant_named(peer) : all.peer;
    give_threads(value_of(one->options, "threads"));

    words files = listed(all.recipe, "files"), rows = listed(all.recipe, "sizes");
    for (size_t i = 0; i < files.count && !one->failure; i++) {
        compete_on(&all, (dataset){.name = files.items[i],
                                   .path = in_folder(one->folder, files.items[i], ""),
                                   .truth = in_folder(one->folder, files.items[i], "_true_edges")});
    }
    double min_precision = NAN;
    for (size_t i = 0; i < rows.count && !one->failure; i++) {
        min_precision = fmin(min_precision, compete_with_rows(&all, number_in(rows.items[i])));
    }
    for (int q = 0; q < QUANTITY_COUNT; q++) {
        one->values[q] = all.sums[q] / all.count;
    }
    one->values[F1_LEAD] = one->values[F1] - one->values[PEER_F1];
    one->values[BRIEF_F1_LEAD] -= one->values[PEER_F1];
    one->values[MIN_PRECISION] = min_precision;
}
