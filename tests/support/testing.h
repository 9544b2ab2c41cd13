/* cmocka, with the headers it needs first, and assertions on doubles and text. */
#ifndef CHD_TESTS_SUPPORT_TESTING_H
#define CHD_TESTS_SUPPORT_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Like assert_true, but static analysis knows that the test ends here. */
#define require(condition) ((condition) ? (void)0 : fail_for_good(#condition, __FILE__, __LINE__))

/* |actual − expected| ≤ tolerance, which NaN fails. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

_Noreturn void fail_for_good(const char *condition, const char *file, int line);
void check_near(double actual, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

#endif
