#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct screen {
    int terminal;
    pid_t program;
    char text[1 << 16];
    size_t length;
} screen;

#define start_on_screen(shown, ...)                                                                \
    start_vector(shown, (const char *[]){chordata_path(), __VA_ARGS__, NULL})

static void start_vector(screen *shown, const char *const *arguments) {
    *shown = (screen){.terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
    require(shown->terminal >= 0 && unlockpt(shown->terminal) == 0);
    int far_end = open(ptsname(shown->terminal), O_RDWR | O_NOCTTY | O_CLOEXEC);
    require(far_end >= 0);
    shown->program = start_program(arguments, far_end, far_end);
    close(far_end);
}

/* False once the program has ended. */
static bool read_more(screen *shown) {
    ssize_t more =
        read(shown->terminal, shown->text + shown->length, sizeof shown->text - 1 - shown->length);
    shown->length += more > 0 ? (size_t)more : 0;
    return more > 0;
}

static int finish(screen *shown) {
    while (read_more(shown)) {
    }
    close(shown->terminal);
    return wait_for_program(shown->program);
}

static void start_endless_search(screen *shown, const char *edges, const char *dot) {
    start_on_screen(shown, "learn", "examples/house_votes84.csv", "--strategy=anneal",
                    "--seconds=600", "--threads=1", "--edges", edges, "--dot", dot);
    while (!strstr(shown->text, "best score")) {
        require(read_more(shown));
    }
}

static void a_stopped_search_writes_beside_the_files_that_exist(void **state) {
    (void)state;
    static screen shown;
    const int signals[] = {SIGINT, SIGTERM};
    const char *beside[] = {"edges.stopped.csv", "edges.stopped-2.csv"},
               *fresh[] = {"a.dot", "b.dot"};
    const char *edges = scratch_file("edges.csv", "old");
    for (size_t i = 0; i < sizeof signals / sizeof signals[0]; i++) {
        start_endless_search(&shown, edges, scratch_path(fresh[i]));
        kill(shown.program, signals[i]);
        assert_int_equal(finish(&shown), 128 + signals[i]);
        assert_contains(shown.text, "%");
        assert_contains(shown.text, "Interrupted");
        assert_contains(shown.text, beside[i]);
        assert_string_equal(file_text(edges), "old");
        assert_contains(file_text(scratch_path(beside[i])), "from,to,strength,support\n");
        assert_contains(file_text(scratch_path(fresh[i])), "graph");
    }
}

/* Of two signals that are pending, the lesser is delivered first. */
static void an_ignored_signal_stays_ignored(void **state) {
    (void)state;
    static screen shown;
    start_vector(&shown, (const char *[]){"sh", "-c", "trap '' INT; exec \"$@\"", "sh",
                                          chordata_path(), "learn", "examples/house_votes84.csv",
                                          "--strategy=anneal", "--seconds=600", NULL});
    while (!strstr(shown.text, "best score")) {
        require(read_more(&shown));
    }
    kill(shown.program, SIGINT);
    kill(shown.program, SIGTERM);
    assert_int_equal(finish(&shown), 128 + SIGTERM);
}

/* The limit does not bind root, so the threads are counted as well. */
static void no_thread_is_needed_to_start(void **state) {
    (void)state;
    command_run run = run_program("bash", "-c", "ulimit -u 1; exec \"$@\"", "bash", chordata_path(),
                                  "score", "examples/marks.csv", "--graph=[algebra analysis]");
    assert_int_equal(run.status, 0);

    static screen shown;
    start_endless_search(&shown, "/dev/null", "/dev/null");
    cpu_set_t ours, theirs;
    require(sched_getaffinity(0, sizeof ours, &ours) == 0 &&
            sched_getaffinity(shown.program, sizeof theirs, &theirs) == 0);
    char tasks[64];
    snprintf(tasks, sizeof tasks, "/proc/%d/task", (int)shown.program);
    const char *threads = run_program("ls", tasks).out;
    kill(shown.program, SIGKILL);
    finish(&shown);
    assert_true(CPU_EQUAL(&ours, &theirs));
#ifndef __SANITIZE_THREAD__ /* which has a thread of its own */
    assert_string_equal(strchr(threads, '\n'), "\n");
#endif
    (void)threads;
}

static command_run learn_with(const char *script, const char *data, const char *edges) {
    return run_program("sh", "-c", script, "sh", chordata_path(), "learn", data, "--edges", edges,
                       "--strategy=anneal", "--checkpoint", scratch_path("closed.checkpoint"),
                       "--steps=1000");
}

static void no_file_takes_the_place_of_a_closed_stream(void **state) {
    (void)state;
    const char *data =
        scratch_file("constant.csv", "a,b,c\n1.5,2.1,7\n2.5,2.9,7\n3.1,4.2,7\n4.7,5.1,7\n");
    const char *edges = scratch_path("closed.csv");
    require(learn_with("exec \"$@\"", data, edges).status == 0);
    const char *expected = file_text(edges);
    assert_int_equal(learn_with("exec \"$@\" 2>&- <&-", data, edges).status, 0);
    assert_string_equal(file_text(edges), expected);

    require(unlink(edges) == 0);
    command_run run = learn_with("exec \"$@\" >&-", data, edges);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "standard output");
    assert_string_equal(file_text(edges), expected);

    run = learn_with("exec \"$@\" <&-", "-", edges);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "standard input");
}

/* The budget is endless, so only the signal can end the run. */
static void ten_thousand_columns_show_progress_and_can_be_interrupted(void **state) {
    (void)state;
    static screen shown;
    const char *data = scratch_path("wide.csv"), *edges = scratch_path("wide-edges.csv");
    require(run_chordata("simulate", "--variables=10000", "--rows=50", "--data", data).status == 0);
    start_on_screen(&shown, "learn", data, "--strategy=anneal", "--seconds=600", "--edges", edges);
    while (!strstr(shown.text, "screening pairs [") && !strstr(shown.text, "searching [")) {
        require(read_more(&shown));
    }
    kill(shown.program, SIGINT);
    assert_int_equal(finish(&shown), 128 + SIGINT);
    assert_contains(shown.text, "10,000 variables, 50 rows");
    assert_contains(shown.text, "Interrupted");
    assert_contains(file_text(edges), "from,to,strength,support\n");
}

static void control_characters_never_reach_the_terminal(void **state) {
    (void)state;
    static screen shown;
    const char *data = scratch_file("names.csv", "a\a!,b\xc2\x9b!,same\a!\n"
                                                 "1.5,2.1,7\n2.5,2.9,7\n3.1,4.2,7\n4.7,5.1,7\n");
    const char *outputs[] = {"--seed=1", "--json", "--edges=-", "--dot=-", "--bad\a!"};
    for (size_t i = 0; i < sizeof outputs / sizeof outputs[0]; i++) {
        start_on_screen(&shown, "learn", data, outputs[i]);
        finish(&shown);
        assert_contains(shown.text, "0007");
        assert_null(strchr(shown.text, '\a'));
        assert_null(strstr(shown.text, "\xc2\x9b"));
    }
}

static void a_closed_pipe_is_an_error_that_spares_the_other_outputs(void **state) {
    (void)state;
    int ends[2], errors = open(scratch_file("errors", ""), O_WRONLY);
    require(pipe(ends) == 0 && close(ends[0]) == 0);
    const char *dot = scratch_path("graph.dot");
    const char *arguments[] = {
        chordata_path(), "learn", "examples/marks.csv", "--json", "--dot", dot, NULL};
    assert_int_equal(wait_for_program(start_program(arguments, ends[1], errors)), 1);
    assert_contains(file_text(scratch_path("errors")), "standard output: Broken pipe");
    assert_contains(file_text(dot), "algebra");
    close(ends[1]);
    close(errors);
}

int main(void) {
    signal(SIGINT, SIG_DFL); /* a background job inherits it ignored, and the command obeys */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_search_writes_beside_the_files_that_exist),
        cmocka_unit_test(an_ignored_signal_stays_ignored),
        cmocka_unit_test(no_thread_is_needed_to_start),
        cmocka_unit_test(no_file_takes_the_place_of_a_closed_stream),
        cmocka_unit_test(ten_thousand_columns_show_progress_and_can_be_interrupted),
        cmocka_unit_test(control_characters_never_reach_the_terminal),
        cmocka_unit_test(a_closed_pipe_is_an_error_that_spares_the_other_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
