/* Data that are hard on the search over decomposable graphs, each timed against an easy twin. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "bench/kit/files.h"
#include "bench/targets/trial.h"

/* Each variable depends on the `parents` before it, or else on the first alone. */
static void write_normal_rows(const char *path, words recipe, int parents, int seed) {
    int rows = (int)number_in(value_of(recipe, "rows"));
    int variables = (int)number_in(value_of(recipe, "variables"));
    double *row = allocate(variables, sizeof *row);
    double *effects = allocate((size_t)variables * (parents + 1), sizeof *effects);
    gsl_rng *generator = needed(gsl_rng_alloc(gsl_rng_mt19937));
    gsl_rng_set(generator, seed);
    for (int i = 0; i < variables * parents; i++) {
        effects[i] = (gsl_rng_uniform_int(generator, 2) ? 0.6 : -0.6) / sqrt(parents);
    }
    FILE *file = open_file(path, "w");
    for (int v = 0; v < variables; v++) {
        fprintf(file, "X%d%c", v + 1, v + 1 < variables ? ',' : '\n');
    }
    while (rows-- > 0) {
        for (int v = 0; v < variables; v++) {
            row[v] = gsl_ran_ugaussian(generator) + (v > 0 && parents == 0 ? 0.75 * row[0] : 0);
            for (int back = 1; back <= parents && back <= v; back++) {
                row[v] += effects[v * parents + back - 1] * row[v - back];
            }
            fprintf(file, "%.5f%c", row[v], v + 1 < variables ? ',' : '\n');
        }
    }
    close_file(file, path);
    gsl_rng_free(generator);
}

/* Binary variables, each mostly a copy of one before it, and perhaps a column of weights. */
static void write_binary_rows(const char *path, words recipe, bool is_weighted, int seed) {
    int rows = (int)number_in(value_of(recipe, "rows"));
    int variables = (int)number_in(value_of(recipe, "variables"));
    int *row = allocate(variables, sizeof *row);
    gsl_rng *generator = needed(gsl_rng_alloc(gsl_rng_mt19937));
    gsl_rng_set(generator, seed);
    FILE *file = open_file(path, "w");
    for (int v = 0; v < variables; v++) {
        fprintf(file, "%sX%d", v ? "," : "", v + 1);
    }
    fputs(is_weighted ? ",weight\n" : "\n", file);
    while (rows-- > 0) {
        for (int v = 0; v < variables; v++) {
            int back = 1 << gsl_rng_uniform_int(generator, 4);
            bool is_copy = back <= v && gsl_rng_uniform(generator) < 0.8;
            row[v] = is_copy ? row[v - back] : (int)gsl_rng_uniform_int(generator, 2);
            fprintf(file, "%s%d", v ? "," : "", row[v]);
        }
        double weight = gsl_ran_gamma(generator, 10, 0.1);
        if (is_weighted) {
            fprintf(file, ",%.5f", weight);
        }
        fputc('\n', file);
    }
    close_file(file, path);
    gsl_rng_free(generator);
}

static json_t *time_task(const void *question) {
    const attempt *one = question;
    const dataset set = {one->of->name, scratch_path("slow.csv"), .options = one->options};
    chd_context *context = context_with(set.options);
    const chd_data *data = dataset_read(&set, context);
    graph_job *job = value_of(split(one->of->data, " "), "sample") ? chd_sample : chd_learn;
    chd_result *result = NULL;
    double start = now();
    check(context, job(context, data, &result));
    return json_pack("{sf}", "seconds", now() - start);
}

/* Of the job on the rows last written, once they are read. */
static double seconds_with(attempt *one, const char *option) {
    attempt asked = *one;
    asked.options = option ? with_word(one->options, option) : one->options;
    ending end;
    double seconds = figure_at(ask_child(time_task, &asked, &end), "seconds");
    one->failure = one->failure ? one->failure : end.failure;
    return seconds;
}

static double seconds_on_normal_rows(attempt *one, const char *parents) {
    words recipe = split(one->of->data, " ");
    write_normal_rows(scratch_path("slow.csv"), recipe, (int)number_in(value_of(recipe, parents)),
                      one->seed);
    return seconds_with(one, NULL);
}

void measure_shape(attempt *one) {
    one->values[SLOWDOWN] =
        seconds_on_normal_rows(one, "hard") / seconds_on_normal_rows(one, "easy");
}

void measure_weights(attempt *one) {
    words recipe = split(one->of->data, " ");
    write_binary_rows(scratch_path("slow.csv"), recipe, false, one->seed);
    double plain = seconds_with(one, NULL);
    write_binary_rows(scratch_path("slow.csv"), recipe, true, one->seed);
    one->values[SLOWDOWN] = seconds_with(one, "weights=weight") / plain;
}

void measure_ranking(attempt *one) {
    dataset set = {one->of->name, .path = trial_file(one->of, one->folder)};
    run alone = run_search(&set, one->options);
    run ranked = run_search(&set, with_word(one->options, "top=100"));
    one->failure = alone.remark ? alone.remark : ranked.remark;
    one->values[SLOWDOWN] =
        ranked.measures[MEASURE_SEARCH_SECONDS] / alone.measures[MEASURE_SEARCH_SECONDS];
}

void measure_proof(attempt *one) {
    measure_search(one);
    if (!one->failure && !one->search.proven) {
        one->failure = "the optimum was not proven";
    }
}
