/* The command as two processes on loopback or, in a build without MPI, its refusal to be. */
#include "tests/support/command.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define VOTES "examples/house_votes84.csv", "--missing", "level"

#ifdef CHD_HAS_MPI

#define run_mpi(...)                                                                               \
    run_program("mpirun", "--allow-run-as-root", "--oversubscribe", "--timeout", "100", "--mca",   \
                "oob_tcp_if_include", "lo", "--mca", "btl", "self,vader", "--mca", "pml", "ob1",   \
                __VA_ARGS__)
#define run_twice(...) run_mpi("-n", "2", chordata_path(), __VA_ARGS__)
#define check_same(...)                                                                            \
    assert_same_result(run_twice(__VA_ARGS__).out, run_chordata(__VA_ARGS__).out)

static void two_processes_end_as_one(void **state) {
    (void)state;
    check_same("learn", VOTES, "--json", "--strategy", "tempering", "--steps", "50000",
               "--bootstrap", "5");
    check_same("sample", VOTES, "--json", "--steps", "200000");
    check_same("score", VOTES, "--json", "--naive-bayes", "Class");
}

static void a_failure_is_told_once_and_ends_all(void **state) {
    (void)state;
    command_run both = run_twice("learn", "absent.csv");
    assert_int_equal(both.status, 1);
    assert_contains(both.err, "absent.csv");
    assert_null(strstr(strstr(both.err, "absent.csv") + 1, "absent.csv"));

    command_run one = run_mpi("-n", "1", chordata_path(), "learn", VOTES, ":", "-n", "1",
                              chordata_path(), "learn", "absent.csv");
    assert_int_equal(one.status, 1);
    assert_contains(one.err, "error: in process 1: ");
    assert_string_equal(one.out, "");
}

static void names_reach_standard_output_as_they_are(void **state) {
    (void)state;
    const char *data =
        scratch_file("tab.csv", "\"a\tb\",c\n1.5,1.6\n2.5,2.4\n3.1,3.2\n4.7,4.6\n5.5,5.4\n");
    const char *alone =
        run_chordata("score", data, "--graph", scratch_file("graph.csv", "from,to\n\"a\tb\",c\n"),
                     "--edges=-")
            .out;
    assert_contains(alone, "a\tb");
    assert_string_equal(
        run_twice("score", data, "--graph", scratch_path("graph.csv"), "--edges=-").out, alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_processes_end_as_one),
                                       cmocka_unit_test(names_reach_standard_output_as_they_are),
                                       cmocka_unit_test(a_failure_is_told_once_and_ends_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

static void it_will_not_repeat_a_job_in_each_process(void **state) {
    (void)state;
    command_run run = run_program("env", "OMPI_COMM_WORLD_SIZE=2", chordata_path(), "learn", VOTES);
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "built without MPI");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_will_not_repeat_a_job_in_each_process)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
