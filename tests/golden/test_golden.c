/* The command writes what it wrote when expected/ was recorded, for each line of cases.txt.
 *
 * Usage: test_golden [--record] [PATTERN]
 * PATTERN is like 'predict-*'. $CHORDATA_BUILD names the build to test or to record. */
#include <stdbool.h>
#include <stdio.h>

#include "tests/support/command.h"
#include "tests/support/record.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    MAX_CASES = 400,
    NAME_SIZE = 64,
    LINE_SIZE = 512
};

typedef struct golden_case {
    char name[NAME_SIZE], ignored[LINE_SIZE], command[LINE_SIZE];
} golden_case;

static bool is_recording;

static const char SCRIPT[] =
    "CHORDATA=$(realpath \"$1\") && . tests/golden/commands.sh && "
    "mkdir \"$2\" && "
    "ln -s \"$PWD\"/examples/*.csv \"$PWD\"/tests/golden/inputs/* \"$2\" && "
    "cd \"$2\" && eval \"$3\"";

static void writes_what_was_recorded(void **state) {
    const golden_case *golden = *state;
    const char *folder = scratch_path(golden->name);
    command_run run =
        run_program("sh", "-c", SCRIPT, "sh", chordata_path(), folder, golden->command);
    json_t *actual = record_folder(folder);
    json_object_set_new(actual, "status", json_integer(run.status));

    char path[LINE_SIZE];
    snprintf(path, sizeof path, "tests/golden/expected/%s.json", golden->name);
    if (is_recording) {
        record_save(actual, path);
    }
    json_t *expected = json_load_file(path, 0, NULL);
    int differences = expected ? record_differences(expected, actual, golden->ignored) : 1;
    json_decref(expected);
    json_decref(actual);
    if (differences) {
        fail_msg("%d differences from %s\n$ %s\n%s", differences, path, golden->command, run.err);
    }
}

static bool parse_case(const char *line, golden_case *golden) {
    if (sscanf(line, "%63[a-z0-9-]", golden->name) != 1) {
        return false;
    }
    sscanf(line + strlen(golden->name), "!%511s", golden->ignored);
    return sscanf(line, "%*s %511[^\n]", golden->command) == 1;
}

int main(int argc, char **argv) {
    static golden_case cases[MAX_CASES];
    static struct CMUnitTest tests[MAX_CASES];
    is_recording = argc > 1 && strcmp(argv[1], "--record") == 0;
    if (argc > 1 + is_recording) {
        cmocka_set_test_filter(argv[1 + is_recording]);
    }
    size_t count = 0;
    const char *line = file_text("tests/golden/cases.txt");
    for (; line && *line && count < MAX_CASES; line += strcspn(line, "\n"), line += *line == '\n') {
        if (parse_case(line, &cases[count])) {
            tests[count] = (struct CMUnitTest){.name = cases[count].name,
                                               .test_func = writes_what_was_recorded,
                                               .initial_state = &cases[count]};
            count++;
        }
    }
    if (count == 0 || count == MAX_CASES) {
        print_error("tests/golden/cases.txt is absent, empty or too long\n");
        return EXIT_FAILURE;
    }
    return _cmocka_run_group_tests("golden", tests, count, NULL, NULL) != 0;
}
