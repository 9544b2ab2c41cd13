/* Wide statistics against dense ones. A small sample is made wide by repeating its variables. */
#include "scoring/panel.h"
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

enum {
    SMALL = 70,  /* more than a panel */
    WIDE = 4097, /* the fewest that are wide; the last panel is a single variable */
    ROWS = 203
};

typedef struct widened {
    chd_statistics *statistics;
    chd_scorer *scorer;
    chd_evaluator *evaluator;
} widened;

static chd_statistics *repeat(const synthetic *sample, int count, size_t rows) {
    static chd_variable variables[WIDE];
    for (int v = 0; v < count; v++) {
        variables[v] = sample->variables[v % sample->count];
    }
    chd_statistics *statistics = NULL;
    require(chd_statistics_from_rows(variables, count, rows, sample->weights, &statistics) ==
            CHD_OK);
    return statistics;
}

static widened widen(synthetic *sample, chd_score_settings settings) {
    settings.edge_probability = 0.1; /* the default depends on the number of variables */
    synthetic_score_with(sample, settings);
    widened wide = {.statistics = repeat(sample, WIDE, sample->rows)};
    require(chd_statistics_are_wide(wide.statistics) &&
            !chd_statistics_are_wide(sample->statistics));
    require(chd_scorer_new(wide.statistics, &settings, &wide.scorer) == CHD_OK);
    require(chd_evaluator_new(wide.scorer, SMALL, &wide.evaluator) == CHD_OK);
    return wide;
}

static void release(synthetic *sample, widened *wide) {
    chd_evaluator_free(wide->evaluator);
    chd_scorer_free(wide->scorer);
    chd_statistics_free(wide->statistics);
    synthetic_free(sample);
}

static void assert_agree(double actual, double expected) {
    if (isinf(expected)) {
        assert_true(actual == expected);
    } else {
        assert_near(actual, expected, 1e-10 * fmax(fabs(expected), 1e3));
    }
}

static void compare_sets(synthetic *sample, const widened *wide) {
    static double gains[2][SMALL * SMALL];
    for (int size = 1; size <= SMALL; size += 1 + size / 4) {
        uint16_t set[SMALL];
        synthetic_draw_set(sample, size, set);
        assert_agree(chd_set_score(wide->evaluator, set, size),
                     chd_set_score(sample->evaluator, set, size));
        if (size > 8) {
            continue;
        }
        chd_clique_gains(wide->evaluator, set, size, gains[0]);
        chd_clique_gains(sample->evaluator, set, size, gains[1]);
        for (int i = 0; i < size; i++) {
            for (int j = i + 1; j < size; j++) {
                assert_agree(gains[0][i * size + j], gains[1][i * size + j]);
            }
        }
    }
}

static void compare_screening(const synthetic *sample, const widened *wide) {
    static double gains[WIDE];
    const int firsts[] = {1, 65, 63, WIDE - 2, WIDE - 1, 2};
    for (size_t i = 0; i < sizeof firsts / sizeof firsts[0]; i++) {
        int u = firsts[i];
        chd_marginal_gains(wide->evaluator, u, gains);
        for (int v = u + 1; v < WIDE; v++) {
            if (u % SMALL != v % SMALL) {
                assert_agree(gains[v], chd_gain(sample->evaluator, u % SMALL, v % SMALL, NULL, 0));
            } else if (sample->values[u % SMALL]) {
                assert_true(gains[v] == -INFINITY); /* a copy */
            }
        }
    }
}

static void scores_are_those_of_the_matrix(void **state) {
    (void)state;
    const struct {
        const char *score;
        double phi;
        int levels; /* of every tenth variable */
        synthetic_weights weights;
    } cases[] = {{"ebec", 0, 0, NO_WEIGHTS},         {"bic", 0, 0, FRACTIONAL_WEIGHTS},
                 {"bayes", 0, 0, NO_WEIGHTS},        {"bayes", 2, 0, FRACTIONAL_WEIGHTS},
                 {"ebec", 0, 3, FRACTIONAL_WEIGHTS}, {"bayes", 0, 2, NO_WEIGHTS}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        synthetic *sample =
            synthetic_new(SMALL, ROWS, (int[10]){cases[i].levels}, 10, cases[i].weights);
        for (size_t row = 0; row < ROWS; row++) {
            sample->values[1][row] += 1e9;
            sample->values[2][row] *= cases[i].phi > 0 ? 1 : 1e-200;
            sample->values[3][row] *= cases[i].phi > 0 ? 1 : 1e200;
        }
        chd_score_settings settings = default_settings(cases[i].score);
        settings.phi = cases[i].phi;
        widened wide = widen(sample, settings);
        compare_sets(sample, &wide);
        compare_screening(sample, &wide);
        release(sample, &wide);
    }
}

static void constants_and_sums_are_singular(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(SMALL, ROWS, (int[]){0}, 1, NO_WEIGHTS);
    for (size_t row = 0; row < ROWS; row++) {
        sample->values[2][row] = sample->values[0][row] + sample->values[1][row];
        sample->values[3][row] = 0.1;
    }
    widened wide = widen(sample, default_settings("ebec"));
    assert_true(chd_set_score(wide.evaluator, (uint16_t[]){0, 1, 2}, 3) == -INFINITY);
    assert_true(chd_set_score(wide.evaluator, (uint16_t[]){3}, 1) == -INFINITY);
    assert_true(isfinite(chd_set_score(wide.evaluator, (uint16_t[]){0, 2}, 2)));
    release(sample, &wide);
}

/* There are more pairs here than slots for them, so some are forgotten and some recalled. */
static void history_changes_no_bit(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(SMALL, 21, (int[]){0}, 1, NO_WEIGHTS);
    widened wide = widen(sample, default_settings("ebec"));
    static double gains[3][WIDE];
    chd_marginal_gains(wide.evaluator, 70, gains[0]);
    for (int pass = 0; pass < 2; pass++) {
        for (int u = 0; u < SMALL; u++) {
            for (int v = SMALL; v < WIDE; v++) {
                double block[4];
                chd_set_within_cells(wide.evaluator, (uint16_t[]){(uint16_t)u, (uint16_t)v}, 2,
                                     block);
                require(block[1] == chd_statistics_correlation(wide.statistics, u, v));
            }
        }
    }
    chd_marginal_gains(wide.evaluator, 0, gains[2]);
    chd_marginal_gains(wide.evaluator, 127, gains[2]);
    chd_marginal_gains(wide.evaluator, 70, gains[1]);
    assert_memory_equal(gains[0], gains[1], sizeof gains[0]);
    release(sample, &wide);
}

static void a_panel_gives_whole_rows(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(SMALL, 21, (int[]){0}, 1, WHOLE_WEIGHTS);
    widened wide = widen(sample, default_settings("ebec"));
    chd_panel panel;
    require(chd_panel_init(&panel, wide.statistics, false) == CHD_OK);
    for (int u = WIDE - 1; u >= 0; u -= 999) {
        const double *row = chd_panel_row(&panel, u);
        for (int v = 0; v < WIDE; v++) {
            assert_near(row[v],
                        chd_statistics_correlation(sample->statistics, u % SMALL, v % SMALL),
                        1e-14);
        }
    }
    chd_panel_release(&panel);
    release(sample, &wide);
}

static void a_spread_that_overflows_is_an_error(void **state) {
    (void)state;
    static chd_variable variables[WIDE];
    static const double values[] = {1.7e308, -1.7e308, 0};
    for (int v = 0; v < WIDE; v++) {
        variables[v].values = values;
    }
    chd_statistics *statistics = NULL;
    assert_int_equal(chd_statistics_from_rows(variables, WIDE, 3, NULL, &statistics),
                     CHD_ERROR_DATA);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_are_those_of_the_matrix),
        cmocka_unit_test(constants_and_sums_are_singular),
        cmocka_unit_test(history_changes_no_bit),
        cmocka_unit_test(a_panel_gives_whole_rows),
        cmocka_unit_test(a_spread_that_overflows_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
