/* Data that are wide, constant or full of missing values, and memory that is capped. */
#include <stdio.h>

#include "base/random.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

/* Independent columns, with that proportion of the cells blank. */
static const char *noise_file(int rows, int columns, double blank) {
    chd_random random = chd_random_stream(11, 0);
    const char *path = scratch_path("noise.csv");
    FILE *file = fopen(path, "w");
    require(file);
    for (int i = -1; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            if (i < 0) {
                fprintf(file, "v%d", j);
            } else if (chd_random_unit(&random) >= blank) {
                fprintf(file, "%.4f", chd_random_unit(&random));
            }
            fputc(j + 1 < columns ? ',' : '\n', file);
        }
    }
    require(fclose(file) == 0);
    return path;
}

/* A command that spins is ended by the limit on its processor time. */
static command_run learn_within(const char *kilobytes, const char *path) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(CHD_GENERIC_BLAS)
    skip(); /* a sanitizer maps terabytes, and the caps allow for what OpenBLAS maps */
#endif
    return run_program("sh", "-c", "ulimit -t 10 && ulimit -v $0 && exec \"$@\"", kilobytes,
                       chordata_path(), "learn", path, "--seconds=0.05", "--threads=2");
}

static void a_cap_on_memory_gives_a_result_or_a_refusal(void **state) {
    (void)state;
    command_run run = learn_within("150000", "examples/marks.csv");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "out of memory");
    assert_int_equal(learn_within("300000", "examples/marks.csv").status, 0);
    assert_contains(learn_within("150000", noise_file(3, 65536, 0)).err, "over the limit of 65535");
    assert_contains(learn_within("300000", noise_file(4, 4000, 0)).err, "out of memory");
}

static void scattered_missing_values_are_reported_with_their_cure(void **state) {
    (void)state;
    const char *path = noise_file(2000, 35, 0.1);
    command_run run = run_chordata("learn", path, "--strategy=forest", "--missing=drop");
    const char *only = strstr(run.out, "so only ");
    require(only);
    assert_near(strtod(only + strlen("so only "), NULL), 2000 * pow(0.9, 35), 20);
    assert_contains(run.out, "To keep");
    assert_contains(run.err, "--bins K --missing level");
    run = run_chordata("learn", path, "--strategy=forest", "--bins=3", "--missing=level");
    assert_contains(run.out, "35 variables, 2,000 rows");
}

/* A matrix of these variables would take 800 MB. */
static void a_time_limit_ends_a_wide_search_with_its_reason(void **state) {
    (void)state;
    command_run run = learn_within("600000", noise_file(50, 10000, 0));
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "time limit");
    assert_contains(run.out, "Model");
}

static void constant_columns_are_named_and_change_nothing(void **state) {
    (void)state;
    const char *path = scratch_file("constant.csv", "k,a,b,y\n0.1,1,1.5,yes\n0.1,2,2,yes\n"
                                                    "0.1,4,4.5,yes\n0.1,7,6,yes\n0.1,3,3.5,yes\n");
    command_run all = run_chordata("learn", path, "--edges=-");
    assert_contains(all.err, "Left out 'k' and 'y': constant");
    assert_contains(all.out, "a,b,");
    assert_string_equal(all.out, run_chordata("learn", path, "--edges=-", "--columns=a,b").out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cap_on_memory_gives_a_result_or_a_refusal),
        cmocka_unit_test(scattered_missing_values_are_reported_with_their_cure),
        cmocka_unit_test(a_time_limit_ends_a_wide_search_with_its_reason),
        cmocka_unit_test(constant_columns_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
