#include <signal.h>

#include "base/program.h"
#include "tests/support/testing.h"

static chd_reporter reporter;
static chd_text output;

static chd_status run_script(const char *script, const char *input) {
    chd_text_close(&output);
    output = (chd_text){0};
    return chd_program_run(&reporter, (const char *[]){"sh", "-c", script, NULL}, input, &output);
}

static const char *more_than_a_pipe_holds(void) {
    static char text[1 << 21];
    return memset(text, 'x', sizeof text - 1);
}

static void long_input_and_output_do_not_block_each_other(void **state) {
    (void)state;
    assert_int_equal(run_script("tee /dev/stderr", more_than_a_pipe_holds()), CHD_OK);
    assert_true(strcmp(output.bytes, more_than_a_pipe_holds()) == 0);
    assert_int_equal(run_script("echo unread", more_than_a_pipe_holds()), CHD_OK);
    assert_string_equal(output.bytes, "unread\n");
    assert_int_equal(run_script("cat", ""), CHD_OK);
    assert_int_equal(output.length, 0);
}

static void arguments_arrive_untouched(void **state) {
    (void)state;
    chd_text *echoed = CHD_SHORT_TEXT;
    const char *arguments[] = {"echo", "$HOME; *", NULL};
    assert_int_equal(chd_program_run(&reporter, arguments, "", echoed), CHD_OK);
    assert_string_equal(echoed->bytes, "$HOME; *\n");
}

static void a_failure_adds_nothing_and_quotes_the_complaint(void **state) {
    (void)state;
    assert_int_equal(run_script("echo part; printf 'no\\ngood\\n' >&2; exit 3", ""), CHD_ERROR_IO);
    assert_string_equal(reporter.message, "the program 'sh' failed with status 3: no good");
    assert_int_equal(output.length, 0);
    assert_int_equal(run_script("echo part; kill -9 $$", ""), CHD_ERROR_IO);
    assert_contains(reporter.message, "was stopped");
    assert_int_equal(chd_program_check(&reporter, "no-such-program", "its-package"), CHD_ERROR_IO);
    assert_contains(reporter.message, "its-package");
}

static void a_host_may_ignore_its_children(void **state) {
    (void)state;
    signal(SIGCHLD, SIG_IGN);
    assert_int_equal(run_script("cat", "picture"), CHD_OK);
    assert_string_equal(output.bytes, "picture");
    assert_int_equal(run_script("echo part; echo bad >&2; exit 1", ""), CHD_ERROR_IO);
    assert_contains(reporter.message, "bad");
    assert_int_equal(run_script("exit 1", ""), CHD_ERROR_IO);
    signal(SIGCHLD, SIG_DFL);
}

static bool refuse_to_go_on(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

static void a_stalled_program_can_be_cancelled(void **state) {
    (void)state;
    reporter.on_progress = refuse_to_go_on;
    assert_int_equal(run_script("kill -STOP $$", ""), CHD_ERROR_CANCELLED);
    reporter.on_progress = NULL;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_input_and_output_do_not_block_each_other),
        cmocka_unit_test(arguments_arrive_untouched),
        cmocka_unit_test(a_failure_adds_nothing_and_quotes_the_complaint),
        cmocka_unit_test(a_host_may_ignore_its_children),
        cmocka_unit_test(a_stalled_program_can_be_cancelled),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    chd_text_close(&output);
    return failures;
}
