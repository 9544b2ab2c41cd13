/* Data from a caller's memory: declared columns, factors and covariance matrices. */
#include <limits.h>

#include "base/random.h"
#include "engine/options.h"
#include "tests/support/reading.h"

enum {
    ROWS = 60
};

static chd_context *context;
static chd_table *table;

static const char *const scale[] = {"low", "mid", "unused", "high"};

static void begin(size_t rows) {
    chd_table_free(table);
    chd_context_free(context);
    require((context = chd_context_new()) && chd_table_new(context, rows, &table) == CHD_OK);
}

static const char *shown(const char *options) {
    return reading_shown(reading_of_table(table, options));
}

static void tables_take_the_options_and_stay_unchanged(void **state) {
    (void)state;
    begin(5);
    require(!chd_table_add_numbers(context, table, "a", (double[]){1, 2.5, NAN, -9, 1}));
    require(
        !chd_table_add_labels(context, table, "b", (const char *[]){"1", "NA", "1", "01", NULL}));
    assert_string_equal(shown("missing=drop type=discrete na=-9 columns=a"), "a: <1> <2.5> <1>");
    assert_string_equal(shown("missing=drop"), "a: 1 2.5 -9 | b: <1> <NA> <01>");
    assert_string_equal(shown("missing=drop exclude=a na=b=NA"), "b: <1> <1> <01>");
    assert_string_equal(shown("exclude=a missing=level"), "b: <1> <NA> <1> <01> <(missing)>");
    assert_contains(shown("type=gaussian"), "row 2, column 'b': cannot read 'NA' as a number");
    assert_contains(shown("na=c=1"), "the table has no column 'c'");
    assert_contains(reading_of_table(table, "na=b=-9")->said, "matches --na 'b=-9'");
    assert_int_equal(reading_of_table(table, "transpose=true")->status, CHD_ERROR_OPTION);
}

static void declared_columns_are_not_guessed_from_their_spelling(void **state) {
    (void)state;
    double dose[ROWS], day[ROWS];
    const char *season[ROWS], *price[ROWS], *name[ROWS];
    char names[ROWS][16];
    for (int i = 0; i < ROWS; i++) {
        dose[i] = i + 1;
        day[i] = 20240101 + i * 5 % 28;
        season[i] = i % 3 ? "2019-20" : "2020-21";
        price[i] = i % 2 ? "$5" : "$7";
        snprintf(names[i], sizeof names[i], "p%d", i);
        name[i] = names[i];
    }
    begin(ROWS);
    require(!chd_table_add_numbers(context, table, "dose", dose) &&
            !chd_table_add_numbers(context, table, "day", day) &&
            !chd_table_add_labels(context, table, "season", season) &&
            !chd_table_add_labels(context, table, "price", price) &&
            !chd_table_add_labels(context, table, "name", name));
    const chd_data *data =
        reading_of_table(table, "type=dose=gaussian type=name=discrete type=day=gaussian")->data;
    require(data && data->count == 5);
    for (int j = 0; j < 5; j++) {
        assert_int_equal(data->columns[j].levels, ((int[]){0, 0, 2, 2, ROWS})[j]);
    }
    data = reading_of_table(table, "columns=dose,season")->data;
    require(data && data->count == 2);
    assert_contains(reading_of_table(table, "exclude=price")->said, "Left out 'name'");
    require(!chd_table_set_source(context, table, "trial.sav"));
    assert_contains(reading_of_table(table, "")->said, "Left out 'dose' and 'name'");
}

static void a_table_from_a_file_loses_its_dates(void **state) {
    (void)state;
    const char *days[] = {"2020-03-05", "2020-03-04", "2020-03-03", "2020-03-02", "2020-03-01"};
    begin(5);
    require(!chd_table_add_numbers(context, table, "x", (double[]){1.5, 4, 2, 8, 3}));
    require(!chd_table_add_labels(context, table, "day", days));
    require(!chd_table_add_factor(context, table, "wave", (int[]){0, 1, 1, 0, 1}, days, 2, false));
    require(!chd_table_add_numbers(context, table, "stamp",
                                   (double[]){20200107, 20200101, 20200130, 20200211, 20200102}));
    require(!chd_table_set_source(context, table, "trial.sav"));
    assert_contains(reading_of_table(table, "")->said, "Left out 'day' and 'stamp'");
    assert_int_equal(reading_of_table(table, "type=stamp=gaussian")->data->count, 3);
    assert_contains(reading_of_table(table, "lags=1 columns=x,day")->said, "trial.sav, row 2");
}

static void what_a_file_would_miss_is_a_level_only_of_a_factor(void **state) {
    (void)state;
    begin(6);
    require(!chd_table_add_numbers(context, table, "a", (double[]){1, 2.5, 7, -9, 1, 3}) &&
            !chd_table_add_labels(context, table, "vote",
                                  (const char *[]){"y", "?", "n", "y", "n", "y"}) &&
            !chd_table_add_factor(context, table, "area", (int[]){0, 1, 2, 2, 1, 0},
                                  (const char *[]){"EU", "NA", "SA"}, 3, false));
    assert_int_equal(chd_level_count(&reading_of_table(table, "exclude=area")->data->columns[1]),
                     3);
    require(!chd_table_set_source(context, table, "votes"));
    assert_int_equal(chd_level_count(&reading_of_table(table, "exclude=area")->data->columns[1]),
                     2);
    assert_contains(reading_of_table(table, "exclude=area")->said, "'?' in 'vote' is a missing");
    assert_null(strstr(reading_of_table(table, "exclude=area na=?")->said, "such as"));
    assert_int_equal(chd_level_count(&reading_of_table(table, "exclude=vote")->data->columns[1]),
                     3);
    assert_contains(reading_of_table(table, "exclude=vote")->said, "'NA' is a level of 'area'");
    assert_null(strstr(reading_of_table(table, "columns=a")->said, "such as"));
}

static void a_factor_keeps_the_order_of_its_levels(void **state) {
    (void)state;
    begin(5);
    require(
        !chd_table_add_factor(context, table, "f", (int[]){3, 0, INT_MIN, 1, 3}, scale, 4, true));
    require(!chd_table_add_factor(context, table, "g", (int[]){1, 0, 0, 1, 0},
                                  (const char *[]){"10", "2"}, 2, false));
    assert_string_equal(shown("missing=drop columns=f"), "f: 3 1 2 3");
    reading *result = reading_of_table(table, "missing=drop type=discrete");
    assert_string_equal(reading_shown(result),
                        "f: <high> <low> <mid> <high> | g: <2> <10> <2> <10>");
    assert_contains(result->said, "Some labels of 'f' are in no row");
    const chd_column *columns = result->data->columns;
    assert_memory_equal(columns[0].codes, ((uint16_t[]){2, 0, 1, 2}), 4 * sizeof(uint16_t));
    assert_true(columns[0].is_ordered && !columns[1].is_ordered);
    assert_string_equal(shown("columns=g type=gaussian"), "g: 2 10 10 2 10");
    assert_string_equal(shown("missing=drop columns=f na=low type=discrete"),
                        "f: <high> <mid> <high>");
    const chd_data *data = reading_of_table(table, "missing=em type=discrete")->data;
    require(data);
    assert_int_equal(data->columns[0].codes[2], CHD_MISSING_CODE);
}

static void bad_columns_are_refused_and_leave_the_table_as_it_was(void **state) {
    (void)state;
    const double numbers[] = {1, 2, 4};
    const int codes[] = {0, 1, 2};
    begin(3);
    assert_contains(shown(""), "the table has no named columns");
    require(!chd_table_add_numbers(context, table, "a", numbers));
    assert_int_equal(chd_table_add_numbers(context, table, "a", numbers), CHD_ERROR_DATA);
    assert_int_equal(chd_table_add_numbers(context, table, "\xff", numbers), CHD_ERROR_DATA);
    assert_int_equal(chd_table_add_numbers(context, table, NULL, numbers), CHD_ERROR_DATA);
    assert_int_equal(chd_table_add_numbers(context, table, "b", NULL), CHD_ERROR_DATA);
    assert_int_equal(chd_table_add_numbers(context, table, "b", (double[]){1, INFINITY, 1}),
                     CHD_ERROR_DATA);
    assert_int_equal(chd_table_add_labels(context, table, "b", (const char *[]){"x", "\xff", "y"}),
                     CHD_ERROR_DATA);
    assert_int_equal(chd_table_add_factor(context, table, "b", codes, scale, 2, false),
                     CHD_ERROR_DATA);
    assert_contains(chd_message(context), "row 3 of column 'b' has the code 2");
    assert_int_equal(
        chd_table_add_factor(context, table, "b", codes, (const char *[]){"x", "y", "x"}, 3, false),
        CHD_ERROR_DATA);
    assert_int_equal(chd_table_add_factor(context, table, "b", codes, NULL, 3, false),
                     CHD_ERROR_DATA);
    assert_int_equal(chd_table_add_factor(context, table, "b", codes, scale, 65001, false),
                     CHD_ERROR_LIMIT);
    assert_string_equal(shown(""), "a: 1 2 4");
}

static double learned_score(const chd_data *data) {
    chd_result *result = NULL;
    require(data && chd_learn(context, data, &result) == CHD_OK);
    double score = chd_result_number(result, "score");
    chd_result_free(result);
    return score;
}

/* Fills the table, and returns a file with the same rows. */
static const char *mixed_rows(void) {
    double x[ROWS], y[ROWS];
    int f[ROWS];
    chd_text *text = CHD_FIXED_TEXT(4096);
    chd_text_add(text, "x,y,f\n");
    for (size_t i = 0; i < ROWS; i++) {
        f[i] = (int)(chd_scramble(i) % 2);
        x[i] = f[i] * 4 + (double)(chd_scramble(i + 100) % 64) / 8;
        y[i] = x[i] + (double)(chd_scramble(i + 200) % 64) / 16;
        chd_text_add(text, "%g,%g,%s\n", x[i], y[i], scale[f[i]]);
    }
    begin(ROWS);
    require(!chd_table_add_numbers(context, table, "x", x) &&
            !chd_table_add_numbers(context, table, "y", y) &&
            !chd_table_add_factor(context, table, "f", f, scale, 2, false));
    return scratch_file("mixed.csv", text->bytes);
}

static void a_table_gives_what_its_file_gives(void **state) {
    (void)state;
    static const char *const options[] = {"",
                                          "bins=3",
                                          "normal-scores=true",
                                          "covariates=f",
                                          "exclude=f lags=1",
                                          "covariates=f lags=auto",
                                          "weights=y",
                                          "na=x=4",
                                          "na=x=4 missing=em"};
    const char *path = mixed_rows();
    for (size_t i = 0; i < CHD_COUNT_OF(options); i++) {
        double expected = learned_score(reading_of_file(path, options[i])->data);
        assert_near(learned_score(reading_of_table(table, options[i])->data), expected, 0);
    }
}

static void a_covariance_matrix_gives_what_its_file_gives(void **state) {
    (void)state;
    const double full[] = {4, 2, .5, 2, 2, -.3, .5, -.3, 1},
                 triangle[] = {4, NAN, NAN, 2, 2, NAN, .5, -.3, 1};
    const char *names[] = {"a", "b", "c"};
    chd_data *data = NULL;
    begin(0);
    double expected =
        learned_score(reading_of_text("a,b,c\n4\n2,2\n.5,-.3,1\n", "matrix=50")->data);
    for (int k = 0; k < 2; k++) {
        require(!chd_data_from_covariance(context, 3, k ? names : NULL, k ? full : triangle, 50,
                                          &data));
        assert_string_equal(chd_data_name(data, 1), k ? "b" : "V2");
        assert_near(learned_score(data), expected, 0);
        chd_data_free(data);
    }
    assert_int_equal(chd_data_from_covariance(context, 3, names, full, 2, &data), CHD_ERROR_DATA);
    assert_int_equal(chd_data_from_covariance(context, 3, names, full, NAN, &data), CHD_ERROR_DATA);
    assert_int_equal(chd_data_from_covariance(context, 0, names, full, 9, &data), CHD_ERROR_DATA);
    assert_int_equal(
        chd_data_from_covariance(context, 2, names, (double[]){1, .2, .3, 1}, 9, &data),
        CHD_ERROR_DATA);
    assert_contains(chd_message(context), "not symmetric");
    require(!chd_set(context, "exclude", "b") &&
            !chd_data_from_covariance(context, 3, names, full, 7.5, &data));
    assert_true(data->count == 2 && data->covariance[1] == .5 && data->n == 7.5);
    chd_data_free(data);
    require(!chd_set(context, "bins", "2"));
    assert_int_equal(chd_data_from_covariance(context, 3, names, full, 9, &data), CHD_ERROR_OPTION);
    assert_null(data);
}

static void no_job_lists_an_option_that_came_too_late(void **state) {
    (void)state;
    typedef chd_status job(chd_context *, const chd_data *, chd_result **);
    static const struct {
        job *run;
        const char *option, *value;
    } jobs[] = {{chd_learn, "seed", "1"},       {chd_score, "graph", "[x y]"},
                {chd_sample, "seed", "1"},      {chd_cross_validate, "seed", "1"},
                {chd_regress, "response", "y"}, {chd_cluster, "seed", "1"}};
    static const char *const late[][2] = {{"exclude", "x"},
                                          {"na", "4"},
                                          {"normal-scores", "true"},
                                          {"weights", "y"},
                                          {"type", "discrete"}};
    mixed_rows();
    for (size_t k = 0; k < CHD_COUNT_OF(jobs) * CHD_COUNT_OF(late); k++) {
        reading *made = reading_of_table(table, "exclude=f");
        size_t j = k / CHD_COUNT_OF(late), i = k % CHD_COUNT_OF(late);
        chd_result *result = NULL;
        require(!chd_set(made->context, jobs[j].option, jobs[j].value) &&
                !chd_set(made->context, late[i][0], late[i][1]));
        assert_int_equal(jobs[j].run(made->context, made->data, &result), CHD_ERROR_OPTION);
        assert_contains(chd_message(made->context), "was set after the data were made");
    }
    /* Another context may repeat an option, state a default, or leave them out. */
    const chd_data *data = reading_of_table(table, "exclude=f")->data;
    double score = learned_score(data);
    require(!chd_set(context, "exclude", "f") && !chd_set(context, "missing", "em"));
    assert_near(learned_score(data), score, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_take_the_options_and_stay_unchanged),
        cmocka_unit_test(declared_columns_are_not_guessed_from_their_spelling),
        cmocka_unit_test(a_table_from_a_file_loses_its_dates),
        cmocka_unit_test(what_a_file_would_miss_is_a_level_only_of_a_factor),
        cmocka_unit_test(a_factor_keeps_the_order_of_its_levels),
        cmocka_unit_test(bad_columns_are_refused_and_leave_the_table_as_it_was),
        cmocka_unit_test(a_table_gives_what_its_file_gives),
        cmocka_unit_test(a_covariance_matrix_gives_what_its_file_gives),
        cmocka_unit_test(no_job_lists_an_option_that_came_too_late),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
