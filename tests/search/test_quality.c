/* Searches at real size, with counted steps, find graphs as good as they did.
 *
 * Each bound is the mean gain of twelve seeds in release 1, less 3.5 standard errors of a mean of
 * four. So other random streams pass, and a loss of 15 to 50 nats does not. Raise a bound when the
 * search improves. */
#include <stdio.h>

#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    SEEDS = 4
};

static void simulate(job *j, const char *options) {
#if !defined(NDEBUG) || defined(__SANITIZE_THREAD__)
    skip(); /* a checked build would take minutes over the same steps */
#endif
    const char *path = scratch_path("rows.csv");
    command_run run =
        run_program("sh", "-c", "\"$0\" simulate $1 --data \"$2\"", chordata_path(), options, path);
    assert_int_equal(run.status, 0);
    job_read(j, path, "");
}

static void assert_gains(job *j, const char *search, double bound) {
    double mean = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        char options[128];
        snprintf(options, sizeof options, "%s;threads=1;seed=%d", search, seed);
        assert_int_equal(job_learn(j, options), CHD_OK);
        mean += job_number(j, "gain") / SEEDS;
    }
    if (!(mean >= bound)) {
        fail_msg("%s gains %.1f on average, and should gain %.0f", search, mean, bound);
    }
}

/* The true graph gains 7,950, and greedy search 5,702. */
static void gaussian_cliques_of_six_among_300_variables(void **state) {
    simulate(*state, "--variables 300 --rows 300 --clique-size 6");
    assert_gains(*state, "score=bic;strategy=anneal;steps=700000", 7914);
}

/* The truth has many long cycles, so there are many local optima. Greedy search gains 2,615. */
static void a_gaussian_random_graph_of_100_variables(void **state) {
    simulate(*state, "--variables 100 --rows 500 --shape random --degree 4");
    assert_gains(*state, "score=bic;strategy=anneal;steps=600000", 2802);
}

static void a_gaussian_grid_of_100_variables_by_each_strategy(void **state) {
    simulate(*state, "--variables 100 --rows 300 --shape grid");
    assert_gains(*state, "score=ebec;strategy=anneal;steps=400000", 2656);
    assert_gains(*state, "score=ebec;strategy=tabu;steps=200000", 2609);
    assert_gains(*state, "score=ebec;strategy=tempering;steps=300000", 2556);
}

/* The true graph gains 10,620, and greedy search 9,592. */
static void binary_cliques_of_four_among_150_variables(void **state) {
    simulate(*state, "--variables 150 --rows 500 --levels 2 --clique-size 4 --effect 0.5");
    assert_gains(*state, "score=bic;strategy=anneal;steps=500000", 10617);
}

static void three_levels_in_cliques_of_three_among_200_variables(void **state) {
    simulate(*state, "--variables 200 --rows 500 --levels 3 --clique-size 3");
    assert_gains(*state, "score=bayes;strategy=anneal;steps=300000", 12671);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(gaussian_cliques_of_six_among_300_variables),
        job_test(a_gaussian_random_graph_of_100_variables),
        job_test(a_gaussian_grid_of_100_variables_by_each_strategy),
        job_test(binary_cliques_of_four_among_150_variables),
        job_test(three_levels_in_cliques_of_three_among_200_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
