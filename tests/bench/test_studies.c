/* The studies of chordata-bench, against published and exact figures. */
#include <stdio.h>

#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define run_study(...)                                                                             \
    run_program("sh", "-c", "exec \"$0-bench\" \"$@\"", chordata_path(), __VA_ARGS__)

/* Number `index` of those that follow `start`, in the CSV's first line that starts so. */
static double figure_after(const char *csv, const char *start, int index) {
    char wanted[128];
    snprintf(wanted, sizeof wanted, "\n%s,", start);
    const char *cell = strstr(csv, wanted);
    require(cell);
    for (cell += strlen(wanted); index > 0; index--) {
        cell += strcspn(cell, ",") + 1;
    }
    return strtod(cell, NULL);
}

static void error_rates_are_those_of_students_t(void **state) {
    (void)state;
    static const char *const rules[] = {
        "AIC,0.5", "BEC with cost 1/2,0.5", "BEC with cost log log n,0.5",
        "SBC,0.5", "BEC with cost 1/2,0.9", "BEC with cost log log n,0.9"};
    static const struct {
        int n;
        double rates[6];
    } exact[] = {{5, {.2334, .1914, .1959, .2853, .0272, .0278}},
                 {10, {.1917, .1736, .1196, .1612, .0179, .0129}},
                 {20, {.1737, .1653, .0817, .0959, .0143, .0077}},
                 {30, {.1680, .1626, .0682, .0722, .0133, .0062}}};
    command_run run = run_study("errors", "--csv", "-", "--plot", scratch_path("errors.svg"));
    assert_int_equal(run.status, 0);
    for (int i = 0; i < 4 * 6; i++) {
        char start[64];
        snprintf(start, sizeof start, "%d,%s", exact[i / 6].n, rules[i % 6]);
        assert_near(figure_after(run.out, start, 0), exact[i / 6].rates[i % 6], 0.002);
        assert_near(figure_after(run.out, start, 1), exact[i / 6].rates[i % 6], 0.00006);
    }
    assert_contains(file_text(scratch_path("errors.svg")), "relative utility passes 0.9");
}

static void a_large_sample_gives_back_the_graph(void **state) {
    (void)state;
    command_run run = run_study("recovery", "--seeds", "1", "--sizes", "20,2000", "--steps", "5000",
                                "--csv", "-", "--plot", scratch_path("recovery.svg"));
    assert_int_equal(run.status, 0);
    assert_true(figure_after(run.out, "10 Gaussian variables,2000,ebec", 0) > 0.9);
    assert_true(figure_after(run.out, "10 variables of 3 levels,2000,qnml", 0) > 0.9);

    /* F1 follows from the false and the missed among the 75 true edges. */
    const char *small = "50 Gaussian variables,20,aic";
    double wrong = figure_after(run.out, small, 1), missed = figure_after(run.out, small, 2);
    assert_true(wrong > 0 && missed > 0);
    assert_near(figure_after(run.out, small, 0), 2 * (75 - missed) / (150 - missed + wrong), 1e-12);
    assert_contains(file_text(scratch_path("recovery.svg")), "50 variables of 2 levels");
}

/* Columns: entropy, divergence, EVU's loss, MAPU's zeros, and MAPU, EVJ and half less EVU. */
static void with_many_rows_every_predictive_is_the_nearest_model(void **state) {
    (void)state;
    command_run run = run_study("robustness", "--pairs", "1", "--training", "50000", "--csv", "-",
                                "--plot", scratch_path("robustness.svg"));
    assert_int_equal(run.status, 0);
    static const char *const right[] = {"naive Bayes,even", "two hubs,even",
                                        "a strip of triangles,even"};
    for (int i = 0; i < 3; i++) {
        assert_near(figure_after(run.out, right[i], 1), 0, 1e-12);
        assert_near(figure_after(run.out, right[i], 2), figure_after(run.out, right[i], 0), 0.3);
        assert_near(figure_after(run.out, right[i], 3), 0, 0);
        assert_near(figure_after(run.out, right[i], 4), 0, 1e-3);
        assert_near(figure_after(run.out, right[i], 6), 0, 1e-3);
    }
    assert_contains(file_text(scratch_path("robustness.svg")), "two hubs: EVJ against EVU");
}

static void with_few_rows_mapu_calls_some_impossible(void **state) {
    (void)state;
    command_run run = run_study("robustness", "--pairs", "1", "--training", "10", "--csv", "-");
    assert_int_equal(run.status, 0);
    assert_true(figure_after(run.out, "two hubs,even", 3) > 0.2);
    assert_true(figure_after(run.out, "two hubs,even", 4) < 0); /* on the rows that are left */
    assert_true(figure_after(run.out, "two hubs,even", 5) !=
                figure_after(run.out, "two hubs,even", 6));
}

static void slips_are_bad_usage(void **state) {
    (void)state;
    assert_int_equal(run_study("errors", "data.csv").status, 2);
    assert_int_equal(run_study("errors", "--plot", "errors.txt").status, 2);
    assert_contains(run_study("recovery", "--sizes", "50,20").err, "rising whole numbers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(error_rates_are_those_of_students_t),
        cmocka_unit_test(a_large_sample_gives_back_the_graph),
        cmocka_unit_test(with_many_rows_every_predictive_is_the_nearest_model),
        cmocka_unit_test(with_few_rows_mapu_calls_some_impossible),
        cmocka_unit_test(slips_are_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
