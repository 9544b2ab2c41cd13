#include "bench/kit/run.h"

#include <math.h>
#include <string.h>

#include "bench/kit/edges.h"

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
};

typedef struct job {
    const dataset *set;
    words options;
    const char *edge_file;
} job;

/* `result` is NULL for a graph that has no score. */
static json_t *describe_graph(const dataset *set, const chd_data *data, edge_set *edges,
                              const chd_result *result) {
    json_t *answer = needed(json_pack("{sf}", "edges", (double)json_object_size(edges)));
    static const char *const keys[] = {"score", "gain", "search_seconds", "steps", "proven"};
    for (size_t i = 0; result && i < COUNT_OF(keys); i++) {
        json_object_set_new(answer, keys[i], json_figure(chd_result_number(result, keys[i])));
    }
    if (set->truth) {
        add_recovery(answer, edges, edges_read(set->truth, data));
    }
    return answer;
}

static json_t *search_task(const void *question) {
    const job *asked = question;
    chd_context *context = context_with(with_words(asked->set->options, asked->options));
    chd_data *data = dataset_read(asked->set, context);
    chd_result *result = NULL;
    check(context, chd_learn(context, data, &result));
    json_t *trace = json_array();
    for (size_t i = 0; i < chd_result_length(result, "trace"); i++) {
        double seconds = chd_result_item_number(result, "trace", i, "seconds");
        double score = chd_result_item_number(result, "trace", i, "score");
        json_array_append_new(trace, json_pack("{sf sf}", "seconds", seconds, "score", score));
    }
    json_t *answer = describe_graph(asked->set, data, edges_of_result(result), result);
    json_object_set_new(answer, "trace", trace);
    return answer;
}

static json_t *judge_task(const void *question) {
    const job *asked = question;
    chd_context *context = context_with(with_words(asked->set->options, asked->options));
    chd_data *data = dataset_read(asked->set, context);
    edge_set *edges = edges_read(asked->edge_file, data);
    chd_result *result = NULL;
    chd_status status = score_edges(context, data, edges, &result);
    json_t *answer = describe_graph(asked->set, data, edges, result);
    if (status) {
        /* The sentences after the first advise users of `chordata score`. */
        const char *message = chd_message(context);
        const char *stop = strstr(message, ". ");
        int length = (int)(stop ? (size_t)(stop - message) : strlen(message));
        json_object_set_new(answer, "remark", json_sprintf("no score: %.*s", length, message));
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

run run_search(const dataset *set, words options) {
    ending end;
    const json_t *answer = ask_child(search_task, &(job){set, options, NULL}, &end);
    return answer ? finished_run(answer, end, figure_at(answer, "search_seconds"))
                  : failed_run(end, end.status == EXIT_REFUSED);
}

void check_search(const dataset *set, words options, const char *subject) {
    ending end;
    ask_child(search_task, &(job){set, with_word(options, "seconds=0.001"), NULL}, &end);
    if (end.status == EXIT_USAGE) {
        quit(EXIT_USAGE, "%s: %s", subject, end.failure);
    }
}

run run_from_edges(const dataset *set, words options, const char *path, ending end,
                   double seconds) {
    if (end.failure) {
        return failed_run(end, false);
    }
    ending judged;
    const json_t *answer =
        ask_child(judge_task, &(job){set, options_in(options, "constraints"), path}, &judged);
    return answer ? finished_run(answer, end, seconds) : failed_run(judged, false);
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
