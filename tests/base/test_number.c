#include <stdio.h>

#include "base/number.h"
#include "base/random.h"
#include "tests/support/testing.h"

static void check_against_strtod(const char *text) {
    double expected = strtod(text, NULL), actual = chd_read_number(text, CHD_PLAIN_NOTATION);
    if (isinf(expected) ? !isnan(actual) : actual != expected) {
        fail_msg("%s read as %a, not %a", text, actual, expected);
    }
}

static void random_digits_agree_with_strtod(void **state) {
    (void)state;
    chd_random random = chd_random_stream(1, 0);
    for (int trial = 0; trial < 300000; trial++) {
        char text[64] = "-", *at = text + trial % 2;
        int digits = 1 + chd_random_below(&random, 24), point = chd_random_below(&random, 26);
        for (int i = 0, zeros = chd_random_below(&random, 4); i < digits; i++) {
            *at = '.';
            at += i == point;
            *at++ = (char)('0' + (i < zeros ? 0 : chd_random_below(&random, 10)));
        }
        int range = trial % 10 ? 12 : 330;
        snprintf(at, 8, "e%d", chd_random_below(&random, 2 * range) - range);
        *at = trial % 3 ? '\0' : 'e';
        check_against_strtod(text);
    }
}

static void halfway_cases_round_to_even(void **state) {
    (void)state;
    const char *cases[] = {
        "9007199254740993",        "9007199254740995",        "4503599627370496.5",
        "4503599627370497.5",      "4503599627370496.501",    "1e23",
        "2.2250738585072011e-308", "0.000000000000000000000", "1e-999999999999"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        check_against_strtod(cases[i]);
    }
}

static void notations_decide_what_is_a_number(void **state) {
    (void)state;
    const chd_notation point = {'.', ','}, comma = {',', '.'};
    assert_near(chd_read_number("1,234,567.5", point), 1234567.5, 0);
    assert_near(chd_read_number("\u22121.234,5", comma), -1234.5, 0);
    assert_near(chd_read_number(" +1\u00a0234,5E1 ", comma), 12345, 0);
    const char *texts[] = {"",   "-",    ".",   "1,23", "0,123", "1234,567", "1,2345", "1e",
                           "e5", "0x10", "inf", "1 2",  "--1",   "1.2.3",    "1e999"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_true(isnan(chd_read_number(texts[i], point)));
    }
    assert_string_equal(chd_numeral_of(0.1).text, "0.1");
    assert_string_equal(chd_numeral_of(0.1 + 0.2).text, "0.30000000000000004");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_digits_agree_with_strtod),
        cmocka_unit_test(halfway_cases_round_to_even),
        cmocka_unit_test(notations_decide_what_is_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
