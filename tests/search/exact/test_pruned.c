/* The pruned recurrence, against brute force and against the whole table. */
#include "search/exact/pruned.h"
#include "tests/support/testing.h"
#include "tests/support/walk.h"

static double solve(const small_problem *small, double reached) {
    chd_pruned *solver = NULL;
    require(chd_pruned_new(&small->problem, reached, &solver) == CHD_OK);
    while (!chd_pruned_finished(solver)) {
        chd_pruned_advance(solver, small->evaluator, 10);
    }
    chd_scored_graph optimum;
    chd_status status = chd_pruned_optimum(solver, &optimum);
    assert_int_equal(status, optimum.score > -INFINITY ? CHD_OK : CHD_ERROR_GRAPH);
    if (!status) {
        assert_near(plain_score(small, &optimum.edges), optimum.score, 1e-8);
    }
    chd_edges_clear(&optimum.edges);
    chd_pruned_free(solver);
    return optimum.score;
}

static void it_equals_brute_force_however_good_the_known_score(void **state) {
    (void)state;
    chd_random random = chd_random_stream(4, 1);
    for (int trial = 0; trial < 60; trial++) {
        unsigned discrete = trial % 2 ? 0 : (unsigned)chd_random_below(&random, 64);
        small_problem *small = small_problem_new(6, discrete, trial % 3 ? "aic" : "bayes", trial);
        if (trial % 4 < 2) {
            small_problem_constrain(small, &random);
        }
        double best = 0;
        small_problem_scores(small, &best);
        if (best > -INFINITY) {
            assert_near(solve(small, best), best, 1e-8);
            assert_near(solve(small, best - 50), best, 1e-8);
            assert_true(solve(small, best + 1) == -INFINITY);
        }
        small_problem_free(small);
    }
}

static void it_equals_the_whole_table(void **state) {
    (void)state;
    const unsigned kinds[] = {0, 0xfff, 0x853};
    for (int trial = 0; trial < 6; trial++) {
        small_problem *small =
            small_problem_new(12, kinds[trial % 3], trial % 2 ? "bic" : "ebec", trial);
        chd_outcome whole;
        require(!chd_search(&(chd_plan){.problem = small->problem, .strategy = "exact"}, &whole));
        assert_near(solve(small, whole.graphs->score - trial), whole.graphs->score, 1e-8);
        chd_outcome_clear(&whole);
        small_problem_free(small);
    }
}

static void exact_proves_a_problem_past_the_whole_table(void **state) {
    (void)state;
    small_problem *small = small_problem_new(18, 0, "ebic", 1);
    chd_outcome outcome;
    require(!chd_search(&(chd_plan){.problem = small->problem, .strategy = "exact"}, &outcome));
    assert_true(outcome.proven);
    assert_near(plain_score(small, &outcome.graphs->edges), outcome.graphs->score, 1e-8);
    chd_outcome_clear(&outcome);
    small_problem_free(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_equals_brute_force_however_good_the_known_score),
        cmocka_unit_test(it_equals_the_whole_table),
        cmocka_unit_test(exact_proves_a_problem_past_the_whole_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
