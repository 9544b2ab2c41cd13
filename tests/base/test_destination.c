#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/destination.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static chd_reporter reporter;

static chd_status put(const char *path, const char *text, chd_status verdict) {
    chd_destination destination;
    chd_status status = chd_destination_open(&reporter, path, &destination);
    if (status) {
        return status;
    }
    chd_text output = chd_destination_text(&destination);
    chd_text_add_string(&output, text);
    chd_text_close(&output);
    return chd_destination_close(&reporter, &destination, verdict);
}

static void assert_no_leftovers(void) {
    glob_t found;
    assert_int_equal(glob(scratch_path(".chordata*"), 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static mode_t mode_of(const char *path) {
    struct stat file;
    require(lstat(path, &file) == 0);
    return file.st_mode;
}

static void a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode(void **state) {
    (void)state;
    const char *path = scratch_path("modes");
    umask(027);
    assert_int_equal(put(path, "first", CHD_OK), CHD_OK);
    assert_int_equal(mode_of(path) & 0777, 0640);
    require(chmod(path, 0604) == 0);
    assert_int_equal(put(path, "second", CHD_OK), CHD_OK);
    assert_int_equal(mode_of(path) & 0777, 0604);
    assert_string_equal(file_text(path), "second");
}

static void links_stay_links_even_to_a_file_not_yet_there(void **state) {
    (void)state;
    require(symlink("middle", scratch_path("link")) == 0);
    require(symlink(scratch_path("end"), scratch_path("middle")) == 0);
    assert_int_equal(put(scratch_path("link"), "made", CHD_OK), CHD_OK);
    assert_string_equal(file_text(scratch_path("end")), "made");
    assert_int_equal(put(scratch_path("link"), "replaced", CHD_OK), CHD_OK);
    assert_string_equal(file_text(scratch_path("end")), "replaced");
    assert_true(S_ISLNK(mode_of(scratch_path("link"))) && S_ISLNK(mode_of(scratch_path("middle"))));
}

static void a_pipe_is_written_in_place(void **state) {
    (void)state;
    const char *path = scratch_path("pipe");
    require(mkfifo(path, 0600) == 0);
    assert_int_equal(chd_destination_check(&reporter, path), CHD_OK); /* with no reader yet */
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    assert_int_equal(put(path, "through", CHD_OK), CHD_OK);
    char text[16] = "";
    assert_int_equal(read(reader, text, sizeof text - 1), 7);
    assert_true(S_ISFIFO(mode_of(path)));
    close(reader);
}

static bool refuse_to_go_on(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

static void waiting_for_a_reader_can_be_cancelled(void **state) {
    (void)state;
    static char more_than_a_pipe_holds[1 << 21];
    memset(more_than_a_pipe_holds, 'x', sizeof more_than_a_pipe_holds - 1);
    const char *path = scratch_path("stalled");
    require(mkfifo(path, 0600) == 0);
    reporter.on_progress = refuse_to_go_on;
    assert_int_equal(put(path, "to nobody", CHD_OK), CHD_ERROR_CANCELLED);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    assert_int_equal(put(path, "what fits is still written", CHD_OK), CHD_OK);
    assert_int_equal(put(path, more_than_a_pipe_holds, CHD_OK), CHD_ERROR_CANCELLED);
    reporter.on_progress = NULL;
    close(reader);
}

static void another_users_file_in_a_sticky_folder_fails_the_check(void **state) {
    (void)state;
    const uid_t nobody = 65534;
    const char *folder = scratch_path("sticky");
    require(mkdir(folder, 0700) == 0 && chmod(folder, 01777) == 0);
    require(chmod(scratch_file("sticky/theirs", "old"), 0666) == 0);
    if (geteuid() != 0 || chown(scratch_file("sticky/mine", "old"), nobody, nobody) != 0) {
        skip(); /* only root can make files for two users */
    }
    pid_t child = fork();
    if (child == 0) {
        _exit(!(chdir(folder) == 0 && setuid(nobody) == 0 &&
                chd_destination_check(&reporter, "theirs") == CHD_ERROR_IO &&
                put("mine", "new", CHD_OK) == CHD_OK && put("fresh", "new", CHD_OK) == CHD_OK));
    }
    int ending = -1;
    require(waitpid(child, &ending, 0) == child);
    assert_int_equal(ending, 0);
}

static void a_file_never_takes_a_standard_streams_number(void **state) {
    (void)state;
    int input = dup(STDIN_FILENO);
    close(STDIN_FILENO);
    chd_destination destination;
    require(chd_destination_open(&reporter, scratch_path("numbered"), &destination) == CHD_OK);
    assert_true(fileno(destination.stream) > STDERR_FILENO);
    assert_int_equal(chd_destination_close(&reporter, &destination, CHD_OK), CHD_OK);
    dup2(input, STDIN_FILENO);
    close(input);
}

static void an_open_descriptor_is_added_to(void **state) {
    (void)state;
    const char *log = scratch_file("log", "earlier ");
    int file = open(log, O_WRONLY | O_APPEND);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    assert_int_equal(put(path, "later", CHD_OK), CHD_OK);
    assert_string_equal(file_text(log), "earlier later");
    close(file);
}

static void a_failure_leaves_the_old_file(void **state) {
    (void)state;
    const char *path = scratch_file("kept", "old");
    assert_int_equal(put(path, "new", CHD_ERROR_DATA), CHD_ERROR_DATA);
    assert_string_equal(file_text(path), "old");

    struct rlimit original;
    require(getrlimit(RLIMIT_FSIZE, &original) == 0);
    signal(SIGXFSZ, SIG_IGN);
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, original.rlim_max}) == 0);
    chd_status status = put(path, "more than there is room for", CHD_OK);
    require(setrlimit(RLIMIT_FSIZE, &original) == 0);
    assert_int_equal(status, CHD_ERROR_IO);
    assert_contains(reporter.message, "File too large");
    assert_string_equal(file_text(path), "old");
    assert_no_leftovers();
}

static void checking_touches_nothing_and_names_the_fault(void **state) {
    (void)state;
    assert_int_equal(chd_destination_check(&reporter, scratch_path("absent")), CHD_OK);
    assert_null(file_text(scratch_path("absent")));
    assert_int_equal(chd_destination_check(&reporter, scratch_file("present", "old")), CHD_OK);
    assert_string_equal(file_text(scratch_path("present")), "old");
    assert_no_leftovers();

    require(symlink("loop", scratch_path("loop")) == 0);
    const char *faults[][2] = {{scratch_path("no/such"), "folder does not exist"},
                               {scratch_path(""), "it is a folder"},
                               {scratch_path("present/under"), "Not a directory"},
                               {scratch_path("loop"), "symbolic links"},
                               {"", "name is empty"}};
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        assert_int_equal(chd_destination_check(&reporter, faults[i][0]), CHD_ERROR_IO);
        assert_contains(reporter.message, faults[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode),
        cmocka_unit_test(links_stay_links_even_to_a_file_not_yet_there),
        cmocka_unit_test(a_pipe_is_written_in_place),
        cmocka_unit_test(waiting_for_a_reader_can_be_cancelled),
        cmocka_unit_test(another_users_file_in_a_sticky_folder_fails_the_check),
        cmocka_unit_test(a_file_never_takes_a_standard_streams_number),
        cmocka_unit_test(an_open_descriptor_is_added_to),
        cmocka_unit_test(a_failure_leaves_the_old_file),
        cmocka_unit_test(checking_touches_nothing_and_names_the_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
