#include <float.h>

#include "base/printing.h"
#include "base/random.h"
#include "tests/support/testing.h"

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

static void control_characters_are_spelt_out(void **state) {
    (void)state;
    char escape[CHD_ESCAPE_SIZE + 1];
    assert_int_equal(chd_escape_control("\x1b[2J", escape), 1);
    assert_string_equal(escape, "<U+001B>");
    assert_int_equal(chd_escape_control("\xc2\x9b", escape), 2);
    assert_string_equal(escape, "<U+009B>");
    assert_int_equal(chd_escape_control("é", escape), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(control_characters_are_spelt_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
