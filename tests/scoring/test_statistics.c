/* The accuracy and repeatability of cross products. */
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

#ifdef CHD_GENERIC_BLAS
#define openblas_set_num_threads(threads) skip()
#define openblas_get_num_threads() 1
#else
void openblas_set_num_threads(int threads);
int openblas_get_num_threads(void);
#endif

static const int gaussian[] = {0};

/* The values are multiples of 2⁻²⁰, so adding 10⁹ to them is exact. */
static void check_change_of_units(const int *levels, const char *name) {
    const double means[] = {0, 1e9, 0, -1e9, 0, 0};
    const double units[] = {1, 1, 1e-6, 0x1p20, 1e-200, 1e200};
    const uint16_t set[] = {0, 1, 2, 3, 4, 5};
    synthetic *sample = synthetic_new(6, 700, levels, 6, NO_WEIGHTS);
    double gains[2][6 * 6];
    for (int changed = 0; changed < 2; changed++) {
        for (int v = 1; v < 6; v++) {
            for (size_t row = 0; row < sample->rows; row++) {
                double x = ldexp(round(ldexp(sample->values[v][row], 20)), -20);
                sample->values[v][row] = changed ? (x + means[v]) * units[v] : x;
            }
        }
        synthetic_score_with(sample, default_settings(name));
        chd_clique_gains(sample->evaluator, set, 6, gains[changed]);
    }
    for (int u = 0; u < 6; u++) {
        for (int v = u + 1; v < 6; v++) {
            assert_near(gains[1][6 * u + v], gains[0][6 * u + v], 1e-8);
        }
    }
    synthetic_free(sample);
}

static void means_and_units_change_no_gain(void **state) {
    (void)state;
    check_change_of_units((int[6]){0}, "ebec");
    check_change_of_units((int[6]){0}, "bayes");
    check_change_of_units((int[6]){3}, "ebec");
    check_change_of_units((int[6]){3}, "bayes");
}

static void scores_are_accurate_at_a_mean_of_a_billion(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(3, 500, gaussian, 1, FRACTIONAL_WEIGHTS);
    for (size_t row = 0; row < sample->rows; row++) {
        sample->values[0][row] += 1e9;
        sample->values[1][row] *= 1e-6;
        sample->values[2][row] *= 1e6;
    }
    synthetic_score_with(sample, default_settings("ebec"));
    const uint16_t set[] = {0, 1, 2};
    assert_near(chd_set_score(sample->evaluator, set, 3), brute_force_score(sample, set, 3), 1e-9);
    synthetic_free(sample);
}

static void the_number_of_blas_threads_changes_no_bit(void **state) {
    (void)state;
    enum {
        COUNT = SYNTHETIC_VARIABLES - 1
    };
    synthetic *sample = synthetic_new(COUNT, 1000, gaussian, 1, NO_WEIGHTS);
    uint16_t set[COUNT];
    synthetic_draw_set(sample, COUNT, set);
    static double matrices[2][COUNT * COUNT];
    double scores[2];
    for (int i = 0; i < 2; i++) {
        openblas_set_num_threads(1 + 2 * i);
        int threads = openblas_get_num_threads();
        synthetic_score_with(sample, default_settings("bic"));
        chd_set_within_cells(sample->evaluator, set, COUNT, matrices[i]);
        scores[i] = chd_set_score(sample->evaluator, set, COUNT);
        assert_int_equal(openblas_get_num_threads(), threads);
    }
    assert_memory_equal(matrices[0], matrices[1], sizeof matrices[0]);
    assert_near(scores[0], scores[1], 0);
    synthetic_free(sample);
}

/* After regression on four columns ν = n − 4. The entropy gain is then
 * −(n/2) [ log(1 − ρ²) + ψ(ν/2) − ψ((ν − 1)/2) ] − cost, and ψ(3) − ψ(5/2) = 2 log 2 − 7/6. */
static void sums_carry_their_own_degrees_of_freedom(void **state) {
    (void)state;
    chd_statistics *statistics = NULL;
    chd_scorer *scorer = NULL;
    chd_evaluator *evaluator = NULL;
    chd_score_settings settings = default_settings("bec");
    require(chd_statistics_from_sums((double[]){4, -6, -6, 25}, 2, 10, 6, &statistics) == CHD_OK);
    require(chd_scorer_new(statistics, &settings, &scorer) == CHD_OK);
    require(chd_evaluator_new(scorer, 2, &evaluator) == CHD_OK);
    assert_near(chd_statistics_correlation(statistics, 0, 1), -0.6, 1e-15);
    assert_near(chd_statistics_spread(statistics, 1), 5, 0);
    assert_near(chd_gain(evaluator, 0, 1, NULL, 0),
                -5 * (log(0.64) + 2 * log(2) - 7.0 / 6) - log(log(10)), 1e-12);
    assert_true(chd_set_within_limits(evaluator, (uint16_t[]){0}, 1));
    assert_false(chd_set_within_limits(evaluator, (uint16_t[]){0, 1}, 2));
    chd_evaluator_free(evaluator);
    chd_scorer_free(scorer);
    chd_statistics_free(statistics);
}

static void sums_within_cells_leave_out_the_cell_means(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(3, 4, (int[]){0, 2, 0}, 3, NO_WEIGHTS);
    memcpy(sample->values[0], (double[]){-3, -1, 1, 3}, 4 * sizeof(double));
    memcpy(sample->codes[1], (uint16_t[]){0, 0, 1, 1}, 4 * sizeof(uint16_t));
    memcpy(sample->values[2], (double[]){1, -1, 1, -1}, 4 * sizeof(double));
    synthetic_score_with(sample, default_settings("bic"));
    double within[4];
    assert_int_equal(chd_set_within_cells(sample->evaluator, (uint16_t[]){0, 1, 2}, 3, within), 2);
    const double expected[] = {4 / 20.0, -4 / sqrt(20 * 4), -4 / sqrt(20 * 4), 1};
    for (int i = 0; i < 4; i++) {
        assert_near(within[i], expected[i], 1e-15);
    }
    synthetic_free(sample);
}

static void a_spread_that_overflows_is_an_error(void **state) {
    (void)state;
    chd_variable variable = {.values = (double[]){1.7e308, -1.7e308, 0}};
    chd_statistics *statistics = NULL;
    assert_int_equal(chd_statistics_from_rows(&variable, 1, 3, NULL, &statistics), CHD_ERROR_DATA);
    assert_null(statistics);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_and_units_change_no_gain),
        cmocka_unit_test(scores_are_accurate_at_a_mean_of_a_billion),
        cmocka_unit_test(the_number_of_blas_threads_changes_no_bit),
        cmocka_unit_test(sums_carry_their_own_degrees_of_freedom),
        cmocka_unit_test(sums_within_cells_leave_out_the_cell_means),
        cmocka_unit_test(a_spread_that_overflows_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
