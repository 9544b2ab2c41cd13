/* Every output that a command's help lists meets a full disk and a closed pipe. */
#include <fcntl.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    MAX_WORDS = 12
};

typedef const char *command_line[MAX_WORDS];

static const char *const marks = "examples/marks.csv";
static char said[4096];

/* Adds the flag and its file, either of which may be NULL, and returns the exit status. Messages
 * come through a pipe, since a limit on the size of files would cut them short too. */
static int run(const command_line words, const char *flag, const char *path, int out,
               rlim_t max_bytes) {
    const char *arguments[MAX_WORDS + 3] = {chordata_path()};
    size_t count = 1;
    for (; words[count - 1]; count++) {
        arguments[count] = words[count - 1];
    }
    arguments[count] = flag;
    arguments[count + 1] = path;
    int errors[2];
    struct rlimit default_value;
    require(pipe2(errors, O_CLOEXEC) == 0 && getrlimit(RLIMIT_FSIZE, &default_value) == 0);
    struct rlimit tight = {max_bytes ? max_bytes : default_value.rlim_cur, default_value.rlim_max};
    require(setrlimit(RLIMIT_FSIZE, &tight) == 0);
    pid_t program = start_program(arguments, out, errors[1]);
    require(setrlimit(RLIMIT_FSIZE, &default_value) == 0);
    close(errors[1]);
    FILE *stream = fdopen(errors[0], "r");
    require(stream);
    said[fread(said, 1, sizeof said - 1, stream)] = '\0';
    fclose(stream);
    return wait_for_program(program);
}

static int device(const char *path) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    require(file >= 0);
    return file;
}

static void assert_failed(int status, const char *cause, const char *command, const char *flag) {
    glob_t found;
    bool has_leftovers = glob(scratch_path(".chordata*"), 0, NULL, &found) == 0;
    globfree(&found);
    if (status != 1 || !strstr(said, "error") || !strstr(said, cause) || has_leftovers) {
        fail_msg("%s %s should fail with '%s' and leave no file, but its status is %d: %s", command,
                 flag ? flag : "", cause, status, said);
    }
}

static void try_standard_output(const command_line words, const char *flag, const char *path) {
    int full = device("/dev/full"), ends[2];
    assert_failed(run(words, flag, path, full, 0), "standard output: No space", words[0], flag);
    close(full);
    require(pipe2(ends, O_CLOEXEC) == 0);
    close(ends[0]);
    assert_failed(run(words, flag, path, ends[1], 0), "standard output: Broken pipe", words[0],
                  flag);
    close(ends[1]);
}

/* The disk fills up when three quarters of the file have been written. */
static void try_file(const command_line words, const char *flag, const char *name) {
    const char *path = scratch_path(name);
    int null = device("/dev/null");
    struct stat whole;
    if (run(words, flag, path, null, 0) != 0) {
        fail_msg("%s %s: %s", words[0], flag, said);
    }
    require(stat(path, &whole) == 0 && whole.st_size >= 4);
    scratch_file(name, "the old file");
    assert_failed(run(words, flag, path, null, (rlim_t)whole.st_size * 3 / 4), "File too large",
                  words[0], flag);
    assert_string_equal(file_text(path), "the old file");
    close(null);
}

/* Passes over the outputs in `tried`, which another command writes by the same code. */
static void try_outputs(const command_line words, const char *tried) {
    const char *line = strstr(run_chordata(words[0], "--help").out, "\nOutputs");
    require(line);
    try_standard_output(words, NULL, NULL);
    try_standard_output(words, "--json", NULL);
    while ((line = strstr(line + 1, "\n  --"))) {
        char flag[32], argument[8];
        require(sscanf(line, "%31s %7s", flag, argument) == 2);
        if (strcmp(argument, "FILE") == 0 && !strstr(tried, flag)) {
            bool is_picture = strstr(flag, "plot") || strstr(flag, "map");
            try_file(words, flag, is_picture ? "out.svg" : "out");
            try_standard_output(words, flag, "-");
        }
    }
}

static void outputs_of_a_graph(void **state) {
    (void)state;
    try_outputs((command_line){"learn", marks, "--strategy=greedy"},
                "--stability --loadings --differences --case-dropping");
    try_file((command_line){"learn", marks, "--factors=1"}, "--loadings", "out");
    try_file((command_line){"learn", marks, "--bootstrap=2"}, "--stability", "out");
    try_standard_output((command_line){"score", marks, "--graph=[]"}, NULL, NULL);
    try_outputs((command_line){"sample", marks, "--method=chain", "--steps=2000"}, "");
}

static void outputs_of_other_jobs(void **state) {
    (void)state;
    try_outputs((command_line){"regress", marks, "--response=algebra"}, "");
    try_outputs((command_line){"cluster", marks, "--steps=200"}, "");
    try_outputs((command_line){"cross-validate", marks, "--scores=bic", "--folds=2"}, "");
    try_outputs((command_line){"simulate"}, "");
    try_standard_output((command_line){"--help"}, NULL, NULL);
    try_standard_output((command_line){"--version"}, NULL, NULL);
}

static void pictures_of_each_format(void **state) {
    (void)state;
    const command_line learn = {"learn", marks}, cluster = {"cluster", marks, "--steps=200"};
    try_file(learn, "--plot", "out.png");
    try_file(learn, "--plot", "out.pdf");
    try_file(cluster, "--plot", "out.png");
    try_file(cluster, "--plot", "out.pdf");
}

static const char *saved_model(void) {
    const char *model = scratch_path("model.json");
    assert_int_equal(
        run_chordata("learn", marks, "--columns=vectors,algebra", "--model", model).status, 0);
    return model;
}

static void outputs_of_a_model(void **state) {
    (void)state;
    const char *model = saved_model();
    const char *rows = scratch_file("rows.csv", "vectors,algebra\n50,\n,60\n40,45\n");
    try_outputs((command_line){"predict", model, rows}, "");
    try_outputs((command_line){"simulate", model}, "--edges");
    try_standard_output((command_line){"predict", model, "--query=algebra"}, NULL, NULL);
}

/* These would run for hours if they went on after the failure. */
static void endless_outputs_stop_at_once(void **state) {
    (void)state;
    const char *model = saved_model();
    try_standard_output((command_line){"simulate", "--rows=1e12"}, NULL, NULL);
    try_standard_output((command_line){"simulate", model, "--rows=1e12"}, NULL, NULL);
    const char *script =
        "\"$0\" simulate \"$1\" --rows=1e12 | \"$0\" predict \"$1\" - --filled=/dev/full";
    command_run ending = run_program("sh", "-c", script, chordata_path(), model);
    assert_int_equal(ending.status, 1);
    assert_contains(ending.err, "'/dev/full': No space");
}

static void one_failure_costs_no_finished_output_and_saves_no_partial_one(void **state) {
    (void)state;
    const char *edges = scratch_path("edges.csv"), *filled = scratch_file("filled.csv", "old");
    assert_int_equal(run_chordata("learn", marks, "--model=/dev/full", "--edges", edges).status, 1);
    assert_string_equal(file_text(edges), run_chordata("learn", marks, "--edges=-").out);
    command_run ending = run_chordata("predict", saved_model(), marks, "--filled", filled,
                                      "--predictions=/dev/full");
    assert_int_equal(ending.status, 1);
    assert_string_equal(file_text(filled),
                        run_chordata("predict", saved_model(), marks, "--filled=-").out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outputs_of_a_graph),
        cmocka_unit_test(outputs_of_other_jobs),
        cmocka_unit_test(pictures_of_each_format),
        cmocka_unit_test(outputs_of_a_model),
        cmocka_unit_test(endless_outputs_stop_at_once),
        cmocka_unit_test(one_failure_costs_no_finished_output_and_saves_no_partial_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
