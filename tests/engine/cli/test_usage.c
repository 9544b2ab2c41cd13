#include <stdio.h>
#include <unistd.h>

#include "chordata.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define MARKS "examples/marks.csv"

#define assert_refused(exit_status, part, ...)                                                     \
    do {                                                                                           \
        command_run run = run_chordata(__VA_ARGS__);                                               \
        assert_contains(run.err, part);                                                            \
        assert_int_equal(run.status, exit_status);                                                 \
        assert_string_equal(run.out, "");                                                          \
    } while (0)

static const char help_of_every_command[] =
    "\"$0\" --help | sed -n 's/^  \\([a-z][a-z-]*\\).*/\\1/p' | xargs -n 1 \"$0\" help";

static void every_option_strategy_and_setting_is_in_some_help(void **state) {
    (void)state;
    const char *learn = run_chordata("learn", "--help").out, *name = NULL;
    const char *score = run_chordata("help", "score").out;
    assert_contains(run_chordata("simulate", "--rows", "none", "-h").out, "\n  --rows");
    const char *all = run_program("sh", "-c", help_of_every_command, chordata_path()).out;
    for (size_t i = 0; (name = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        char flag[64];
        snprintf(flag, sizeof flag, "\n  --%s", name);
        /* That job takes callbacks, so it has no command. */
        if (strcmp(chd_describe_option(i, CHD_FIELD_GROUP), "monte-carlo") != 0) {
            assert_contains(all, flag);
        }
    }
    for (size_t i = 0; (name = chd_describe_strategy(i, CHD_FIELD_NAME)); i++) {
        assert_contains(learn, name);
    }
    for (size_t i = 0; (name = chd_describe_setting(i, CHD_FIELD_NAME)); i++) {
        assert_contains(learn, name);
    }
    assert_null(strstr(score, "--strategy"));
    assert_contains(run_chordata("--help").out, "simulate");
    assert_string_equal(run_chordata("--version").out, "chordata " CHD_VERSION "\n");
}

static void help_offers_only_what_the_command_can_do(void **state) {
    (void)state;
    static const char *const absent[][2] = {{"cluster", "em|"},       {"cluster", "--matrix"},
                                            {"cluster", "--bins"},    {"cluster", "proposals"},
                                            {"cluster", "hq, which"}, {"regress", "em|"},
                                            {"regress", "bayes"},     {"regress", "--bins"}};
    const char *learn = run_chordata("learn", "--help").out;
    for (size_t i = 0; i < sizeof absent / sizeof absent[0]; i++) {
        assert_non_null(strstr(learn, absent[i][1]));
        assert_null(strstr(run_chordata(absent[i][0], "--help").out, absent[i][1]));
    }
    assert_refused(2, "--bins does not apply to cluster", "cluster", MARKS, "--bins", "3");
}

static void slips_are_bad_usage_and_name_the_cure(void **state) {
    (void)state;
    assert_int_equal(run_program(chordata_path()).status, 2);
    assert_refused(2, "did you mean 'learn'", "laern", MARKS);
    assert_refused(2, "the command comes first", MARKS);
    assert_refused(2, "did you mean --max-clique", "learn", MARKS, "--max_clique=3");
    assert_refused(2, "did you mean --partial-correlations", "learn", MARKS, "--partial", "-");
    assert_refused(2, "--help' lists them", "learn", MARKS, "--zzz");
    assert_refused(2, "write --seed", "learn", MARKS, "-seed", "3");
    assert_refused(2, "name the data file", "learn");
    assert_refused(2, "one data file", "learn", MARKS, MARKS);
    assert_refused(2, "--json takes no file", "learn", MARKS, "--json", "out.json");
    assert_refused(2, "--json takes no value", "learn", MARKS, "--json=out.json");
    assert_refused(2, "--dot needs a value", "learn", MARKS, "--dot", "--json");
    assert_refused(2, "--seed needs a value", "learn", MARKS, "--seed");
    assert_refused(2, "whole number", "learn", MARKS, "--seed", "-1");
    assert_refused(2, "given twice", "learn", MARKS, "--require", "a", "--require", "b");
    assert_refused(2, ".svg, .png or .pdf", "learn", MARKS, "--plot", scratch_path("g.gif"));
}

static void an_option_that_does_not_apply_is_refused(void **state) {
    (void)state;
    assert_refused(2, "option of score", "learn", MARKS, "--graph", "[algebra]");
    assert_refused(2, "option of learn", "score", MARKS, "--trace", "-");
    assert_refused(2, "reads no data", "simulate", "model.json", MARKS);
    assert_refused(2, "such as --plot", "learn", MARKS, "--strongest", "3");
    assert_refused(2, "needs --around", "learn", MARKS, "--radius", "2", "--dot", "-");
}

/* The search that these ask for would outlast the test. */
static void outputs_are_checked_before_the_search(void **state) {
    (void)state;
#define ENDLESS "learn", "examples/house_votes84.csv", "--strategy=anneal", "--steps=1e15"
    const char *kept = scratch_file("kept.csv", "old");
    assert_refused(1, "folder does not exist", ENDLESS, "--edges", kept, "--dot", "no/such.dot");
    assert_refused(2, "needs Gaussian data", ENDLESS, "--edges", kept, "--precision", "-");
    assert_refused(1, "'V99'", ENDLESS, "--dot", kept, "--around", "V99");
    assert_refused(1, "absent.csv", ENDLESS, "--dot", kept, "--groups", "absent.csv");
    assert_refused(1, "no position for 'V1'", ENDLESS, "--dot", kept, "--layout-from",
                   scratch_file("few.csv", "variable,x,y\nClass,0,0\n"));
    assert_refused(1, "absent.csv", "learn", "absent.csv", "--edges", kept);
    assert_string_equal(file_text(kept), "old");

    command_run run = run_program("env", "PATH=/nonexistent", chordata_path(), ENDLESS, "--plot",
                                  scratch_path("g.png"));
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "install the package graphviz");
    run = run_program("env", "PATH=/nonexistent", chordata_path(), "cluster", MARKS, "--steps=1e15",
                      "--plot", scratch_path("g.svg"));
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "install the package gnuplot");
}

static void no_output_lands_on_an_input_or_another_output(void **state) {
    (void)state;
    const char *data = scratch_file("data.csv", file_text(MARKS)), *fresh = scratch_path("fresh");
    const char *edges = scratch_file("edges.csv", "from,to\nalgebra,vectors\n");
    require(symlink(data, scratch_path("alias")) == 0);
    require(symlink("fresh", scratch_path("to-fresh")) == 0);
    assert_refused(2, "overwrite the input", "learn", data, "--edges", scratch_path("alias"));
    assert_refused(2, "overwrite the input", "score", data, "--graph", edges, "--edges", edges);
    assert_refused(2, "overwrite the input", "learn", data, "--groups", edges, "--dot", edges);
    assert_refused(2, "overwrite the input", "learn", data, "--start", edges, "--edges", edges);
    assert_refused(2, "both go", "learn", data, "--edges", fresh, "--dot", scratch_path("./fresh"));
    assert_refused(2, "both go", "learn", data, "--edges", fresh, "--dot",
                   scratch_path("to-fresh"));
    assert_refused(2, "both go to standard output", "learn", data, "--json", "--dot", "-");
    assert_string_equal(file_text(data), file_text(MARKS));
    assert_null(file_text(fresh));
}

static void standard_output_holds_one_thing(void **state) {
    (void)state;
    command_run run = run_chordata("learn", "--edges", "-", "--", MARKS);
    assert_ptr_equal(strstr(run.out, "from,to,strength,support\n"), run.out);
    assert_null(strstr(run.out, "Score"));
    assert_contains(run_chordata("learn", MARKS, "--edges", scratch_path("e.csv")).out, "Score");

    const char *rows = run_chordata("simulate", "--rows=5").out;
    run = run_chordata("simulate", "--rows=5", "--data", scratch_path("rows.csv"));
    assert_int_equal(run.status, 0);
    assert_string_equal(file_text(scratch_path("rows.csv")), rows);
    assert_string_not_equal(run.out, rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_option_strategy_and_setting_is_in_some_help),
        cmocka_unit_test(help_offers_only_what_the_command_can_do),
        cmocka_unit_test(slips_are_bad_usage_and_name_the_cure),
        cmocka_unit_test(an_option_that_does_not_apply_is_refused),
        cmocka_unit_test(outputs_are_checked_before_the_search),
        cmocka_unit_test(no_output_lands_on_an_input_or_another_output),
        cmocka_unit_test(standard_output_holds_one_thing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
