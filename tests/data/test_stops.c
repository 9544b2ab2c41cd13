/* Data that have more than one reading: the stop, each option that it offers, and near misses. */
#include "tests/support/invented.h"

#define EACH_CELL(table)                                                                           \
    for (int v = 0; v < (table)->count; v++)                                                       \
        for (int i = 0; i < (table)->rows; i++)

static void assert_read(const invented *table, const char *options) {
    const reading *result = reading_of_file(invented_file(table), options);
    assert_string_equal(result->status ? result->said : "", "");
}

static invented *ratings(int levels) {
    invented *t = invent_chain(500, 5, 0.6, 1);
    EACH_CELL(t) {
        t->x[v][i] = fmin(fmax(round((levels + 1) / 2.0 + t->x[v][i] * levels / 4), 1), levels);
    }
    return t;
}

static void codes_off_the_scale_are_named(void **state) {
    static const struct {
        int levels;
        double code;
    } cases[] = {{5, -99}, {5, 999}, {7, 9}, {5, -1}, {90, 9999}, {10, 77}, {40, 5000}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        invented *t = ratings(cases[k].levels);
        assert_read(t, "");
        EACH_CELL(t) {
            t->x[v][i] = (i + 7 * v) % 50 == 3 ? cases[k].code : t->x[v][i];
        }
        assert_contains(stop_for(t, ""), CHD_FORMAT("--na %g ", cases[k].code));
        assert_contains(stop_for(t, ""), "line 5, column 'x0'");
        assert_read(t, "type=gaussian");
        assert_read(t, "assume=measured");
        learn_invented(*state, t, CHD_FORMAT("na=%g", cases[k].code));
        assert_int_equal(chain_edges(*state, 5), 4);
    }
}

static void one_code_among_ratings_is_no_level(void **state) {
    (void)state;
    static const double codes[] = {-99, 999, 99, -9, 9};
    for (size_t k = 0; k < sizeof codes / sizeof *codes; k++) {
        invented *t = ratings(5);
        t->x[2][40] = codes[k];
        assert_contains(stop_for(t, ""), "line 42, column 'x2'");
        assert_contains(stop_for(t, ""), CHD_FORMAT("--na %g ", codes[k]));
        assert_read(t, CHD_FORMAT("na=%g", codes[k]));
    }
    /* A count that thins out may well end on a 9. */
    invented *t = ratings(5);
    for (int i = 0; i < t->rows; i++) {
        t->x[2][i] = i == 40 ? 9 : floor(-log2(chd_random_below(&t->random, 31) / 32.0 + 0.04));
    }
    assert_read(t, "");
}

static void a_scale_without_a_middle_has_no_codes(void **state) {
    (void)state;
    invented *t = ratings(4);
    EACH_CELL(t) {
        t->x[v][i] -= t->x[v][i] < 3 ? 3 : 2;
    }
    assert_read(t, "");
}

static void depth_and_proportions_need_log_ratios(void **state) {
    for (int is_closed = 0; is_closed < 2; is_closed++) {
        invented *t = invent_chain(200, 20, 0, 2);
        for (int i = 0; i < t->rows; i++) {
            double depth = exp(random_normal(&t->random)), total = 0;
            t->x[1][i] = 0.8 * t->x[0][i] + 0.6 * t->x[1][i];
            for (int v = 0; v < t->count; v++) {
                total += t->x[v][i] = round(depth * exp(3 + v / 5.0 + t->x[v][i] / 2));
            }
            for (int v = 0; is_closed && v < t->count; v++) {
                t->x[v][i] = round(1e4 * t->x[v][i] / total) / 100;
            }
        }
        assert_contains(stop_for(t, ""), is_closed ? "add up to 100" : "sequencing depth");
        assert_true(learn_invented(*state, t, "assume=absolute") > 5);
        assert_in_range(learn_invented(*state, t, "compositional=true"), 1, 4);
        assert_int_equal(chain_edges(*state, 2), 1);
        assert_contains(reading_of_file(invented_file(t), "compositional=true columns=x0,x1")->said,
                        "needs at least 3 parts");
    }
}

static void parts_and_indicators_are_found_among_other_columns(void **state) {
    (void)state;
    invented *t = invent_chain(200, 6, 0, 3);
    for (int i = 0; i < t->rows; i++) {
        double total = exp(t->x[1][i]) + exp(t->x[2][i]) + exp(t->x[3][i]);
        for (int v = 1; v <= 3; v++) {
            t->x[v][i] = 24 * exp(t->x[v][i]) / total;
        }
        t->x[5][i] += 50;
    }
    assert_contains(stop_for(t, ""), "'x1', 'x2' and 'x3' add up to 24");
    for (int i = 0; i < t->rows; i++) {
        int level = 1 + chd_random_below(&t->random, 3);
        for (int v = 1; v <= 3; v++) {
            t->x[v][i] = v == level;
        }
    }
    assert_contains(stop_for(t, ""), "indicators of one factor");
}

static void series_need_lags(void **state) {
    const double coefficients[] = {1, 0.8};
    for (int k = 0; k < 2; k++) {
        invented *t = invent_chain(400, 8, 0, 4);
        EACH_CELL(t) {
            t->x[v][i] += i ? coefficients[k] * t->x[v][i - 1] : 0;
        }
        assert_contains(stop_for(t, ""), "--lags");
        assert_in_range(learn_invented(*state, t, "lags=1"), 0, 2);
        assert_read(t, "assume=independent");
    }
}

static void sorted_or_stacked_rows_are_no_series(void **state) {
    (void)state;
    invented *t = invent_chain(300, 6, 0, 5);
    EACH_CELL(t) {
        t->x[v][i] = i / 50.0 + t->x[v][i] / (v ? 3 : 100);
    }
    assert_read(t, "");
    t = invent_chain(300, 6, 0, 5);
    EACH_CELL(t) {
        t->x[v][i] += 3 * ((i / 100 + v) % 3);
    }
    assert_read(t, "");
}

static void many_rows_a_person_need_a_covariate(void **state) {
    for (int is_words = 0; is_words < 2; is_words++) {
        invented *t = invent_chain(400, 7, 0, 6);
        t->is_words[6] = is_words;
        for (int person = 0; person < 40; person++) {
            for (int v = 0; v < 7; v++) {
                double level = 1.5 * random_normal(&t->random);
                for (int day = 0; day < 10; day++) { /* by person, or else by day */
                    double *cell = &t->x[v][is_words ? 10 * person + day : 40 * day + person];
                    *cell = v == 6 ? 101 + person : *cell + level;
                }
            }
        }
        assert_contains(stop_for(t, ""), "--covariates x6 and --type x6=discrete");
        assert_in_range(learn_invented(*state, t, "covariates=x6;type=x6=discrete"), 0, 2);
    }
}

static void a_smooth_effect_of_age_makes_no_units(void **state) {
    (void)state;
    invented *t = invent_chain(400, 4, 0, 7);
    EACH_CELL(t) {
        t->x[v][i] = v == 0 ? 20 + floor(i / 10.0) : t->x[v][i] + t->x[0][i] / 10;
    }
    assert_read(t, "");
}

static void a_column_of_counts_is_known_by_its_values(void **state) {
    (void)state;
    invented *t = invent_chain(24, 4, 0, 8);
    t->is_words[0] = true;
    for (int i = 0; i < t->rows; i++) {
        t->x[0][i] = i % 2;
        t->x[1][i] = i / 2 % 3;
        t->x[2][i] = floor(i / 6.0);
        t->x[3][i] = round(exp(3 + t->x[3][i]));
    }
    assert_contains(stop_for(t, ""), "--counts x3");
    assert_read(t, "counts=x3");
    assert_read(t, "type=x3=gaussian");
    t->x[2][0] = 1; /* two rows alike, as individuals are */
    assert_read(t, "");
}

static void a_dose_is_not_taken_for_a_row_number(void **state) {
    (void)state;
    invented *t = invent_chain(14, 3, 0, 9);
    for (int i = 0; i < t->rows; i++) {
        t->x[0][i] = i + 1;
    }
    assert_contains(reading_of_file(invented_file(t), "response=x2")->said, "Left out 'x0'");
    for (int i = 0; i < t->rows; i++) {
        t->x[2][i] += 2 * i;
    }
    assert_contains(stop_for(t, "response=x2"), "--type x0=gaussian");
    assert_read(t, "response=x2 type=x0=gaussian");
}

static void one_row_does_not_choose_the_predictors(void **state) {
    (void)state;
    invented *t = invent_chain(60, 4, 0, 10);
    assert_read(t, "response=x3");
    t->x[1][8] = t->x[3][8] = 40;
    assert_contains(stop_for(t, "response=x3"), "line 10, column 'x3'");
    assert_read(t, "response=x3 normal-scores=true");
}

static void tables_that_hold_no_observations_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {",a,b,c,d\na,0,1,1,0\nb,0,0,1,0\nc,1,0,0,1\nd,0,0,1,0\n", "adjacencies"},
        {"a,b\n1.5,2\n2,7\n4,1\n7.5,10\n", "the last row is the sum"},
        {"a,b\nyes,1.5\nYes,2\nno,4\nno,3\n", "differ only in case"},
        {"red,tall\nblue,short\nred,tall\nred,short\nblue,tall\n", "--no-header"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const reading *result = reading_of_text(cases[k][0], "");
        assert_int_equal(result->status, CHD_ERROR_DATA);
        assert_contains(result->said, cases[k][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(codes_off_the_scale_are_named),
        cmocka_unit_test(one_code_among_ratings_is_no_level),
        cmocka_unit_test(a_scale_without_a_middle_has_no_codes),
        job_test(depth_and_proportions_need_log_ratios),
        cmocka_unit_test(parts_and_indicators_are_found_among_other_columns),
        job_test(series_need_lags),
        cmocka_unit_test(sorted_or_stacked_rows_are_no_series),
        job_test(many_rows_a_person_need_a_covariate),
        cmocka_unit_test(a_smooth_effect_of_age_makes_no_units),
        cmocka_unit_test(a_column_of_counts_is_known_by_its_values),
        cmocka_unit_test(a_dose_is_not_taken_for_a_row_number),
        cmocka_unit_test(one_row_does_not_choose_the_predictors),
        cmocka_unit_test(tables_that_hold_no_observations_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
