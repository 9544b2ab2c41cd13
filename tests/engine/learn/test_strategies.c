/* Every strategy against brute force, on each kind of data, with and without constraints. */
#include <stdio.h>

#include "tests/support/job.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

static const char *const names[] = {"x0", "x1", "x2", "x3", "x4", "x5"};

static void state_edges(const job *j, const char *option, const chd_edges *edges) {
    require(chd_set(j->context, option, NULL) == CHD_OK);
    for (size_t i = 0; i < edges->count; i++) {
        require(
            !chd_add_edge(j->context, option, names[edges->items[i].u], names[edges->items[i].v]));
    }
}

static void load_problem(job *j, const small_problem *small) {
    double columns[6][SMALL_ROWS];
    bool is_discrete[6];
    for (int v = 0; v < 6; v++) {
        is_discrete[v] = small->discrete >> v & 1;
        for (int row = 0; row < SMALL_ROWS; row++) {
            columns[v][row] = is_discrete[v] ? small->codes[v][row] : small->values[v][row];
        }
    }
    job_load(j, columns[0], SMALL_ROWS, 6, is_discrete);
    state_edges(j, "require", &small->problem.required);
    state_edges(j, "forbid", &small->problem.forbidden);
}

static small_graph graph_found(const job *j) {
    small_graph graph = 0;
    for (int u = 0; u < 6; u++) {
        for (int v = u + 1; v < 6; v++) {
            graph |= isnan(job_edge(j, names[u], names[v], "support")) ? 0 : small_edge(u, v);
        }
    }
    return graph;
}

/* Greedy choice is sure of the optimum only among forests, which form a matroid. */
static bool is_local(const char *strategy, const small_problem *small) {
    if (small->problem.max_clique == 2 && chd_statistics_kind(small->statistics) != CHD_MIXED) {
        return false;
    }
    return !strcmp(strategy, "forest") || !strcmp(strategy, "forward") ||
           !strcmp(strategy, "greedy");
}

static void check_strategies(job *j, const small_problem *small, const char *score) {
    double best = 0;
    const double *scores = small_problem_scores(small, &best);
    const char *strategy = NULL;
    for (size_t s = 0; (strategy = chd_describe_strategy(s, CHD_FIELD_NAME)); s++) {
        char options[128];
        snprintf(options, sizeof options,
                 "strategy=%s;score=%s;max-clique=%d;steps=100000;threads=1", strategy, score,
                 small->problem.max_clique);
        chd_status status = job_learn(j, options);
        assert_int_equal(status, best > -INFINITY ? CHD_OK : CHD_ERROR_GRAPH);
        if (status) {
            continue;
        }
        double found = small_score_among(scores, 6, graph_found(j));
        bool must_be_best = !is_local(strategy, small) || job_number(j, "proven") == 1;
        if (found == -INFINITY || (must_be_best && found < best - 1e-8)) {
            fail_msg("%s: %s scores %f, and the best %f", options, job_model(j), found, best);
        }
        assert_near(job_number(j, "score"), found, 1e-8);
        assert_near(chd_result_item_number(j->result, "graphs", 0, "score"), found, 1e-8);
    }
}

static void check_kind(job *j, unsigned discrete) {
    const char *scores[] = {"ebec", "bec", "bic", "ebic", "aic", "bayes", "qnml"};
    int score_count = discrete == 077 ? 7 : 6;
    chd_random random = chd_random_stream(4, discrete);
    for (int trial = 0; trial < 3 * score_count; trial++) {
        const char *score = scores[trial % score_count];
        small_problem *small = small_problem_new(6, discrete, score, trial);
        if (trial >= score_count) {
            small_problem_constrain(small, &random);
        }
        load_problem(j, small);
        check_strategies(j, small, score);
        small_problem_free(small);
    }
}

static void on_gaussian_data(void **state) {
    check_kind(*state, 0);
}

static void on_discrete_data(void **state) {
    check_kind(*state, 077);
}

static void on_mixed_data(void **state) {
    check_kind(*state, 031);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(on_gaussian_data),
        job_test(on_discrete_data),
        job_test(on_mixed_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
