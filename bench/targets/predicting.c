/* How long `predict` takes beyond reading, and in how much memory. */
#include <stdio.h>

#include "bench/kit/dataset.h"
#include "bench/kit/files.h"
#include "bench/kit/process.h"
#include "bench/targets/trial.h"

typedef struct question {
    dataset set;
    const char *model;
    words options; /* of learn */
} question;

static json_t *learn_task(const void *asked) {
    const question *what = asked;
    chd_context *context = context_with(what->options);
    chd_result *result = NULL;
    check(context, chd_learn(context, dataset_read(&what->set, context), &result));
    check(context, chd_result_write(context, result, "model", what->model));
    return json_object();
}

static json_t *predict_task(const void *asked) {
    const question *what = asked;
    chd_context *context = context_with((words){0});
    chd_model *model = NULL;
    chd_result *result = NULL;
    check(context, chd_model_read(context, what->model, &model));
    check(context, chd_predict(context, model, what->set.path, &result));
    return json_object();
}

static ending run_task(attempt *one, child_task *task, question what) {
    ending end;
    ask_child(task, &what, &end);
    one->failure = one->failure ? one->failure : end.failure;
    return end;
}

/* Reading is timed with a model of one variable, which splits every line but converts one field of
 * it. So converting the others counts against scoring, and the figure is an upper bound. */
void measure_predicting(attempt *one) {
    words recipe = with_word(split(one->of->data, " "), text_of("seed=%d", one->seed));
    dataset few = dataset_simulated(one->of->name, with_word(recipe, "rows=2000"));
    dataset many = dataset_simulated(one->of->name, recipe);
    const char *whole = scratch_path("whole.json"), *single = scratch_path("single.json");
    run_task(one, learn_task, (question){few, whole, one->options});
    run_task(one, learn_task, (question){few, single, with_word(one->options, "columns=X1")});
    ending reading = run_task(one, predict_task, (question){.set = many, .model = single});
    ending scoring = run_task(one, predict_task, (question){.set = many, .model = whole});
    ending briefly = run_task(one, predict_task, (question){.set = few, .model = whole});
    remove(many.path);
    one->values[SCORING_SECONDS] = scoring.seconds - reading.seconds;
    one->values[MEMORY_GROWTH] = scoring.megabytes / briefly.megabytes;
}
