/* What is done to data unasked: ranks, row weights and columns left out. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/order.h"
#include "data/transform.h"
#include "tests/support/command.h"
#include "tests/support/invented.h"

static const reading *read_invented(const invented *table, const char *options) {
    const reading *result = reading_of_file(invented_file(table), options);
    require(result->data);
    return result;
}

static invented *log_normal_chain(int rows, int count) {
    invented *t = invent_chain(rows, count, 0.6, 2);
    for (int v = 0; v < count; v++) {
        for (int i = 0; i < rows; i++) {
            t->x[v][i] = 100 * exp(1.5 * t->x[v][i]);
        }
    }
    return t;
}

static void clean_data_are_left_alone(void **state) {
    (void)state;
    assert_string_equal(reading_of_file("examples/marks.csv", "")->said, "");
    int ranked = 0;
    for (int seed = 0; seed < 100; seed++) {
        const invented *t = invent_chain(20 + 4 * seed, 3 + seed % 12, 0.09 * (seed % 10), seed);
        const chd_data *data = read_invented(t, "")->data;
        assert_int_equal(data->count, t->count);
        assert_false(data->is_downweighted);
        for (int v = 0; v < data->count; v++) {
            ranked += data->columns[v].is_ranked;
        }
    }
    assert_in_range(ranked, 0, 5); /* of about 850 */
}

static void skewed_columns_are_ranked_and_keep_their_units(void **state) {
    invented *t = log_normal_chain(2000, 8);
    assert_true(learn_invented(*state, t, "type=gaussian") > 9);
    assert_in_range(learn_invented(*state, t, ""), 7, 8);
    assert_int_equal(chain_edges(*state, 8), 7);

    /* A misplaced point leaves a normal column its centre and its scale. */
    t = invent_chain(2000, 2, 0, 2);
    for (int i = 0; i < t->rows; i++) {
        t->x[0][i] = i % 200 == 5 ? 1e6 * (i == 5 ? 2000 : i) : 100 + 15 * t->x[0][i];
    }
    const reading *result = read_invented(t, "");
    assert_contains(result->said, "2e+09 in 'x0' at line 7");
    const chd_transform *margin = &result->data->columns[0].transform;
    assert_near(chd_transformed(margin, 100), 100, 1.5);
    assert_near(chd_transformed(margin, 115) - chd_transformed(margin, 85), 30, 2.5);
}

static void a_mixture_of_known_groups_is_not_ranked(void **state) {
    (void)state;
    invented *t = invent_chain(600, 2, 0, 3);
    t->is_words[0] = true;
    for (int i = 0; i < t->rows; i++) {
        t->x[0][i] = i % 10 == 0 ? 2 : i % 2;
        t->x[1][i] += t->x[0][i] == 2 ? 9 : 0;
    }
    assert_false(read_invented(t, "")->data->columns[1].is_ranked);
    assert_true(read_invented(t, "exclude=x0")->data->columns[0].is_ranked);
}

static void a_failed_sample_is_named_and_makes_no_edges(void **state) {
    invented *t = invent_chain(80, 12, 0, 4);
    for (int v = 0; v < t->count; v++) {
        t->x[v][30] = -12 + t->x[v][30] / 10;
    }
    assert_true(learn_invented(*state, t, "type=gaussian") > 10);
    assert_in_range(learn_invented(*state, t, ""), 0, 2);
    assert_contains(read_invented(t, "")->said, "line 32");
    for (int v = 0; v < t->count; v++) {
        t->x[v][30] = -7 - v / 100.0;
    }
    assert_contains(read_invented(t, "")->said, "line 32");
}

static void rows_of_a_multivariate_t_are_weighed(void **state) {
    invented *t = invent_chain(500, 40, 0, 5);
    for (int i = 0; i < t->rows; i++) {
        double squares = 0;
        for (int k = 0; k < 3; k++) {
            squares += pow(random_normal(&t->random), 2);
        }
        for (int v = 0; v < t->count; v++) {
            t->x[v][i] /= sqrt(squares / 3);
        }
    }
    assert_true(learn_invented(*state, t, "type=gaussian") > 20);
    assert_in_range(learn_invented(*state, t, ""), 0, 3);
    assert_true(read_invented(t, "")->data->is_downweighted);
    assert_false(read_invented(log_normal_chain(500, 20), "")->data->is_downweighted);
}

static void derived_columns_are_left_out_wherever_they_stand(void **state) {
    job *j = *state;
    invented *t = invent_chain(400, 12, 0.5, 6);
    for (int i = 0; i < t->rows; i++) {
        t->x[7][i] = t->x[1][i] + t->x[2][i] + t->x[3][i];
        t->x[8][i] = (t->x[4][i] + t->x[5][i] - t->x[6][i]) / 3;
        t->x[0][i] = t->x[7][i] + t->x[4][i] + t->x[5][i] + t->x[6][i];
        t->x[9][i] = 6 - t->x[2][i];
        t->x[10][i] = t->x[5][i] - t->x[1][i];
        t->x[11][i] = t->x[3][i];
    }
    assert_in_range(learn_invented(j, t, ""), 5, 6);
    assert_int_equal(chd_data_variables(j->data), 6);
    assert_int_equal(chain_edges(j, 7), 5);
    t->x[4][3] = t->x[0][3] = t->x[8][3] = NAN;
    assert_int_equal(read_invented(t, "missing=em")->data->count, 6);
    assert_int_equal(read_invented(t, "type=gaussian")->data->count, 12);
}

static void derived_columns_are_found_where_no_row_is_complete(void **state) {
    (void)state;
    invented *t = invent_chain(300, 24, 0.5, 9);
    for (int i = 0; i < t->rows; i++) {
        double answered = 0;
        for (int v = 0; v < 19; v++) {
            bool is_missing = v == i % 19 || chd_random_below(&t->random, 20) == 0;
            t->x[v][i] = is_missing ? NAN : fmin(fmax(round(3 + t->x[v][i]), 1), 5);
            answered += is_missing ? 0 : t->x[v][i];
        }
        /* Two measurements far from 0 that are missing together are no copies. */
        t->x[19][i] = i % 3 ? round(2000 + 3 * t->x[19][i]) : NAN;
        t->x[20][i] = i % 3 ? round(7400 + 9 * t->x[20][i]) : NAN;
        t->x[21][i] = t->x[0][i] + t->x[1][i] + t->x[2][i] + t->x[3][i];
        t->x[22][i] = 6 - t->x[9][i];
        t->x[23][i] = answered;
    }
    const chd_data *data = read_invented(t, "")->data;
    assert_int_equal(data->count, 21);
    assert_string_equal(data->columns[20].name, "x20");
}

static void means_of_the_answered_items_are_derived(void **state) {
    (void)state;
    invented *t = invent_chain(700, 23, 0.5, 10);
    for (int i = 0; i < t->rows; i++) {
        double sums[2] = {0}, answered[2] = {0};
        for (int v = 0; v < 20; v++) {
            bool is_missing = v == i % 20 || chd_random_below(&t->random, 10) == 0;
            t->x[v][i] = is_missing ? NAN : fmin(fmax(round(3 + t->x[v][i]), 1), 5);
            sums[v >= 6] += is_missing ? 0 : t->x[v][i];
            answered[v >= 6] += !is_missing;
        }
        t->x[20][i] = sums[0] / answered[0];
        t->x[21][i] = round(100 * sums[1] / answered[1]) / 100;
        t->x[22][i] = t->x[20][i] + t->x[22][i] / 5; /* close to a mean, and no formula */
    }
    const chd_data *data = read_invented(t, "")->data;
    assert_int_equal(data->count, 21);
    assert_string_equal(data->columns[20].name, "x22");
}

static void a_price_and_a_logarithm_are_derived_too(void **state) {
    (void)state;
    invented *t = log_normal_chain(200, 4);
    t->is_words[0] = true;
    for (int i = 0; i < t->rows; i++) {
        t->x[0][i] = chd_random_below(&t->random, 5);
        t->x[1][i] = 1.25 + pow(t->x[0][i], 2);
        t->x[3][i] = sqrt(t->x[2][i]);
    }
    const reading *result = read_invented(t, "");
    assert_contains(result->said, "'x1', which has one value for each level of 'x0'");
    assert_contains(result->said, "'x3', which duplicates 'x2'");
}

static void identifiers_and_rare_columns_are_left_out(void **state) {
    (void)state;
    invented *t = invent_chain(120, 6, 0, 7);
    t->is_words[2] = true;
    for (int i = 0; i < t->rows; i++) {
        t->x[0][i] = i == 70 ? 12 : i * 7 % 120; /* with one repeat */
        t->x[1][i] = 40000 + 30 * i + chd_random_below(&t->random, 20);
        t->x[2][i] = chd_random_below(&t->random, 50);
        t->x[3][i] = i == 3 || i == 9 ? i : 0;
    }
    const chd_data *data = read_invented(t, "")->data;
    assert_int_equal(data->count, 2);
    assert_string_equal(data->columns[0].name, "x4");
}

static void a_streamed_file_is_checked_and_ranked(void **state) {
    invented *t = log_normal_chain(6000, 7);
    for (int i = 0; i < t->rows; i++) {
        t->x[6][i] = t->x[0][i] + t->x[1][i] + t->x[2][i];
    }
    assert_in_range(learn_invented(*state, t, "streaming=on"), 5, 6);
    assert_int_equal(chain_edges(*state, 6), 5);
    assert_int_equal(read_invented(t, "streaming=on")->data->layout, CHD_LAYOUT_STREAMED);
    t = invent_chain(2000, 3, 0, 8);
    t->x[1][1500] = 500;
    assert_contains(stop_for(t, "streaming=on"), "column 'x1', from");
    for (int i = 10; i < 200; i += 20) {
        t->x[2][i] = -99;
    }
    assert_contains(stop_for(t, "streaming=on"), "--na -99");
}

static void a_saved_margin_holds_no_training_value(void **state) {
    (void)state;
    for (int rows = 4; rows < 3000; rows *= 3) {
        const chd_data *data = read_invented(log_normal_chain(rows, 1), "normal-scores=true")->data;
        const chd_transform *exact = &data->columns[0].transform;
        chd_transform smooth;
        require(chd_smooth_scores(exact, &smooth) == CHD_OK);
        assert_in_range(smooth.count, 2, 68);
        for (size_t k = 0; k < smooth.count; k++) {
            size_t rank = chd_count_below(exact->values, exact->count, smooth.values[k]);
            assert_true(rank == 0 ? rows < 10 : rank < exact->count);
            assert_true(exact->values[rank] != smooth.values[k]);
            assert_true(k == 0 || smooth.scores[k] > smooth.scores[k - 1]);
        }
        for (size_t k = exact->count / 10; rows > 100 && k < exact->count * 9 / 10; k++) {
            assert_near(chd_transformed(&smooth, exact->values[k]), exact->scores[k], 0.12);
        }
        chd_transform_clear(&smooth);
    }
}

static void a_model_has_no_more_readers_than_its_data(void **state) {
    (void)state;
    const char *data = invented_file(log_normal_chain(50, 2)), *model = scratch_path("model.json");
    const mode_t modes[] = {0644, 0640, 0600};
    umask(022);
    for (size_t k = 0; k < sizeof modes / sizeof *modes; k++) {
        struct stat file;
        require(chmod(data, modes[k]) == 0);
        assert_int_equal(run_chordata("learn", data, "--model", model).status, 0);
        require(stat(model, &file) == 0);
        assert_int_equal(file.st_mode & 0777, modes[k]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clean_data_are_left_alone),
        job_test(skewed_columns_are_ranked_and_keep_their_units),
        cmocka_unit_test(a_mixture_of_known_groups_is_not_ranked),
        job_test(a_failed_sample_is_named_and_makes_no_edges),
        job_test(rows_of_a_multivariate_t_are_weighed),
        job_test(derived_columns_are_left_out_wherever_they_stand),
        cmocka_unit_test(derived_columns_are_found_where_no_row_is_complete),
        cmocka_unit_test(means_of_the_answered_items_are_derived),
        cmocka_unit_test(a_price_and_a_logarithm_are_derived_too),
        cmocka_unit_test(identifiers_and_rare_columns_are_left_out),
        job_test(a_streamed_file_is_checked_and_ranked),
        cmocka_unit_test(a_saved_margin_holds_no_training_value),
        cmocka_unit_test(a_model_has_no_more_readers_than_its_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
