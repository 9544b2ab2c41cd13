/* Resamples and folds, against the moments of the distributions they should follow. */
#include "data/draws.h"
#include "tests/support/testing.h"

enum {
    ROWS = 4,
    DRAWS = 4000
};

/* A multinomial count has mean n·p and variance n·p·(1 − p). */
static void assert_multinomial(const chd_data *data) {
    chd_random random = chd_random_stream(3, 0);
    double sums[ROWS] = {0}, squares[ROWS] = {0}, weights[ROWS];
    for (int draw = 0; draw < DRAWS; draw++) {
        chd_draw_resample(data, &random, weights);
        assert_near(weights[0] + weights[1] + weights[2] + weights[3], data->n, 0);
        for (int row = 0; row < ROWS; row++) {
            double mean = data->weights ? data->weights[row] : 1;
            double z = (weights[row] - mean) / sqrt(mean * (1 - mean / data->n));
            assert_near(weights[row], floor(weights[row]), 0);
            sums[row] += z;
            squares[row] += z * z;
        }
    }
    for (int row = 0; row < ROWS; row++) {
        assert_near(sums[row] / DRAWS, 0, 0.06);
        assert_near(squares[row] / DRAWS, 1, 0.12);
    }
}

static void resamples_are_multinomial_at_any_size(void **state) {
    (void)state;
    assert_multinomial(&(chd_data){.rows = ROWS, .n = ROWS});
    for (int power = 0; power <= 12; power += 6) {
        double unit = pow(10, power), counts[] = {unit, 30 * unit, 9 * unit, 60 * unit};
        assert_multinomial(&(chd_data){
            .layout = CHD_LAYOUT_COUNTS, .rows = ROWS, .weights = counts, .n = 100 * unit});
    }
}

static void weighted_rows_are_drawn_alike_and_keep_the_sample_size(void **state) {
    (void)state;
    double given[] = {0.1, 0, 2.5, 0.4}, weights[ROWS], absent = 0;
    chd_data data = {.layout = CHD_LAYOUT_WEIGHTED, .rows = ROWS, .weights = given, .n = 3};
    chd_random random = chd_random_stream(4, 0);
    for (int draw = 0; draw < DRAWS; draw++) {
        chd_draw_resample(&data, &random, weights);
        assert_near(weights[0] + weights[2] + weights[3], 3, 1e-12);
        assert_near(weights[1], 0, 0);
        absent += weights[2] == 0;
    }
    assert_near(absent / DRAWS, pow(2.0 / 3, 3), 0.03);
}

static void folds_share_out_every_observation(void **state) {
    (void)state;
    double counts[] = {1, 2.5, 9000, 3e12}, sums[ROWS] = {0}, weights[100], dealt[100] = {0};
    chd_data table = {.layout = CHD_LAYOUT_COUNTS, .rows = ROWS, .weights = counts};
    for (int fold = 0; fold < 3; fold++) {
        chd_draw_fold(&table, 5, fold, 3, weights);
        for (int row = 0; row < ROWS; row++) {
            assert_near(weights[row], counts[row] / 3, 4 * sqrt(counts[row] * 2 / 9));
            sums[row] += weights[row];
        }
        chd_draw_fold(&(chd_data){.rows = 100}, 5, fold, 3, weights);
        double size = 0;
        for (int row = 0; row < 100; row++) {
            size += weights[row];
            dealt[row] += weights[row];
        }
        assert_near(size, fold ? 33 : 34, 0);
    }
    assert_memory_equal(sums, counts, sizeof sums);
    for (int row = 0; row < 100; row++) {
        assert_near(dealt[row], 1, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resamples_are_multinomial_at_any_size),
        cmocka_unit_test(weighted_rows_are_drawn_alike_and_keep_the_sample_size),
        cmocka_unit_test(folds_share_out_every_observation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
