/* A variable's score given its neighbours, against R's regressions and brute force. */
#include "scoring/conditional/conditional.h"
#include "scoring/conditional/logistic.h"
#include "tests/support/residuals.h"
#include "tests/support/table_samples.h"
#include "tests/support/testing.h"

#define SET(...) (const uint16_t[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}) / sizeof(int)
#define FAMILY(v, ...) ((chd_neighbourhood){v, SET(__VA_ARGS__)})

/* Half the drop in deviance, by glm and nnet::multinom in R 4.2.2. The ridge takes a little. */
static void logistic_gains_are_those_of_r(void **state) {
    (void)state;
    synthetic *sample = formula_table(6, "bic");
    chd_coding coding = {0};
    chd_logistic logistic = {0};
    require(!chd_coding_init(&coding, sample->statistics) &&
            !chd_logistic_init(&logistic, &coding));
    assert_near(chd_logistic_gain(&logistic, 3, SET(0, 1, 2, 4), 0), 6.78009,
                0.005);                                                            /* d ~ a+b+c+e */
    assert_near(chd_logistic_gain(&logistic, 3, SET(0, 5), 0), 3.28651, 0.005);    /* d ~ a+x */
    assert_near(chd_logistic_gain(&logistic, 3, SET(0, 2, 5), 2), 6.67348, 0.005); /* d ~ a*c+x */
    assert_near(chd_logistic_gain(&logistic, 2, SET(0, 1, 3, 5), 0), 6.43726,
                0.005); /* c ~ a+b+d+x */
    chd_logistic_release(&logistic);
    chd_coding_release(&coding);
    synthetic_free(sample);
}

static void without_a_cost_the_saturated_model_wins(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(5, 400, (const int[]){3, 2, 4}, 3, FRACTIONAL_WEIGHTS);
    synthetic_score_with(sample, default_settings("aic"));
    chd_conditionals *conditionals = NULL;
    require(!chd_conditionals_new(sample->statistics, 0, &conditionals));
    double expected = brute_force_score(sample, SET(0, 1, 2, 4)) -
                      brute_force_score(sample, SET(0, 2, 4)) - brute_force_score(sample, SET(1)) +
                      23;
    assert_near(chd_conditional_score(conditionals, FAMILY(1, 0, 2, 4)), expected, 1e-8);
    chd_conditionals_free(conditionals);
    synthetic_free(sample);
}

static double sum_of_squares(const double *const *columns, int count, const double *response) {
    double residuals[300], sum = 0;
    least_squares_residuals(columns, count, response, 300, residuals);
    for (int row = 0; row < 300; row++) {
        sum += residuals[row] * residuals[row];
    }
    return sum;
}

static void a_high_cost_leaves_a_continuous_variable_its_least_squares(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(4, 300, (const int[]){0, 3, 0, 2}, 4, NO_WEIGHTS);
    synthetic_score_with(sample, default_settings("bic"));
    double marks[3][300];
    for (int row = 0; row < 300; row++) {
        marks[0][row] = sample->codes[1][row] == 0;
        marks[1][row] = sample->codes[1][row] == 1;
        marks[2][row] = sample->codes[3][row];
    }
    const double *columns[] = {marks[0], marks[1], marks[2], sample->values[2]};
    double left = sum_of_squares(columns, 4, sample->values[0]) /
                  sum_of_squares(columns, 0, sample->values[0]);
    chd_conditionals *conditionals = NULL;
    require(!chd_conditionals_new(sample->statistics, 100, &conditionals));
    assert_near(chd_conditional_score(conditionals, FAMILY(0, 1, 2, 3)), -150 * log(left) - 400,
                1e-6);
    chd_conditionals_free(conditionals);
    synthetic_free(sample);
}

/* Forty neighbours are more than a logistic regression takes, so it must choose among them. */
static void scores_do_not_depend_on_the_order_of_the_columns(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(41, 500, (const int[]){2, 0, 3, 2}, 4, WHOLE_WEIGHTS);
    double scores[2][41];
    for (int pass = 0; pass < 2; pass++) {
        synthetic_score_with(sample, default_settings("bic"));
        chd_conditionals *conditionals = NULL;
        require(!chd_conditionals_new(sample->statistics, 1, &conditionals));
        for (int v = 0; v < 41; v += 5) {
            uint16_t others[40];
            for (int i = 0; i < 40; i++) {
                others[i] = (uint16_t)(i + (i >= v));
            }
            scores[pass][pass ? 40 - v : v] =
                chd_conditional_score(conditionals, (chd_neighbourhood){v, others, 40});
        }
        chd_conditionals_free(conditionals);
        for (int v = 0; v < 20; v++) {
            chd_variable spare = sample->variables[v];
            sample->variables[v] = sample->variables[40 - v];
            sample->variables[40 - v] = spare;
        }
    }
    for (int v = 0; v < 41; v += 5) {
        assert_near(scores[1][v], scores[0][v], 1e-6);
    }
    synthetic_free(sample);
}

static void check_effects(synthetic *sample, int v, int count) {
    uint16_t others[60];
    chd_effect effects[60];
    for (int i = 0; i < count; i++) {
        others[i] = (uint16_t)(i + (i >= v));
    }
    chd_neighbourhood family = {v, others, count};
    chd_conditionals *conditionals = NULL;
    require(!chd_conditionals_new(sample->statistics, 1, &conditionals));
    chd_effect_kind wanted =
        chd_statistics_kind(sample->statistics) == CHD_GAUSSIAN ? CHD_SLOPES : CHD_SCORES;
    require(!chd_conditional_effects(conditionals, family, wanted, &(chd_limits){0}, 0, effects));
    for (int i = 0; i < count; i++) {
        double slope = chd_conditional_slope(conditionals, family, others[i]);
        assert_true(!isnan(slope) == !isnan(effects[i].slope));
        if (!isnan(slope)) {
            assert_near(effects[i].slope, slope, 1e-8);
        }
        if (wanted == CHD_SCORES) {
            uint16_t rest[60];
            for (int j = 0; j + 1 < count; j++) {
                rest[j] = others[j + (j >= i)];
            }
            assert_near(
                effects[i].score,
                chd_conditional_score(conditionals, family) -
                    chd_conditional_score(conditionals, (chd_neighbourhood){v, rest, count - 1}),
                1e-8);
        }
        if (sample->variables[v].levels || sample->variables[others[i]].levels) {
            assert_near(effects[i].information,
                        chd_conditional_information(conditionals, family, others[i]), 1e-8);
        }
    }
    chd_conditionals_free(conditionals);
}

/* Sixty rows leave room for 29 columns, so most of the larger family are left out. */
static void effects_found_together_are_those_found_singly(void **state) {
    (void)state;
    static const int levels[][4] = {{0, 0, 0, 0}, {2, 2, 2, 2}, {2, 0, 3, 4}};
    for (int kind = 0; kind < 3; kind++) {
        synthetic *sample = synthetic_new(61, 60, levels[kind], 4, NO_WEIGHTS);
        synthetic_score_with(sample, default_settings("bic"));
        for (int v = 0; v < 8; v++) {
            check_effects(sample, v, 5);
            check_effects(sample, v, 60);
        }
        synthetic_free(sample);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logistic_gains_are_those_of_r),
        cmocka_unit_test(without_a_cost_the_saturated_model_wins),
        cmocka_unit_test(a_high_cost_leaves_a_continuous_variable_its_least_squares),
        cmocka_unit_test(scores_do_not_depend_on_the_order_of_the_columns),
        cmocka_unit_test(effects_found_together_are_those_found_singly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
