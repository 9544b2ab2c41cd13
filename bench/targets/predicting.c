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

static json_t *read_task(const void *asked) {
    const question *what = asked;
    dataset_read(&what->set, context_with(what->options));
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

/* Reading is timed as `learn` does it, which also stores and types the columns. */
void measure_predicting(attempt *one) {
    words recipe = with_word(split(one->of->data, " "), text_of("seed=%d", one->seed));
    dataset few = dataset_simulated(one->of->name, with_word(recipe, "rows=2000"));
    dataset many = dataset_simulated(one->of->name, recipe);
    const char *whole = scratch_path("whole.json");
    run_task(one, learn_task, (question){few, whole, one->options});
    ending reading = run_task(one, read_task, (question){.set = many, .options = one->options});
    ending scoring = run_task(one, predict_task, (question){.set = many, .model = whole});
    ending briefly = run_task(one, predict_task, (question){.set = few, .model = whole});
    remove(many.path);
    one->values[SCORING_SECONDS] = scoring.seconds - reading.seconds;
    one->values[MEMORY_GROWTH] = scoring.megabytes / briefly.megabytes;
}
