/* The ways in which a trial is measured. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/kit/edges.h"
#include "bench/targets/trial.h"

/* A search sees the clock only between rounds. What it finds later than this does not count. */
static const double overrun = 1.02;

const char *trial_file(const trial *which, const char *folder) {
    return strchr(which->data, '=') ? NULL : text_of("%s/%s.csv", folder, which->data);
}

static dataset data_for(const attempt *one) {
    dataset set = {one->of->name, .path = trial_file(one->of, one->folder)};
    if (one->of->goals[0].what == F1) {
        set.truth = text_of("%s/%s_true_edges.csv", one->folder, one->of->data);
    }
    return one->shuffle ? dataset_shuffled(&set, one->seed) : set;
}

static dataset simulated_for(const attempt *one, double times_the_rows) {
    words recipe = split(one->of->data, " ");
    double rows = number_in(value_of(recipe, "rows")) * times_the_rows;
    recipe = with_words(recipe, split(text_of("rows=%.0f seed=%d", rows, one->seed), " "));
    return dataset_simulated(one->of->name, recipe);
}

void measure_search(attempt *one) {
    dataset set = data_for(one);
    one->search = run_search(&set, one->options);
    one->failure = one->search.remark;
    const double *measures = one->search.measures;
    const char *budget = value_of(one->options, "seconds");
    one->values[SCORE] =
        run_score_at(&one->search, budget ? overrun * number_in(budget) : INFINITY);
    one->values[GAIN] = measures[MEASURE_GAIN] + (one->values[SCORE] - measures[MEASURE_SCORE]);
    one->values[SEARCH_SECONDS] = measures[MEASURE_SEARCH_SECONDS];
    one->values[WALL_SECONDS] = measures[MEASURE_WALL_SECONDS];
    one->values[PEAK_MEGABYTES] = measures[MEASURE_MEGABYTES];
    one->values[F1] = measures[MEASURE_F1];
}

/* A user also waits for the program to load, which a forked child is spared. */
void measure_command(attempt *one) {
    measure_search(one);
    ending start = run_program(split("/proc/self/exe --version", " "), NULL, INFINITY);
    one->values[WALL_SECONDS] += start.seconds;
    one->failure = one->failure ? one->failure : start.failure;
}

void measure_threads(attempt *one) {
    dataset set = data_for(one);
    run alone = run_search(&set, with_word(one->options, "threads=1"));
    run pair = run_search(&set, with_word(one->options, "threads=2"));
    one->values[SPEED_UP] =
        alone.measures[MEASURE_SEARCH_SECONDS] / pair.measures[MEASURE_SEARCH_SECONDS];
    one->failure = alone.remark ? alone.remark : pair.remark;
    if (!one->failure && (alone.measures[MEASURE_STEPS] != pair.measures[MEASURE_STEPS] ||
                          alone.measures[MEASURE_SCORE] != pair.measures[MEASURE_SCORE])) {
        one->failure = "one thread and two did not do the same work";
    }
}

/* Graph number `code` has the pairs whose bits are set. */
static bool has_pair(unsigned code, size_t u, size_t v) {
    size_t low = u < v ? u : v, high = u + v - low;
    return u != v && code >> (high * (high - 1) / 2 + low) & 1;
}

/* Whether v's neighbours among the vertices `left` are all joined. */
static bool is_simplicial(unsigned code, unsigned left, size_t v) {
    for (size_t a = 0; left >> a; a++) {
        for (size_t b = 0; b < a; b++) {
            if (left >> a & left >> b & 1 && has_pair(code, a, v) && has_pair(code, b, v) &&
                !has_pair(code, a, b)) {
                return false;
            }
        }
    }
    return true;
}

static bool is_chordal(unsigned code, size_t variables) {
    unsigned left = (1U << variables) - 1;
    for (size_t pass = 0; pass < variables; pass++) {
        for (size_t v = 0; v < variables; v++) {
            left &= is_simplicial(code, left, v) ? ~(1U << v) : ~0U;
        }
    }
    return left == 0;
}

static double score_graph(chd_context *context, const chd_data *data, unsigned code) {
    edge_set *edges = needed(json_object());
    for (size_t v = 1; v < chd_data_variables(data); v++) {
        for (size_t u = 0; u < v; u++) {
            if (has_pair(code, u, v)) {
                edges_add(edges, chd_data_name(data, u), chd_data_name(data, v));
            }
        }
    }
    chd_result *result = NULL;
    chd_status status = score_edges(context, data, edges, &result);
    if (status != CHD_ERROR_GRAPH) {
        check(context, status);
    }
    double score = status ? -INFINITY : chd_result_number(result, "score");
    chd_result_free(result);
    json_decref(edges);
    return score;
}

static json_t *enumerate_task(const void *question) {
    const dataset *set = question;
    chd_context *context = context_with(set->options);
    chd_data *data = dataset_read(set, context);
    size_t p = chd_data_variables(data);
    double best = -INFINITY;
    for (unsigned code = 0; code < 1U << (p * (p - 1) / 2); code++) {
        best = is_chordal(code, p) ? fmax(best, score_graph(context, data, code)) : best;
    }
    return json_pack("{sf}", "score", best);
}

void measure_exactness(attempt *one) {
    dataset set = simulated_for(one, 1);
    words scores = split(described(chd_describe_option, "score", CHD_FIELD_ARGUMENT), "|");
    for (size_t i = 0; i < scores.count && !one->failure; i++) {
        if (same(scores.items[i], "qnml") && !strstr(one->of->data, "levels")) {
            continue; /* for tables only */
        }
        set.options = with_word(one->options, text_of("score=%s", scores.items[i]));
        run exact = run_search(&set, split("strategy=exact", " "));
        set.options = options_in(set.options, SCORING_GROUPS " run");
        ending end;
        double best = figure_at(ask_child(enumerate_task, &set, &end), "score");
        double error = fabs(exact.measures[MEASURE_SCORE] / best - 1);
        one->values[SCORE_ERROR] = fmax(one->values[SCORE_ERROR], error);
        one->failure = exact.remark ? exact.remark : end.failure;
    }
}

static json_t *read_task(const void *question) {
    const dataset *set = question;
    chd_context *context = context_with(set->options);
    double start = now();
    dataset_read(set, context);
    double seconds = now() - start;
    struct stat file = {0};
    stat(set->path, &file);
    return json_pack("{sf sf}", "seconds", seconds, "megabytes", (double)file.st_size / 1e6);
}

/* Also records the speed, so that the last file read decides it. */
static double seconds_to_read(attempt *one, double times_the_rows) {
    dataset set = simulated_for(one, times_the_rows);
    set.options = one->options;
    ending end;
    const json_t *answer = ask_child(read_task, &set, &end);
    remove(set.path);
    one->failure = one->failure ? one->failure : end.failure;
    double seconds = figure_at(answer, "seconds");
    one->values[MEGABYTES_PER_SECOND] = figure_at(answer, "megabytes") / seconds;
    return seconds;
}

void measure_reading(attempt *one) {
    double small = seconds_to_read(one, 1);
    one->values[TIME_RATIO] = seconds_to_read(one, 10) / small;
}
