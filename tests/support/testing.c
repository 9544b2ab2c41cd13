#include "tests/support/testing.h"

void fail_for_good(const char *condition, const char *file, int line) {
    _assert_true(0, condition, file, line);
    abort();
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (actual != expected && !(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is not in:\n%s\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}
