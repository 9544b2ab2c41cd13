#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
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

static void a_signal_stops_the_search_and_the_best_graph_is_written(void **state) {
    (void)state;
    static screen shown;
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof signals / sizeof signals[0]; i++) {
        const char *edges = scratch_file("edges.csv", "old");
        start_on_screen(&shown, "learn", "examples/house_votes84.csv", "--strategy=anneal",
                        "--seconds=600", "--threads=1", "--edges", edges);
        while (!strstr(shown.text, "best score")) {
            require(read_more(&shown));
        }
        kill(shown.program, signals[i]);
        assert_int_equal(finish(&shown), 0);
        assert_contains(shown.text, "%");
        assert_contains(shown.text, "Interrupted");
        assert_contains(file_text(edges), "from,to,strength,support\n");
    }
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
    assert_int_equal(finish(&shown), 0);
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
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_stops_the_search_and_the_best_graph_is_written),
        cmocka_unit_test(ten_thousand_columns_show_progress_and_can_be_interrupted),
        cmocka_unit_test(control_characters_never_reach_the_terminal),
        cmocka_unit_test(a_closed_pipe_is_an_error_that_spares_the_other_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
