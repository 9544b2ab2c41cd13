/* The default budget, against the rule that docs/methods/search.md states. */
#include "search/strategies/strategy.h"
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

static uint64_t default_steps(int variables, size_t rows, int levels) {
    synthetic *sample = synthetic_new(2, rows, &levels, 1, NO_WEIGHTS);
    synthetic_score_with(sample, default_settings("bic"));
    chd_plan plan = {.problem.scorer = sample->scorer};
    uint64_t steps = chd_search_steps(&plan, chd_strategy_named("anneal"), variables);
    synthetic_free(sample);
    return steps;
}

static void steps_grow_with_the_variables(void **state) {
    (void)state;
    assert_int_equal(default_steps(20, 100, 0), 6000000);
    assert_int_equal(default_steps(100, 100, 0), 12000000);
    assert_int_equal(default_steps(2000, 100, 0), 60000000);
    assert_int_equal(default_steps(20000, 100, 0), 100000000);
}

static void many_rows_cut_the_steps_only_where_they_are_counted(void **state) {
    (void)state;
    assert_int_equal(default_steps(2000, 100000, 0), 60000000);
    assert_int_equal(default_steps(2000, 25000, 2), 60000000);
    assert_int_equal(default_steps(2000, 100000, 2), 15000000);
    assert_int_equal(default_steps(2000, 400000, 2), 10000000);
    assert_int_equal(default_steps(100, 400000, 2), 6000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_grow_with_the_variables),
        cmocka_unit_test(many_rows_cut_the_steps_only_where_they_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
