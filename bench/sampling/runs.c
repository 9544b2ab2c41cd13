#include "bench/sampling/runs.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "bench/kit/files.h"
#include "bench/kit/rscript.h"

typedef struct question {
    const dataset *set;
    words options;
} question;

static size_t place_of(const chd_data *data, const char *name) {
    size_t v = 0;
    while (!same(chd_data_name(data, v), name)) {
        v++;
    }
    return v;
}

static json_t *sample_task(const void *asked) {
    const question *job = asked;
    chd_context *context = context_with(with_words(job->set->options, job->options));
    chd_data *data = dataset_read(job->set, context);
    chd_result *result = NULL;
    check(context, chd_sample(context, data, &result));
    json_t *list = needed(json_array());
    size_t count = chd_data_variables(data);
    for (size_t i = 0; i < count * (count - 1) / 2; i++) {
        json_array_append_new(list, needed(json_integer(0)));
    }
    for (size_t i = 0; i < chd_result_length(result, "edges"); i++) {
        size_t u = place_of(data, chd_result_item_string(result, "edges", i, "from"));
        size_t v = place_of(data, chd_result_item_string(result, "edges", i, "to"));
        json_array_set_new(list, v * (v - 1) / 2 + u,
                           json_figure(chd_result_item_number(result, "edges", i, "probability")));
    }
    return json_pack("{so so so}", "probabilities", list, //
                     "seconds", json_figure(chd_result_number(result, "search_seconds")), "steps",
                     json_figure(chd_result_number(result, "steps")));
}

static sampler_run run_of(const json_t *answer, ending end) {
    const json_t *list = json_object_get(answer, "probabilities");
    sampler_run done = {end.failure,
                        figure_at(answer, "seconds"),
                        figure_at(answer, "steps"),
                        end.megabytes,
                        json_array_size(list),
                        allocate(json_array_size(list) + 1, sizeof(double))};
    for (size_t i = 0; i < done.pairs; i++) {
        done.probabilities[i] = json_number_value(json_array_get(list, i));
    }
    return done;
}

sampler_run run_sampler(const dataset *set, words options) {
    ending end;
    const json_t *answer = ask_child(sample_task, &(question){set, options}, &end);
    return run_of(answer, end);
}

/* BDgraph takes no time limit, so short runs first measure its speed. Half of a run is its default
 * burn-in. R fills a matrix by columns, which gives the pairs in our order. */
static const char bdgraph_driver[] =
    "suppressMessages(library(BDgraph))\n"
    "given <- setNames(as.list(commandArgs(TRUE)),\n"
    "    c('data', 'seed', 'seconds', 'threads', 'answer'))\n"
    "x <- scale(read.csv(given$data))\n"
    "run <- function(steps) {\n"
    "    time <- system.time(fit <- bdgraph(x, iter = steps, verbose = FALSE,\n"
    "                                       cores = as.integer(given$threads)))\n"
    "    list(seconds = time[['elapsed']], steps = steps, p = plinks(fit, round = 6))\n"
    "}\n"
    "set.seed(as.integer(given$seed))\n"
    "seconds <- as.numeric(given$seconds)\n"
    "pilot <- run(20)\n"
    "while (pilot$seconds < seconds / 20) pilot <- run(2 * pilot$steps)\n"
    "whole <- run(max(20, round(pilot$steps * seconds / pilot$seconds)))\n"
    "p <- as.matrix(whole$p)\n"
    "cat(sprintf('{\"seconds\": %f, \"steps\": %.0f, \"probabilities\": [%s]}', whole$seconds,\n"
    "    whole$steps, paste(sprintf('%f', p[upper.tri(p)]), collapse = ',')),\n"
    "    file = given$answer)\n";

sampler_run run_bdgraph(const dataset *set, int seed, double seconds, int threads) {
    const char *path = scratch_path("bdgraph.json");
    words command = with_word(r_command("bdgraph-timed", bdgraph_driver), set->prepared);
    command = with_words(command, split(text_of("%d %g %d", seed, seconds, threads), " "));
    ending end = run_program(with_word(command, path), NULL, 60 + 10 * seconds);
    json_t *answer = end.failure ? NULL : json_load_file(path, 0, NULL);
    end.failure = end.failure || answer ? end.failure : "it gave no probabilities";
    sampler_run done = run_of(answer, end);
    json_decref(answer);
    return done;
}

double largest_difference(const sampler_run *a, const sampler_run *b) {
    double largest = a->failure || b->failure ? NAN : 0;
    for (size_t i = 0; i < a->pairs && i < b->pairs; i++) {
        largest = fmax(largest, fabs(a->probabilities[i] - b->probabilities[i]));
    }
    return largest;
}

double correlation(const sampler_run *a, const sampler_run *b) {
    return a->failure || b->failure
               ? NAN
               : gsl_stats_correlation(a->probabilities, 1, b->probabilities, 1, a->pairs);
}

double effective_draws(const sampler_run *a, const sampler_run *b) {
    double variance = 0, squares = 0;
    for (size_t i = 0; i < a->pairs && i < b->pairs; i++) {
        double p = (a->probabilities[i] + b->probabilities[i]) / 2;
        variance += p * (1 - p);
        squares += pow(a->probabilities[i] - b->probabilities[i], 2);
    }
    return squares > 0 ? 2 * variance / squares : NAN;
}
