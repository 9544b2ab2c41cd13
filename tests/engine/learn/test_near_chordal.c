/* By default, chance alone does not take `learn` away from a chordal graph. */
#include "base/text.h"
#include "tests/support/job.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

enum {
    VARIABLES = 50,
    ROWS = 600,
    SEEDS = 4
};

typedef enum truth_kind {
    CHORDAL,
    BINARY,   /* and chordal */
    ONE_CYCLE /* the last variable's parents lie far apart, and so become neighbours */
} truth_kind;

static bool is_joined[VARIABLES][VARIABLES];

/* Each variable's parents are the two ends of an earlier edge. */
static void load(job *j, truth_kind kind, uint64_t seed) {
    static double columns[VARIABLES][ROWS];
    bool is_discrete[VARIABLES];
    int parents[VARIABLES][2] = {{0}};
    chd_random random = chd_random_stream(seed, 0);
    memset(is_joined, 0, sizeof is_joined);
    for (int v = 0; v < VARIABLES; v++) {
        int a = v < 2 ? 0 : v - 1 - chd_random_below(&random, v < 5 ? v - 1 : 4);
        int b = parents[a][chd_random_below(&random, 2)];
        b = kind == ONE_CYCLE && v == VARIABLES - 1 ? 0 : b;
        parents[v][0] = a;
        parents[v][1] = b;
        is_joined[a][v] = is_joined[b][v] = is_joined[b][a] = true;
        is_discrete[v] = kind == BINARY;
        for (int row = 0; row < ROWS; row++) {
            double sum = v ? columns[a][row] + columns[b][row] : 0;
            columns[v][row] = kind == BINARY ? 1.1 * (sum - 1) + random_normal(&random) > 0
                                             : -0.5 * sum + random_normal(&random);
        }
    }
    job_load(j, columns[0], ROWS, VARIABLES, is_discrete);
}

static bool has_edge(const job *j, int u, int v) {
    return !isnan(job_edge(j, CHD_FORMAT("x%d", u), CHD_FORMAT("x%d", v), "support"));
}

static int errors_of(job *j, const char *options) {
    assert_int_equal(job_learn(j, CHD_FORMAT("steps=400000;%s", options)), CHD_OK);
    int errors = 0;
    for (int v = 0; v < VARIABLES; v++) {
        for (int u = 0; u < v; u++) {
            errors += has_edge(j, u, v) != is_joined[u][v];
        }
    }
    return errors;
}

static void compare_with_the_highest_score(job *j, truth_kind kind) {
    int by_default = 0, by_score = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        load(j, kind, seed);
        by_default += errors_of(j, "");
        double score = job_number(j, "score"), forgone = job_number(j, "score_forgone");
        double prior = job_number(j, "edge_prior");
        assert_true(score >= job_number(j, "decomposable_score"));
        assert_true(kind != ONE_CYCLE || has_edge(j, 0, VARIABLES - 1));

        by_score += errors_of(j, CHD_FORMAT("score=ebec;edge-prior=%.3g", prior));
        assert_near(job_number(j, "score"), score + forgone, 1e-6);
        assert_near(job_number(j, "score_forgone"), 0, 0);
    }
    assert_true(2 * by_default <= by_score && by_score > 0);
}

static void a_chordal_graph_keeps_its_weak_edges_and_gains_no_lucky_ones(void **state) {
    compare_with_the_highest_score(*state, CHORDAL);
}

static void so_does_that_of_a_table(void **state) {
    compare_with_the_highest_score(*state, BINARY);
}

static void one_true_cycle_lets_in_no_others(void **state) {
    compare_with_the_highest_score(*state, ONE_CYCLE);
}

static void the_choice_can_be_repeated_and_scored(void **state) {
    job *j = *state;
    load(j, ONE_CYCLE, 0);
    errors_of(j, "threads=1");
    double score = job_number(j, "score"), prior = job_number(j, "edge_prior");
    errors_of(j, CHD_FORMAT("threads=3;edge-prior=%.3g", prior));
    assert_near(job_number(j, "score"), score, 0);
    chd_text options = {0};
    chd_text_add(&options, "edge-prior=%.3g;graph=%s", prior, job_model(j));
    assert_int_equal(job_score(j, options.bytes), CHD_OK);
    assert_near(job_number(j, "score"), score, 1e-7);
    chd_text_close(&options);
}

/* The graph of the highest score is one that the prior would pass over. */
static void the_result_scores_no_less_than_a_stated_start(void **state) {
    job *j = *state;
    for (truth_kind kind = CHORDAL; kind <= BINARY; kind++) {
        load(j, kind, 0);
        errors_of(j, "score=ebec;edge-prior=0.08");
        double start = job_number(j, "score");
        chd_text options = {0};
        chd_text_add(&options, "edge-prior=0.08;steps=1000;start=%s", job_model(j));
        assert_int_equal(job_learn(j, options.bytes), CHD_OK);
        assert_true(job_number(j, "score") >= start - 1e-6);
        chd_text_close(&options);
    }
}

/* With few rows, searches of different seeds end on different numbers of edges. */
static void runs_of_different_seeds_share_one_edge_prior(void **state) {
    static double columns[VARIABLES][VARIABLES];
    chd_random random = chd_random_stream(1, 0);
    for (int v = 0; v < VARIABLES; v++) {
        for (int row = 0; row < VARIABLES; row++) {
            columns[v][row] = random_normal(&random) + (v < 5 ? 0 : columns[v % 5][row]) +
                              (v < 7 ? 0 : columns[v - 7][row] / 2);
        }
    }
    job *j = *state;
    job_load(j, columns[0], VARIABLES, VARIABLES, (bool[VARIABLES]){0});
    double first = NAN;
    for (int seed = 1; seed <= SEEDS; seed++) {
        assert_int_equal(job_learn(j, CHD_FORMAT("steps=1000;seed=%d", seed)), CHD_OK);
        first = seed == 1 ? job_number(j, "edge_prior") : first;
        assert_near(job_number(j, "edge_prior"), first, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(a_chordal_graph_keeps_its_weak_edges_and_gains_no_lucky_ones),
        job_test(so_does_that_of_a_table),
        job_test(one_true_cycle_lets_in_no_others),
        job_test(the_choice_can_be_repeated_and_scored),
        job_test(the_result_scores_no_less_than_a_stated_start),
        job_test(runs_of_different_seeds_share_one_edge_prior),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
