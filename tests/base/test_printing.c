#include <float.h>

#include "base/printing.h"
#include "base/random.h"
#include "report/brackets.h"
#include "report/csv.h"
#include "report/page.h"
#include "tests/support/testing.h"

static void assert_written(void (*write)(FILE *, const char *), const char *const (*cases)[2]) {
    for (; (*cases)[0]; cases++) {
        chd_string string;
        require(chd_string_open(&string));
        write(string.stream, (*cases)[0]);
        assert_string_equal(chd_string_close(&string), (*cases)[1]);
        free(string.text);
    }
}

static void csv_cells_are_never_formulas(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"plain é", "plain é"}, {"=1+1", "'=1+1"},  {"-x", "'-x"},       {"'@a", "''@a"},
        {"'tis", "'tis"},       {"a,b", "\"a,b\""}, {"\tx", "\"'\tx\""}, {"5\" d", "\"5\"\" d\""},
        {" a", "\" a\""},       {"", "\"\""},       {NULL, NULL}};
    assert_written(chd_csv_text, cases);
}

static void bracket_names_are_quoted_where_they_must_be(void **state) {
    (void)state;
    const char *const cases[][2] = {{"x.1", "x.1"},       {"a b", "\"a b\""},   {"a,b", "\"a,b\""},
                                    {"x[1]", "\"x[1]\""}, {"5\"", "\"5\"\"\""}, {NULL, NULL}};
    assert_written(chd_bracket_name, cases);
}

static void numbers_read_back_exactly(void **state) {
    (void)state;
    char digits[CHD_NUMBER_SIZE];
    assert_string_equal(chd_exact_digits(0.1, digits), "0.1");
    assert_true(strtod(chd_exact_digits(-DBL_MAX, digits), NULL) == -DBL_MAX);
    chd_random random = chd_random_stream(1, 0);
    for (int i = 0; i < 5000; i++) {
        double number = ldexp(chd_random_unit(&random), chd_random_below(&random, 2000) - 1000);
        assert_true(strtod(chd_exact_digits(number, digits), NULL) == number);
    }
}

static void figures_have_their_thousands_marked(void **state) {
    (void)state;
    assert_string_equal(CHD_FIGURE(999, 0), "999");
    assert_string_equal(CHD_FIGURE(999.96, 1), "1,000.0");
    assert_string_equal(CHD_FIGURE(-123456.789, 2), "-123,456.79");
    assert_string_equal(CHD_FIGURE(1e300, 2), "1e+300");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_cells_are_never_formulas),
        cmocka_unit_test(bracket_names_are_quoted_where_they_must_be),
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(figures_have_their_thousands_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
