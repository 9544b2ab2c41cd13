#include "bench/kit/run.h"

#include <math.h>
#include <string.h>

#include "bench/kit/files.h"

const char *const measure_names[MEASURE_COUNT] = {
    "score",
    "gain",
    "edges",
    "search_seconds",
    "wall_seconds",
    "steps",
    "steps_per_second",
    "megabytes",
    "precision",
    "recall",
    "f1",
    "average_precision",
    "false_above_99",
    "held_out_log_likelihood",
};

typedef struct job {
    const dataset *set;
    words options;
    const char *edge_file; /* which a search writes, and an assessment reads */
    graph_job *find;
} job;

static json_t *describe_graph(const dataset *set, const chd_data *data, const edge_file *found) {
    json_t *answer = needed(json_pack("{sf}", "edges", (double)json_object_size(found->edges)));
    if (set->truth) {
        const edge_set *truth = edges_read(set->truth, data).edges;
        add_recovery(answer, found->edges, truth);
        add_ranking(answer, found, truth, chd_data_variables(data));
    }
    return answer;
}

static void copy_numbers(json_t *answer, const chd_result *result, const char *keys) {
    words names = split(keys, " ");
    for (size_t i = 0; i < names.count; i++) {
        const char *key = names.items[i];
        json_object_set_new(answer, key, json_figure(chd_result_number(result, key)));
    }
}

static json_t *search_task(const void *question) {
    const job *asked = question;
    chd_context *context = context_with(with_words(asked->set->options, asked->options));
    chd_data *data = dataset_read(asked->set, context);
    chd_result *result = NULL;
    check(context, asked->find(context, data, &result));
    check(context, chd_result_write(context, result, "edges", asked->edge_file));
    json_t *trace = json_array();
    for (size_t i = 0; asked->find == chd_learn && i < chd_result_length(result, "trace"); i++) {
        double seconds = chd_result_item_number(result, "trace", i, "seconds");
        double score = chd_result_item_number(result, "trace", i, "score");
        json_array_append_new(trace, json_pack("{sf sf}", "seconds", seconds, "score", score));
    }
    edge_file found = edges_read(asked->edge_file, data);
    json_t *answer = describe_graph(asked->set, data, &found);
    copy_numbers(answer, result, "score gain search_seconds steps proven");
    json_object_set_new(answer, "trace", trace);
    return answer;
}

/* The sentences after the first advise users of the command. */
static void add_remark(json_t *answer, const char *lack, const chd_context *context) {
    const char *message = chd_message(context);
    const char *stop = strstr(message, ". ");
    int length = (int)(stop ? (size_t)(stop - message) : strlen(message));
    json_object_set_new(answer, "remark", json_sprintf("no %s: %.*s", lack, length, message));
}

static void add_held_out(json_t *answer, const chd_result *fit, const char *path) {
    chd_context *context = context_with(split("threads=1", " "));
    chd_model *model = NULL;
    chd_result *result = NULL;
    if (chd_model_new(context, fit, &model) || chd_predict(context, model, path, &result)) {
        add_remark(answer, "held-out likelihood", context);
    } else {
        json_object_set_new(answer, measure_names[MEASURE_HELD_OUT],
                            json_figure(chd_result_number(result, "mean_log_likelihood")));
    }
}

static json_t *assess_task(const void *question) {
    const job *asked = question;
    words constraints = options_in(asked->options, "constraints");
    chd_context *context = context_with(with_words(asked->set->options, constraints));
    chd_data *data = dataset_read(asked->set, context);
    edge_file found = edges_read(asked->edge_file, data);
    json_t *answer = describe_graph(asked->set, data, &found);
    chd_result *result = NULL;
    if (score_edges(context, data, found.edges, &result)) {
        add_remark(answer, "score", context);
        return answer;
    }
    copy_numbers(answer, result, "score gain");
    if (asked->set->held_out) {
        add_held_out(answer, result, asked->set->held_out);
    }
    return answer;
}

run run_without_graph(outcome why, const char *remark) {
    run none = {.outcome = why, .remark = remark};
    for (int m = 0; m < MEASURE_COUNT; m++) {
        none.measures[m] = NAN;
    }
    return none;
}

static run failed_run(ending end, bool refused) {
    return run_without_graph(interrupted()   ? OUTCOME_NOT_RUN
                             : end.timed_out ? OUTCOME_TIMED_OUT
                             : refused       ? OUTCOME_REFUSED
                                             : OUTCOME_FAILED,
                             end.failure);
}

static run finished_run(const json_t *answer, ending end, double seconds) {
    const char *remark = json_string_value(json_object_get(answer, "remark"));
    run done = {OUTCOME_DONE, remark ? text_of("%s", remark) : NULL,
                .proven = figure_at(answer, "proven") == 1};
    for (int m = 0; m < MEASURE_COUNT; m++) {
        done.measures[m] = figure_at(answer, measure_names[m]);
    }
    done.measures[MEASURE_SEARCH_SECONDS] = seconds;
    done.measures[MEASURE_WALL_SECONDS] = end.seconds;
    done.measures[MEASURE_MEGABYTES] = end.megabytes;
    done.measures[MEASURE_STEPS_PER_SECOND] = done.measures[MEASURE_STEPS] / seconds;

    for (int b = 0; b < CALIBRATION_BINS; b++) {
        calibration_bin *bin = &done.calibration[b];
        json_unpack(json_array_get(json_object_get(answer, "calibration"), b), "[FFF]", &bin->pairs,
                    &bin->probability, &bin->true_edges);
    }

    const json_t *trace = json_object_get(answer, "trace");
    done.trace = allocate(json_array_size(trace) + 1, sizeof *done.trace);
    for (; done.trace_count < json_array_size(trace); done.trace_count++) {
        const json_t *point = json_array_get(trace, done.trace_count);
        done.trace[done.trace_count] =
            (trace_point){figure_at(point, "seconds"), figure_at(point, "score")};
    }
    if (!isnan(done.measures[MEASURE_SCORE])) {
        done.trace[done.trace_count++] = (trace_point){seconds, done.measures[MEASURE_SCORE]};
    }
    return done;
}

static job search_job(graph_job *find, const dataset *set, words options) {
    return (job){set, options, scratch_path("found.csv"), find};
}

static run run_job(job asked) {
    ending end;
    const json_t *answer = ask_child(search_task, &asked, &end);
    return answer ? finished_run(answer, end, figure_at(answer, "search_seconds"))
                  : failed_run(end, end.status == EXIT_REFUSED);
}

run run_search(const dataset *set, words options) {
    return run_job(search_job(chd_learn, set, options));
}

run run_assessed(graph_job *find, const dataset *set, words options) {
    job asked = search_job(find, set, options);
    run found = run_job(asked);
    if (found.outcome != OUTCOME_DONE) {
        return found;
    }
    const double *measures = found.measures;
    ending end = {.seconds = measures[MEASURE_WALL_SECONDS],
                  .megabytes = measures[MEASURE_MEGABYTES]};
    double seconds = measures[MEASURE_SEARCH_SECONDS]; /* an enumeration states none */
    run done =
        run_from_edges(set, options, asked.edge_file, end, isnan(seconds) ? end.seconds : seconds);
    done.measures[MEASURE_STEPS] = measures[MEASURE_STEPS];
    done.measures[MEASURE_STEPS_PER_SECOND] = measures[MEASURE_STEPS_PER_SECOND];

    /* A trace and a proof hold only if the search maximised the score that is compared. */
    double score = measures[MEASURE_SCORE];
    if (find == chd_learn && fabs(done.measures[MEASURE_SCORE] / score - 1) < 1e-9) {
        done.measures[MEASURE_SCORE] = score;
        done.proven = found.proven;
        done.trace = found.trace;
        done.trace_count = found.trace_count;
    }
    return done;
}

void check_search(graph_job *find, const dataset *set, words options, const char *subject) {
    job asked = search_job(find, set, with_word(options, "seconds=0.001"));
    ending end;
    ask_child(search_task, &asked, &end);
    if (end.status == EXIT_USAGE) {
        quit(EXIT_USAGE, "%s: %s", subject, end.failure);
    }
}

run run_from_edges(const dataset *set, words options, const char *path, ending end,
                   double seconds) {
    if (end.failure) {
        return failed_run(end, false);
    }
    ending assessment;
    const json_t *answer = ask_child(assess_task, &(job){set, options, path, NULL}, &assessment);
    return answer ? finished_run(answer, end, seconds) : failed_run(assessment, false);
}

double run_seconds_to(const run *done, double score) {
    for (size_t i = 0; i < done->trace_count; i++) {
        if (done->trace[i].score >= score) {
            return done->trace[i].seconds;
        }
    }
    return INFINITY;
}

double run_score_at(const run *done, double seconds) {
    double score = -INFINITY;
    for (size_t i = 0; i < done->trace_count && done->trace[i].seconds <= seconds; i++) {
        score = done->trace[i].score;
    }
    return score;
}
