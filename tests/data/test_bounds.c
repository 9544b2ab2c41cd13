/* The bounds on memory and on the time to cancel, while data are read and prepared. */
#include <stdlib.h>

#include "base/random.h"
#include "tests/support/reading.h"

enum {
    ROWS = 200000,
    COLUMNS = 10
};

static chd_table *noise_table(chd_context *context) {
    static double values[ROWS];
    chd_table *table = NULL;
    require(context && chd_table_new(context, ROWS, &table) == CHD_OK);
    for (size_t j = 0; j < COLUMNS; j++) {
        for (size_t i = 0; i < ROWS; i++) {
            values[i] = (double)(chd_scramble(j * ROWS + i) >> 11) * 0x1p-53;
        }
        require(chd_table_add_numbers(context, table, CHD_FORMAT("x%zu", j), values) == CHD_OK);
    }
    return table;
}

static void each_step_is_refused_with_what_it_needs(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"memory=10M", "the table in memory alone needs 17 MB"},
        {"memory=100M lags=100", "with its lags, the table alone needs 1617 MB"},
        {"memory=50M normal-scores=true", "with its normal scores, the table alone needs 84 MB"},
        {"memory=20M bins=3", "with its bins, the table alone needs 24 MB"}};
    chd_context *context = chd_context_new();
    chd_table *table = noise_table(context);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        reading *result = reading_of_table(table, cases[i][0]);
        assert_int_equal(result->status, CHD_ERROR_LIMIT);
        assert_contains(result->said, cases[i][1]);
    }
    assert_int_equal(reading_of_table(table, "memory=40M lags=1")->status, CHD_OK);
    chd_table_free(table);
    chd_context_free(context);
}

static const char *long_file(const char *even, const char *odd, int rows) {
    const char *path = scratch_path("long.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fputs("a,b,c,d,e,f,g,h\n", file);
    for (int i = 0; i < rows; i++) {
        fputs(i % 2 ? odd : even, file);
    }
    require(fclose(file) == 0);
    return path;
}

static void a_long_file_is_refused_or_streamed_within_the_bound(void **state) {
    (void)state;
    const char *path = long_file("y,n,y,n,y,n,y,n\n", "n,y,n,y,n,y,n,y\n", 1100000);
    assert_contains(reading_of_file(path, "memory=10M")->said, "long.csv alone needs 19 MB");
    path = long_file("1,2,1,2,1,2,1,2\n", "2,1,2,1,2,1,2,1\n", 300000);
    assert_contains(reading_of_file(path, "memory=17M streaming=off")->said, "as measurements");
    const chd_data *data = reading_of_file(path, "memory=17M type=gaussian")->data;
    require(data);
    assert_int_equal(data->layout, CHD_LAYOUT_STREAMED);
}

static bool count_down(void *calls, const char *stage, double done, double best) {
    (void)stage, (void)done, (void)best;
    return --*(int *)calls > 0;
}

static void preparing_stops_at_whichever_call_cancels_it(void **state) {
    (void)state;
    static const char *const options[][2] = {{"lags", "4"}, {"bins", "3"}};
    for (size_t k = 0; k < 2; k++) {
        chd_context *context = chd_context_new();
        chd_table *table = noise_table(context);
        chd_data *data = NULL;
        int calls = 0, allowed = 1;
        require(chd_set(context, options[k][0], options[k][1]) == CHD_OK);
        chd_on_progress(context, count_down, &calls);
        for (; allowed <= 2; allowed++) {
            calls = allowed;
            assert_int_equal(chd_data_new(context, table, &data), CHD_ERROR_CANCELLED);
            assert_int_equal(calls, 0);
            assert_null(data);
        }
        chd_table_free(table);
        chd_context_free(context);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_is_refused_with_what_it_needs),
        cmocka_unit_test(a_long_file_is_refused_or_streamed_within_the_bound),
        cmocka_unit_test(preparing_stops_at_whichever_call_cancels_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
