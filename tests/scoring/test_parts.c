/* Weights in parts of an observation are counted on bit planes, and score as any others do. */
#include "scoring/sample.h"
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

static void check_scores(const int *levels, int period) {
    const char *scores[] = {"bec", "bic", "bayes"};
    synthetic *sample = synthetic_new(12, 300, levels, period, WHOLE_WEIGHTS);
    for (size_t row = 0; row < sample->rows; row++) {
        sample->weights[row] /= CHD_COUNT_PARTS;
    }
    for (size_t s = 0; s < sizeof scores / sizeof scores[0]; s++) {
        synthetic_score_with(sample, default_settings(scores[s]));
        assert_true(sample->statistics->planes.words > 0);
        for (int size = 1; size <= 6; size++) {
            uint16_t set[6];
            synthetic_draw_set(sample, size, set);
            double expected = brute_force_score(sample, set, size);
            assert_near(chd_set_score(sample->evaluator, set, size), expected,
                        1e-9 * fabs(expected));
        }
    }
    synthetic_free(sample);
}

static void scores_agree_with_brute_force(void **state) {
    (void)state;
    check_scores((int[]){2, 3, 9}, 3);
    check_scores((int[]){2, 0, 3}, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(scores_agree_with_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
