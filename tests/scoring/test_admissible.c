/* Sets that are singular, or too large for the sample. */
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

static const char *const names[] = {"ebec", "bic", "bayes", NULL};
static const int gaussian[] = {0};

/* Whether the variables from `first` on have a score. If not, it must be −∞ and nothing else. */
static bool admits(synthetic *sample, int first, int size) {
    uint16_t set[SYNTHETIC_VARIABLES];
    for (int i = 0; i < size; i++) {
        set[i] = (uint16_t)(first + i);
    }
    double score = chd_set_score(sample->evaluator, set, size);
    assert_true(isfinite(score) || score == -INFINITY);
    return isfinite(score);
}

static void a_sum_of_columns_is_singular_even_when_rounded(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(30, 50, gaussian, 1, NO_WEIGHTS);
    for (int rounded = 0; rounded < 2; rounded++) {
        for (size_t row = 0; row < sample->rows; row++) {
            double sum = sample->values[0][row] + sample->values[1][row];
            sample->values[2][row] = rounded ? round(sum * 1e6) / 1e6 : sum;
        }
        for (const char *const *name = names; *name; name++) {
            synthetic_score_with(sample, default_settings(*name));
            for (int size = 2; size < 30; size++) {
                assert_true(admits(sample, 0, size) == (size == 2));
                assert_true(admits(sample, 1, size));
            }
            assert_true(chd_gain(sample->evaluator, 0, 1, (uint16_t[]){2}, 1) == -INFINITY);
        }
    }
    synthetic_free(sample);
}

/* With c = a + b/1000 + noise, the last pivot is b's residual if b comes last, and that is a
 * million times c's. The verdict must not depend on the order. */
static void every_variable_must_keep_some_variance(void **state) {
    (void)state;
    for (int last = 0; last < 3; last++) {
        for (int noisy = 0; noisy < 2; noisy++) {
            synthetic *sample = synthetic_new(25, 200, gaussian, 1, NO_WEIGHTS);
            for (size_t row = 0; row < sample->rows; row++) {
                double a = chd_random_unit(&sample->random);
                double b = chd_random_unit(&sample->random);
                double noise = chd_random_unit(&sample->random) * (noisy ? 2e-5 : 5e-6);
                sample->values[last][row] = a;
                sample->values[(last + 1) % 3][row] = b;
                sample->values[(last + 2) % 3][row] = a + b / 1000 + noise;
            }
            for (const char *const *name = names; *name; name++) {
                synthetic_score_with(sample, default_settings(*name));
                assert_int_equal(admits(sample, 0, 3), noisy);
                assert_int_equal(admits(sample, 0, 25), noisy);
            }
            synthetic_free(sample);
        }
    }
}

static void a_tiny_determinant_alone_is_not_singular(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(8, 100, gaussian, 1, NO_WEIGHTS);
    for (int v = 1; v < sample->count; v++) {
        for (size_t row = 0; row < sample->rows; row++) {
            sample->values[v][row] = sample->values[0][row] + sample->values[v][row] / 1000;
        }
    }
    synthetic_score_with(sample, default_settings("bic"));
    const uint16_t set[] = {0, 1, 2, 3, 4, 5, 6, 7};
    assert_near(chd_set_score(sample->evaluator, set, 8), brute_force_score(sample, set, 8), 1e-6);
    synthetic_free(sample);
}

/* Variable v is e_v + 2 e_{v−1}, for independent e. No pivot is small, yet the first variable's
 * residual shrinks fourfold with each one added. */
static void small_residuals_hidden_behind_large_pivots_are_found(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(60, 300, gaussian, 1, NO_WEIGHTS);
    for (size_t row = 0; row < sample->rows; row++) {
        double earlier = 0;
        for (int v = 0; v < sample->count; v++) {
            double fresh = chd_random_unit(&sample->random);
            sample->values[v][row] = fresh + 2 * earlier;
            earlier = fresh;
        }
    }
    for (const char *const *name = names; *name; name++) {
        synthetic_score_with(sample, default_settings(*name));
        assert_true(admits(sample, 0, 14));
        assert_true(admits(sample, 1, 59));
        assert_false(admits(sample, 0, 20));
        assert_false(admits(sample, 0, 60));
    }
    synthetic_free(sample);
}

static void constants_and_copies_win_no_edge(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(4, 30, gaussian, 1, FRACTIONAL_WEIGHTS);
    for (size_t row = 0; row < sample->rows; row++) {
        sample->values[1][row] = sample->weights[row] > 0 ? 0.1 : 1e300;
        sample->values[2][row] = 3 - sample->values[0][row] / 7;
    }
    for (const char *const *name = names; *name; name++) {
        synthetic_score_with(sample, default_settings(*name));
        assert_false(admits(sample, 1, 1));
        double gains[4];
        chd_marginal_gains(sample->evaluator, 0, gains);
        assert_true(gains[1] == -INFINITY && gains[2] == -INFINITY && isfinite(gains[3]));
        chd_marginal_gains(sample->evaluator, 1, gains);
        assert_true(gains[2] == -INFINITY && gains[3] == -INFINITY);
    }
    synthetic_free(sample);
}

static void a_number_fixed_by_a_label_is_singular(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(3, 60, (int[]){3, 0, 0}, 3, NO_WEIGHTS);
    for (size_t row = 0; row < sample->rows; row++) {
        sample->values[1][row] = 0.1 * sample->codes[0][row];
    }
    for (const char *const *name = names; *name; name++) {
        synthetic_score_with(sample, default_settings(*name));
        assert_false(admits(sample, 0, 2));
        assert_false(admits(sample, 0, 3));
        assert_true(admits(sample, 1, 2));
    }
    synthetic_free(sample);
}

/* The variables from the first on are admitted up to `max` of them, and `max_limited` under the
 * limits. */
static void check_sizes(synthetic *sample, const char *name, int max, int max_limited) {
    const uint16_t set[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    for (int limited = 0; limited < 2; limited++) {
        synthetic_score_with(sample, (chd_score_settings){name, NAN, NAN, false, 0, NAN, limited});
        for (int size = 1; size <= 12; size++) {
            assert_int_equal(admits(sample, 0, size), size <= (limited ? max_limited : max));
            assert_int_equal(chd_set_within_limits(sample->evaluator, set, size),
                             size <= max_limited);
        }
    }
    synthetic_free(sample);
}

static void the_sample_limits_the_size_of_a_set(void **state) {
    (void)state;
    check_sizes(synthetic_new(12, 10, gaussian, 1, NO_WEIGHTS), "bic", 9, 4);
    check_sizes(synthetic_new(12, 3, gaussian, 1, NO_WEIGHTS), "ebec", 2, 2);
    check_sizes(synthetic_new(12, 64, (int[]){2}, 1, NO_WEIGHTS), "qnml", 12, 6);
    check_sizes(synthetic_new(12, 64, (int[]){2}, 1, NO_WEIGHTS), "bic", 12, 12);

    synthetic *mixed = synthetic_new(12, 12, (int[12]){9}, 12, NO_WEIGHTS);
    for (size_t row = 0; row < mixed->rows; row++) {
        mixed->codes[0][row] = (uint16_t)(row % 3);
    }
    check_sizes(mixed, "ebec", 1 + 9, 1 + 3);
}

static void a_table_past_the_range_of_doubles_is_refused(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(70, 20, (int[]){65535}, 1, NO_WEIGHTS);
    for (const char *const *name = names; *name; name++) {
        synthetic_score_with(sample, default_settings(*name));
        assert_true(admits(sample, 0, 41));
        assert_false(admits(sample, 0, 42));
        assert_false(admits(sample, 0, 70));
    }
    synthetic_free(sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_of_columns_is_singular_even_when_rounded),
        cmocka_unit_test(every_variable_must_keep_some_variance),
        cmocka_unit_test(a_tiny_determinant_alone_is_not_singular),
        cmocka_unit_test(small_residuals_hidden_behind_large_pivots_are_found),
        cmocka_unit_test(constants_and_copies_win_no_edge),
        cmocka_unit_test(a_number_fixed_by_a_label_is_singular),
        cmocka_unit_test(the_sample_limits_the_size_of_a_set),
        cmocka_unit_test(a_table_past_the_range_of_doubles_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
