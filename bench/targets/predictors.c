/* The experiment for `regress`: correlated candidates, from their file to the best subset. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "bench/kit/files.h"
#include "bench/targets/trial.h"

/* Between one candidate and the next. */
static const double correlation = 0.7;

/* The response is noise plus the sum of `true` evenly spaced candidates, whose names start with T.
 */
static void write_candidates(const char *path, words recipe, int seed) {
    int rows = (int)number_in(value_of(recipe, "rows"));
    int candidates = (int)number_in(value_of(recipe, "candidates"));
    int spacing = candidates / (int)number_in(value_of(recipe, "true"));
    gsl_rng *generator = needed(gsl_rng_alloc(gsl_rng_mt19937));
    gsl_rng_set(generator, seed);
    FILE *file = open_file(path, "w");
    for (int j = 0; j < candidates; j++) {
        fprintf(file, "%c%d,", j % spacing ? 'X' : 'T', j + 1);
    }
    fputs("y\n", file);
    for (int row = 0; row < rows; row++) {
        double x = gsl_ran_ugaussian(generator), y = gsl_ran_ugaussian(generator);
        for (int j = 0; j < candidates; j++) {
            x = correlation * x + gsl_ran_gaussian(generator, sqrt(1 - correlation * correlation));
            y += j % spacing ? 0 : x;
            fprintf(file, "%.5f,", x);
        }
        fprintf(file, "%.5f\n", y);
    }
    close_file(file, path);
    gsl_rng_free(generator);
}

static json_t *regress_task(const void *question) {
    const dataset *set = question;
    chd_context *context = context_with(with_word(set->options, "response=y"));
    chd_result *result = NULL;
    check(context, chd_regress(context, dataset_read(set, context), &result));
    double chosen = (double)chd_result_length(result, "predictors"), right = 0;
    for (size_t i = 0; i < chd_result_length(result, "predictors"); i++) {
        right += *chd_result_item_string(result, "predictors", i, NULL) == 'T';
    }
    return json_pack("{sf sf sf}", "chosen", chosen, "right", right, "proven",
                     chd_result_number(result, "proven"));
}

void measure_regress(attempt *one) {
    words recipe = split(one->of->data, " ");
    dataset set = {one->of->name, scratch_path("candidates.csv"), .options = one->options};
    write_candidates(set.path, recipe, one->seed);
    ending end;
    const json_t *answer = ask_child(regress_task, &set, &end);
    one->values[WALL_SECONDS] = end.seconds;
    one->values[F1] = 2 * figure_at(answer, "right") /
                      (figure_at(answer, "chosen") + number_in(value_of(recipe, "true")));
    one->failure = end.failure;
    if (!one->failure && number_in(value_of(recipe, "candidates")) <= 20 &&
        figure_at(answer, "proven") != 1) {
        one->failure = "the best subset was not proven";
    }
}
