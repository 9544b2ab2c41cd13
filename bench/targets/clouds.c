/* The experiment for `cluster`: normal clouds, from their file to the groups. */
#include <gsl/gsl_randist.h>

#include "bench/kit/files.h"
#include "bench/targets/trial.h"

/* Cloud g has unit variances, and its centre this far along variable g. */
static const double offset = 5;

static void write_clouds(const char *path, words recipe, int seed) {
    int rows = (int)number_in(value_of(recipe, "rows"));
    int variables = (int)number_in(value_of(recipe, "variables"));
    int clouds = (int)number_in(value_of(recipe, "clouds"));
    gsl_rng *generator = needed(gsl_rng_alloc(gsl_rng_mt19937));
    gsl_rng_set(generator, seed);
    FILE *file = open_file(path, "w");
    for (int v = 0; v < variables; v++) {
        fprintf(file, "X%d%c", v + 1, v + 1 < variables ? ',' : '\n');
    }
    for (int row = 0; row < rows; row++) {
        for (int v = 0; v < variables; v++) {
            double value = gsl_ran_ugaussian(generator) + (v == row % clouds ? offset : 0);
            fprintf(file, "%.5f%c", value, v + 1 < variables ? ',' : '\n');
        }
    }
    close_file(file, path);
    gsl_rng_free(generator);
}

static json_t *cluster_task(const void *question) {
    const dataset *set = question;
    chd_context *context = context_with(set->options);
    chd_result *result = NULL;
    check(context, chd_cluster(context, dataset_read(set, context), &result));
    return json_pack("{sf}", "groups", chd_result_number(result, "groups"));
}

void measure_cluster(attempt *one) {
    words recipe = split(one->of->data, " ");
    dataset set = {one->of->name, scratch_path("clouds.csv"), .options = one->options};
    write_clouds(set.path, recipe, one->seed);
    ending end;
    double groups = figure_at(ask_child(cluster_task, &set, &end), "groups");
    one->values[WALL_SECONDS] = end.seconds;
    one->failure = end.failure;
    if (!one->failure && groups != number_in(value_of(recipe, "clouds"))) {
        one->failure = text_of("it found %.0f groups", groups);
    }
}
