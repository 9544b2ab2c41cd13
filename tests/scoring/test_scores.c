/* Every score on every kind of data, against brute force and published values. */
#include <stdio.h>

#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

static const char *const names[] = {"ebec", "bec", "bic", "ebic", "aic", "bayes", NULL};
static const int gaussian[] = {0};
static const int discrete[] = {2, 3, 2, 5, 4, 1};
static const int mixed[] = {0, 2, 0, 3};

static void assert_close(double actual, double expected) {
    if (actual != expected) {
        assert_near(actual, expected, 1e-10 * (1000 + fabs(expected)));
    }
}

static void check_sets(synthetic *sample, chd_score_settings settings, int largest) {
    synthetic_score_with(sample, settings);
    for (int size = 0; size <= largest; size += size < 24 ? 1 : 8) {
        uint16_t set[SYNTHETIC_VARIABLES];
        synthetic_draw_set(sample, size, set);
        assert_close(chd_set_score(sample->evaluator, set, size),
                     brute_force_score(sample, set, size));
    }
}

static void check_kind(int count, const int *levels, int period, int largest) {
    for (synthetic_weights weights = NO_WEIGHTS; weights <= FRACTIONAL_WEIGHTS; weights++) {
        synthetic *sample = synthetic_new(count, 150, levels, period, weights);
        for (const char *const *name = names; *name; name++) {
            check_sets(sample, default_settings(*name), largest);
        }
        check_sets(sample, (chd_score_settings){"bec", 0.25, 7, false, 0, NAN, false}, largest);
        check_sets(sample, (chd_score_settings){"ebec", NAN, NAN, true, 0, NAN, false}, largest);
        check_sets(sample, (chd_score_settings){"bayes", NAN, 0.1, false, 0, NAN, false}, largest);
        synthetic_free(sample);
    }
}

static void gaussian_scores_match_brute_force(void **state) {
    (void)state;
    check_kind(58, gaussian, 1, 56);
}

static void discrete_scores_match_brute_force(void **state) {
    (void)state;
    check_kind(18, discrete, 6, 16);
}

static void mixed_scores_match_brute_force(void **state) {
    (void)state;
    check_kind(8, mixed, 4, 8);
}

/* Enough sets are asked for to fill the store of cell means more than once. */
static void remembered_cell_means_change_no_bit(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(60, 300, (int[]){0, 9}, 2, FRACTIONAL_WEIGHTS);
    synthetic_score_with(sample, default_settings("bic"));
    for (int trial = 0; trial < 9000; trial++) {
        uint16_t set[10];
        int size = 2 + trial % 9;
        synthetic_draw_set(sample, size, set);
        double score = chd_set_score(sample->evaluator, set, size);
        if (trial % 100 == 0) {
            chd_evaluator *fresh = NULL;
            require(chd_evaluator_new(sample->scorer, size, &fresh) == CHD_OK);
            assert_true(isfinite(score) && score == chd_set_score(fresh, set, size));
            chd_evaluator_free(fresh);
        }
    }
    synthetic_free(sample);
}

static void qnml_matches_the_recurrence_for_regret(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(12, 400, discrete, 6, NO_WEIGHTS);
    check_sets(sample, default_settings("qnml"), 12);
    synthetic_free(sample);
}

/* Fifteen variables of 20 levels have over 2⁶⁴ cells, and 60 of them over 2²⁵⁶. */
static void tables_past_64_bits_keep_their_counts(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(64, 120, (int[]){20}, 1, WHOLE_WEIGHTS);
    for (int v = 0; v < sample->count; v++) {
        for (size_t row = 20; row < sample->rows; row++) {
            sample->codes[v][row] = sample->codes[v][(row % 64 == (size_t)v ? row + 1 : row) % 20];
        }
    }
    check_sets(sample, default_settings("bayes"), 64);
    check_sets(sample, default_settings("ebec"), 64);
    synthetic_free(sample);
}

static void counts_past_31_bits_are_scored(void **state) {
    (void)state;
    const double totals[] = {2147483647.0, 2147483648.0, 1e15};
    for (size_t i = 0; i < sizeof totals / sizeof *totals; i++) {
        synthetic *sample = synthetic_new(6, 100, discrete, 6, WHOLE_WEIGHTS);
        sample->weights[0] = floor(totals[i] / 3);
        sample->weights[1] = totals[i] - sample->weights[0];
        for (size_t row = 2; row < sample->rows; row++) {
            sample->weights[1] -= sample->weights[row];
        }
        sample->codes[0][1] = !sample->codes[0][0];
        synthetic_score_with(sample, default_settings("bayes"));
        const uint16_t set[] = {0, 1, 2, 3, 4, 5};
        for (int size = 1; size <= 6; size++) {
            assert_close(chd_set_score(sample->evaluator, set, size),
                         brute_force_score(sample, set, size));
        }
        synthetic_free(sample);
    }
}

static void likelihood_and_parameters_make_up_aic(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(8, 150, mixed, 4, WHOLE_WEIGHTS);
    synthetic_score_with(sample, default_settings("bayes"));
    sample->settings = default_settings("aic");
    for (int trial = 0; trial < 40; trial++) {
        uint16_t set[5];
        int size = trial % 6;
        synthetic_draw_set(sample, size, set);
        assert_close(chd_set_log_likelihood(sample->evaluator, set, size) -
                         chd_set_parameters(sample->evaluator, set, size),
                     brute_force_score(sample, set, size));
    }
    assert_near(chd_set_parameters(sample->evaluator, (uint16_t[]){0, 1, 2, 3}, 4), 5 + 10 + 3, 0);
    synthetic_free(sample);
}

static void check_gains(synthetic *sample) {
    enum {
        SIZE = 5
    };
    chd_evaluator *evaluator = sample->evaluator;
    double gains[SIZE * SIZE];
    for (int u = 0; u < sample->count; u++) {
        chd_marginal_gains(evaluator, u, gains);
        for (int v = u + 1; v < sample->count; v++) {
            assert_close(gains[v], chd_gain(evaluator, v, u, NULL, 0));
        }
    }
    for (int size = 2; size <= SIZE; size++) {
        uint16_t set[SIZE];
        synthetic_draw_set(sample, size, set);
        chd_clique_gains(evaluator, set, size, gains);
        for (int i = 0; i < size; i++) {
            for (int j = i + 1; j < size; j++) {
                uint16_t rest[SIZE];
                for (int m = 0; m < size - 2; m++) {
                    rest[m] = set[m + (m >= i) + (m + 1 >= j)];
                }
                assert_close(gains[i * size + j],
                             chd_gain(evaluator, set[i], set[j], rest, size - 2));
            }
        }
    }
    double expected = brute_force_score(sample, (uint16_t[]){1, 2, 3}, 3) +
                      brute_force_score(sample, (uint16_t[]){2}, 1) -
                      brute_force_score(sample, (uint16_t[]){1, 2}, 2) -
                      brute_force_score(sample, (uint16_t[]){2, 3}, 2);
    assert_close(chd_gain(evaluator, 3, 1, (uint16_t[]){2}, 1),
                 expected + chd_scorer_edge_prior(sample->scorer));
}

static void all_ways_to_a_gain_agree(void **state) {
    (void)state;
    synthetic *samples[] = {synthetic_new(12, 90, gaussian, 1, NO_WEIGHTS),
                            synthetic_new(12, 90, discrete, 6, NO_WEIGHTS),
                            synthetic_new(12, 90, discrete, 6, FRACTIONAL_WEIGHTS),
                            synthetic_new(12, 90, mixed, 4, NO_WEIGHTS)};
    for (int i = 0; i < 4; i++) {
        for (const char *const *name = names; *name; name++) {
            synthetic_score_with(samples[i], default_settings(*name));
            check_gains(samples[i]);
        }
        synthetic_free(samples[i]);
    }
}

static double edge_prior(const char *name, int count, double probability) {
    synthetic *sample = synthetic_new(count, 10, gaussian, 1, NO_WEIGHTS);
    synthetic_score_with(sample,
                         (chd_score_settings){name, NAN, NAN, false, 0, probability, false});
    double prior = chd_scorer_edge_prior(sample->scorer);
    synthetic_free(sample);
    return prior;
}

static void edge_priors_are_log_odds(void **state) {
    (void)state;
    assert_near(edge_prior("ebec", 21, NAN), log(0.1 / 0.9), 1e-15);
    assert_near(edge_prior("ebec", 4, NAN), 0, 0);
    assert_near(edge_prior("ebic", 21, NAN), -log(21), 1e-15);
    assert_near(edge_prior("bec", 21, NAN), 0, 0);
    assert_near(edge_prior("ebec", 21, 0.2), log(0.25), 1e-15);
    assert_near(edge_prior("bayes", 21, 0.8), log(4), 1e-15);
}

static chd_status status_of_scorer(const char *name, double n) {
    chd_statistics *statistics = NULL;
    chd_scorer *scorer = NULL;
    chd_score_settings settings = default_settings(name);
    require(chd_statistics_from_sums((double[]){1}, 1, n, n - 1, &statistics) == CHD_OK);
    chd_status status = chd_scorer_new(statistics, &settings, &scorer);
    assert_true((status == CHD_OK) == (scorer != NULL));
    chd_scorer_free(scorer);
    chd_statistics_free(statistics);
    return status;
}

static void unsuitable_scores_are_refused(void **state) {
    (void)state;
    assert_int_equal(status_of_scorer("bic", 3), CHD_OK);
    assert_int_equal(status_of_scorer("bic", 2.9), CHD_ERROR_DATA);
    assert_int_equal(status_of_scorer("qnml", 30), CHD_ERROR_OPTION);
    assert_int_equal(status_of_scorer("mdl", 30), CHD_ERROR_OPTION);
}

/* Reads an example whose cells are numbers or "y" and "n"; a column past the last is counts. */
static void read_example(synthetic *sample, const char *path) {
    FILE *file = fopen(path, "r");
    char line[128];
    require(file && fgets(line, sizeof line, file));
    for (size_t row = 0; row < sample->rows; row++) {
        require(fgets(line, sizeof line, file));
        const char *cell = line;
        for (int v = 0; v < sample->count; v++) {
            if (sample->values[v]) {
                sample->values[v][row] = strtod(cell, NULL);
            } else {
                sample->codes[v][row] = *cell == 'y';
            }
            cell += strcspn(cell, ",\n") + 1;
        }
        if (sample->weights) {
            sample->weights[row] = strtod(cell, NULL);
        }
    }
    fclose(file);
}

/* Sums a set function over words such as "ace bc -c", in which a is the first variable. */
static double total(synthetic *sample, double (*f)(chd_evaluator *, const uint16_t *, int),
                    const char *words) {
    double sum = 0;
    while (*words) {
        double sign = *words == '-' ? -1 : 1;
        uint16_t set[8];
        int size = 0;
        for (words += sign < 0; *words >= 'a'; words++) {
            set[size++] = (uint16_t)(*words - 'a');
        }
        sum += sign * f(sample->evaluator, set, size);
        words += *words == ' ';
    }
    return sum;
}

/* The exam marks of Mardia, Kent and Bibby (1979), and their butterfly graph. */
static void marks_have_the_published_deviance(void **state) {
    (void)state;
    synthetic *marks = synthetic_new(5, 88, gaussian, 1, NO_WEIGHTS);
    read_example(marks, "examples/marks.csv");
    synthetic_score_with(marks, default_settings("bic"));
    assert_near(2 * total(marks, chd_set_log_likelihood, "abcde -abc -cde c"), 0.8957, 5e-5);
    assert_near(total(marks, chd_set_score, "abc cde -c"), -1720.1356, 5e-5);
    synthetic_score_with(marks, default_settings("bec"));
    assert_near(total(marks, chd_set_score, "abc cde -c"), -1720.1521, 5e-5);
    synthetic_score_with(marks, default_settings("bayes"));
    assert_near(total(marks, chd_set_score, "abc cde -c"), -1704.3886, 5e-5);
    synthetic_free(marks);
}

/* The table of Reinis et al. (1981). The differences are those in the R package bayesloglin. */
static void reinis_has_the_published_best_models(void **state) {
    (void)state;
    synthetic *reinis = synthetic_new(6, 64, (int[]){2}, 1, WHOLE_WEIGHTS);
    read_example(reinis, "examples/reinis_counts.csv");
    synthetic_score_with(reinis, default_settings("bayes"));
    assert_near(total(reinis, chd_set_score, "ace bc de f -c -e"), -6732.4593, 5e-5);
    assert_near(total(reinis, chd_set_score, "ace ade bc f -ae -c"), -6733.3316, 5e-5);
    assert_near(total(reinis, chd_set_score, "ac bc be de f -c -b -e"), -6733.8850, 5e-5);
    synthetic_free(reinis);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaussian_scores_match_brute_force),
        cmocka_unit_test(discrete_scores_match_brute_force),
        cmocka_unit_test(mixed_scores_match_brute_force),
        cmocka_unit_test(remembered_cell_means_change_no_bit),
        cmocka_unit_test(qnml_matches_the_recurrence_for_regret),
        cmocka_unit_test(tables_past_64_bits_keep_their_counts),
        cmocka_unit_test(counts_past_31_bits_are_scored),
        cmocka_unit_test(likelihood_and_parameters_make_up_aic),
        cmocka_unit_test(all_ways_to_a_gain_agree),
        cmocka_unit_test(edge_priors_are_log_odds),
        cmocka_unit_test(unsuitable_scores_are_refused),
        cmocka_unit_test(marks_have_the_published_deviance),
        cmocka_unit_test(reinis_has_the_published_best_models),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
