/* Jobs that run at once in one process, on shared data, must give what each gives alone.
 * cmocka's assertions serve the main thread only, so the workers just hand back text. */
#include <pthread.h>
#include <stdio.h>

#include "tests/support/job.h"
#include "tests/support/testing.h"

typedef struct request {
    chd_status (*job)(chd_context *, const chd_data *, chd_result **);
    const char *output;
    const char *options[10]; /* names and values by turns */
} request;

typedef struct worker {
    const request *request;
    const chd_data *data;
    chd_context *context;
    pthread_barrier_t *meeting; /* NULL when alone, or once it has met the other */
    char *text;
} worker;

static void run_both(void *work(void *), void *first, void *second) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, work, first) == 0);
    work(second);
    require(pthread_join(thread, NULL) == 0);
}

/* Two jobs that meet inside their progress callbacks are sure to overlap. */
static bool meet(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    worker *w = user;
    if (w->meeting) {
        pthread_barrier_wait(w->meeting);
        w->meeting = NULL;
    }
    return true;
}

static void *run_request(void *user) {
    worker *w = user;
    chd_result *result = NULL;
    chd_on_progress(w->context, meet, w);
    if (w->request->job(w->context, w->data, &result) == CHD_OK) {
        chd_result_text(w->context, result, w->request->output, &w->text);
    }
    meet(w, NULL, NAN, NAN);
    chd_result_free(result);
    return NULL;
}

static worker hire(const request *e, const chd_data *data, pthread_barrier_t *meeting) {
    worker w = {e, data, chd_context_new(), meeting, NULL};
    require(w.context && chd_set(w.context, "threads", meeting ? "2" : "1") == CHD_OK);
    for (const char *const *option = e->options; *option; option += 2) {
        require(chd_set(w.context, option[0], option[1]) == CHD_OK);
    }
    return w;
}

static void check_against_alone(worker *together) {
    worker alone = hire(together->request, together->data, NULL);
    run_request(&alone);
    assert_string_equal(chd_message(alone.context), "");
    assert_string_equal(chd_message(together->context), "");
    require(alone.text && together->text);
    assert_string_equal(together->text, alone.text);
    free(alone.text);
    free(together->text);
    chd_context_free(alone.context);
    chd_context_free(together->context);
}

static void check_pair(const job *j, const request *first, const request *second) {
    pthread_barrier_t meeting;
    require(pthread_barrier_init(&meeting, NULL, 2) == 0);
    worker workers[] = {hire(first, j->data, &meeting), hire(second, j->data, &meeting)};
    run_both(run_request, &workers[0], &workers[1]);
    pthread_barrier_destroy(&meeting);
    check_against_alone(&workers[0]);
    check_against_alone(&workers[1]);
}

#define SEARCH(strategy, ...)                                                                      \
    { "strategy", strategy, "steps", "40000", __VA_ARGS__ }

static void two_searches_at_once(void **state) {
    static const request searches[] = {
        {chd_learn, "edges", SEARCH("anneal", "seed", "2")},
        {chd_learn, "graphml", SEARCH("tempering", "score", "bayes")},
        {chd_learn, "nodes", SEARCH("tabu", "score", "aic")},
    };
    job *j = *state;
    job_read(j, "examples/house_votes84.csv", "missing=level");
    for (size_t i = 0; i < 3; i++) {
        check_pair(j, &searches[i], &searches[(i + 1) % 3]);
    }
}

/* Each beside its twin, so that both are in the same code at the same time. */
static void every_job_beside_itself(void **state) {
    static const request requests[] = {
        {chd_learn, "dot", {"strategy", "exact", "top", "3"}},
        {chd_learn, "stability", {"bootstrap", "4"}},
        {chd_score, "graphml", {"graph", "[algebra analysis]"}},
        {chd_sample, "edges", {"method", "chain", "steps", "40000"}},
        {chd_cross_validate, "summary", {"folds", "2", "scores", "bic,bayes"}},
        {chd_cluster, "assignments", {"max-groups", "3", "steps", "5000"}},
    };
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    for (size_t i = 0; i < sizeof requests / sizeof requests[0]; i++) {
        check_pair(j, &requests[i], &requests[i]);
    }
    job_read(j, "examples/cement.csv", "response=y");
    const request regress = {chd_regress, "coefficients", {"response", "y"}};
    check_pair(j, &regress, &regress);
    job_read(j, "examples/house_votes84.csv", "missing=em;columns=Class,V1,V2,V3,V4");
    const request impute = {chd_learn, "edges", {NULL}};
    check_pair(j, &impute, &impute);
}

typedef struct reader {
    const chd_result *fit;
    const chd_model *model;
    char *json;
    double log_likelihood;
} reader;

static void *use_shared(void *user) {
    reader *r = user;
    chd_context *context = chd_context_new();
    chd_result *answers = NULL;
    if (context && chd_result_text(context, r->fit, "json", &r->json) == CHD_OK &&
        chd_predict(context, r->model, "examples/marks.csv", &answers) == CHD_OK) {
        r->log_likelihood = chd_result_number(answers, "mean_log_likelihood");
    }
    chd_result_free(answers);
    chd_context_free(context);
    return NULL;
}

static void results_and_models_can_be_shared(void **state) {
    job *j = *state;
    chd_model *model = NULL;
    job_read(j, "examples/marks.csv", "");
    require(job_learn(j, "") == CHD_OK && chd_model_new(j->context, j->result, &model) == CHD_OK);
    const reader fresh = {j->result, model, NULL, NAN};
    reader readers[] = {fresh, fresh}, alone = fresh;
    run_both(use_shared, &readers[0], &readers[1]);
    use_shared(&alone);
    for (size_t i = 0; i < 2; i++) {
        require(readers[i].json && alone.json);
        assert_string_equal(readers[i].json, alone.json);
        assert_near(readers[i].log_likelihood, alone.log_likelihood, 0);
        free(readers[i].json);
    }
    free(alone.json);
    chd_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(two_searches_at_once),
        job_test(every_job_beside_itself),
        job_test(results_and_models_can_be_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
