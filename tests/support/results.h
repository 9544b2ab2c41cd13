/* Comparing the results of two runs. */
#ifndef CHD_TESTS_SUPPORT_RESULTS_H
#define CHD_TESTS_SUPPORT_RESULTS_H

/* Two results, as JSON, are the same in everything but their times. */
void assert_same_result(const char *actual, const char *expected);

#endif
