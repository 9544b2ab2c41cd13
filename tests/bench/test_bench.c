/* chordata-bench, run as a user would run it. */
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "chordata.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define MARKS "examples/marks.csv"
#define run_bench(...) run_program(bench_path(), __VA_ARGS__)
#define compare_on_marks(...) run_bench("compare", MARKS, "--seeds", "1", __VA_ARGS__)

/* Mardia, Kent and Bibby's graph for the marks, and its score under bic. */
static const char butterfly[] = "from,to\nmechanics,vectors\nmechanics,algebra\nvectors,algebra\n"
                                "algebra,analysis\nalgebra,statistics\nanalysis,statistics\n";
static const double butterfly_bic = -1720.1356;

static const char *bench_path(void) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s-bench", chordata_path());
    return path;
}

/* The text from a cell on, in CSV without quoted commas before it. Row 0 is the header. */
static const char *cell_at(const char *csv, int row, const char *heading) {
    const char *line = csv;
    for (int i = 0; i < row; i++) {
        line = strchr(line, '\n');
        require(line && *++line);
    }
    size_t length = strlen(heading);
    while (strncmp(csv, heading, length) != 0 || !strchr(",\n", csv[length])) {
        csv += strcspn(csv, ",\n");
        line += strcspn(line, ",\n");
        require(*csv++ == ',' && *line++ == ',');
    }
    return line;
}

static double number_at(const char *csv, int row, const char *heading) {
    const char *cell = cell_at(csv, row, heading);
    return strncmp(cell, "NA", 2) == 0 ? NAN : strtod(cell, NULL);
}

static double json_number_in(const char *text, const char *key) {
    json_t *object = json_loads(text, 0, NULL);
    require(json_is_number(json_object_get(object, key)));
    double number = json_number_value(json_object_get(object, key));
    json_decref(object);
    return number;
}

/* An outside command that hands in these edges. */
static const char *command_for(const char *edges) {
    static char line[PATH_MAX];
    snprintf(line, sizeof line, "mine=cp '%s' {edges}", scratch_file("my edges.csv", edges));
    return line;
}

static void every_strategy_runs_with_every_seed(void **state) {
    (void)state;
    command_run run = run_bench("compare", MARKS, "--strategies", "forest,anneal", "--seeds", "2",
                                "--seed", "7", "--score", "bic", "--steps", "20000", "--csv", "-",
                                "--truth", scratch_file("truth.csv", butterfly));
    assert_int_equal(run.status, 0);
    assert_contains(run.err, "88 rows of 5 gaussian variables; best -1720.14");
    assert_near(number_at(run.out, 2, "seed"), 8, 0);
    /* The best tree has four of the six edges, and so falls short of the target. */
    assert_near(number_at(run.out, 1, "precision"), 1, 0);
    assert_near(number_at(run.out, 1, "recall"), 4.0 / 6, 1e-12);
    assert_near(number_at(run.out, 1, "f1"), 0.8, 1e-12);
    assert_true(isnan(number_at(run.out, 1, "seconds_to_target")));
    assert_near(number_at(run.out, 4, "score"), butterfly_bic, 1e-4);
    assert_true(number_at(run.out, 4, "seconds_to_target") <=
                number_at(run.out, 4, "search_seconds"));
    assert_true(number_at(run.out, 4, "megabytes") > 1);
}

static void the_table_has_the_median_and_range(void **state) {
    (void)state;
    /* Seeds 1, 2 and 3 hand in 1, 2 and 6 of the edges. */
    char line[PATH_MAX];
    snprintf(line, sizeof line,
             "mine=sh -c 'head -n $(({seed} * ({seed} - 1) + 1 + 1 / {seed})) $0 >$1' %s {edges}",
             scratch_file("truth.csv", butterfly));
    const char *csv = scratch_path("runs.csv");
    command_run run = run_bench("compare", MARKS, "--strategies", "forest", "--command", line,
                                "--seeds", "3", "--score", "bic", "--csv", csv);
    const char *runs = file_text(csv);
    const char *row = strstr(run.out, "\nmine");
    require(runs && row);
    char *at = NULL;
    assert_near(strtod(row + strlen("\nmine"), &at), number_at(runs, 5, "score"), 0.005);
    assert_near(strtod(at, &at), number_at(runs, 4, "score"), 0.005);
    assert_near(strtod(at, &at), butterfly_bic, 0.005);
    assert_near(strtod(at, &at), 2, 0);
    assert_contains(at, " 1/3 ");
}

static void variants_reach_the_library(void **state) {
    (void)state;
    command_run run = compare_on_marks("--strategies", "greedy,greedy:max-clique=1", "--csv", "-");
    assert_near(number_at(run.out, 1, "edges"), 6, 0);
    assert_near(number_at(run.out, 2, "edges"), 0, 0);

    const char *setting = chd_describe_setting(0, CHD_FIELD_NAME);
    require(setting);
    char variant[128];
    snprintf(variant, sizeof variant, "%s:%s=-1e99", chd_describe_setting(0, CHD_FIELD_GROUP),
             setting);
    run = compare_on_marks("--strategies", variant);
    assert_int_equal(run.status, 2);
    assert_contains(strstr(run.err, "--set"), setting);
}

static void simulated_data_come_with_their_truth(void **state) {
    (void)state;
    command_run run = run_bench("compare", "--simulate", "variables=8,rows=5000,clique-size=2",
                                "--simulate", "shape=cycle,variables=8,rows=5000", "--strategies",
                                "forest", "--seeds", "1", "--csv", "-");
    assert_near(number_at(run.out, 1, "f1"), 1, 0);
    assert_near(number_at(run.out, 2, "recall"), 7.0 / 8, 0);
}

static void outside_graphs_are_scored_as_the_command_scores_them(void **state) {
    (void)state;
    const char *truth = scratch_file("truth.csv", butterfly);
    command_run run = compare_on_marks("--strategies", "forest", "--score", "bic", "--csv", "-",
                                       "--command", command_for(butterfly));
    assert_near(number_at(run.out, 2, "score"), butterfly_bic, 1e-4);

    run = compare_on_marks("--strategies", "forest", "--max-clique", "2", "--csv", "-", "--command",
                           command_for(butterfly));
    assert_true(isnan(number_at(run.out, 2, "score")));
    assert_contains(run.err, "--max-clique");

    const char *square = "\xef\xbb\xbf\"from\",\"to\",weight\r\nvectors,mechanics,1\r\n\r\n"
                         "mechanics,vectors,1\r\nvectors,analysis,1\r\nanalysis,algebra,1\r\n"
                         "algebra,mechanics,1";
    run = compare_on_marks("--strategies", "forest", "--truth", truth, "--csv", "-", "--command",
                           command_for(square));
    assert_int_equal(run.status, 0);
    assert_near(number_at(run.out, 2, "precision"), 0.75, 0);
    assert_near(number_at(run.out, 2, "recall"), 0.5, 0);
    command_run scored =
        run_chordata("score", MARKS, "--json", "--graph",
                     "[mechanics vectors][vectors analysis][analysis algebra][algebra mechanics]");
    if (scored.status == 0) {
        assert_near(number_at(run.out, 2, "score"), json_number_in(scored.out, "score"), 1e-6);
    } else {
        assert_contains(run.err, "no score");
    }

    run = compare_on_marks("--strategies", "forest", "--csv", "-", "--command",
                           command_for("from,to\n"));
    assert_near(number_at(run.out, 2, "gain"), 0, 1e-9);
}

static void a_command_that_fails_loses_only_its_own_runs(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"mine=no-such-program {edges}", "cannot run no-such-program"},
        {"mine=true {edges}", "wrote no file"},
        {"mine=sh -c 'echo my complaint >&2; exit 3' {edges}", "failed: my complaint"},
        {"mine=sh -c 'echo a,b >$0' {edges}", "header begins from,to"},
        {"mine=sh -c 'printf \"from,to\\n0,1\" >$0' {edges}", "no variable '0'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        command_run run = compare_on_marks("--strategies", "greedy", "--command", cases[i][0]);
        assert_int_equal(run.status, 1);
        assert_contains(run.out, cases[i][1]);
        assert_contains(run.out, "best -1720.15");
    }
    command_run run = compare_on_marks("--strategies", "forest", "--time-limit", "0.05",
                                       "--command", "slow=sh -c 'sleep 1000' {edges}");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "slow, 1 of 1 runs timed out");
}

static void an_interrupt_keeps_the_runs_that_ended(void **state) {
    (void)state;
    command_run run = compare_on_marks("--strategies", "greedy", "--csv", "-", "--command",
                                       "impatient=sh -c 'kill -INT $PPID; sleep 1000' {edges}");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "interrupted");
    assert_near(number_at(run.out, 1, "edges"), 6, 0);
}

static void names_stay_text(void **state) {
    (void)state;
    const char *data = scratch_file("it's `id` @x a_b^c <b>&\\n{edges}.csv", file_text(MARKS));
    const char *picture = scratch_path("it's.svg");
    char line[PATH_MAX];
    snprintf(line, sizeof line, "+1 \"x\"=sh -c 'test -f \"$0\" && cp $1 $2' {data} %s {edges}",
             scratch_file("truth.csv", butterfly));
    command_run run = run_bench("compare", data, "--strategies", "greedy", "--seeds", "1",
                                "--command", line, "--plot", picture, "--csv", "-");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, ",\"'+1 \"\"x\"\"\",1,done,");
    assert_contains(file_text(picture), "it's `id` @x a_b^c &lt;b>&amp;\\n{edges}.csv");
    assert_contains(file_text(picture), "+1 \"x\"");
}

static void bad_usage_is_named_before_any_run(void **state) {
    (void)state;
    const struct {
        const char *flag, *value;
        int status;
        const char *message;
    } cases[] = {
        {"--strategies", "gredy", 2, "no strategy 'gredy'; choose from"},
        {"--strategies", "anneal:bins=2", 2, "'bins' is not a setting"},
        {"--hold-out", "1", 2, "below 1"},
        {"--set", "hot=4", 2, "forest has no setting 'hot'"},
        {"--chains", "4", 2, "forest: --chains does not apply"},
        {"--strategies", "forest", 2, "entered twice"},
        {"--seeds", "1.5", 2, "whole number"},
        {"--score", "best", 2, "--score takes one of"},
        {"--rows", "10", 2, "no option --rows"},
        {"--simulate", "shape=grid,score=bic", 2, "--simulate has no 'score'"},
        {"--command", "mine=true", 2, "{edges}"},
        {"--time-limit", "5", 2, "strategies take --seconds"},
        {"--plot", "scores.gif", 2, ".svg, .png or .pdf"},
        {"--csv", "no/such/folder.csv", 1, "cannot write"},
        {"--truth", MARKS, 1, "header begins from,to"},
        {"missing.csv", NULL, 1, "missing.csv"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        command_run run = compare_on_marks("--strategies", "forest", cases[i].flag, cases[i].value);
        assert_contains(run.err, cases[i].message);
        assert_int_equal(run.status, cases[i].status);
        assert_string_equal(run.out, "");
    }
    const char *copy = scratch_file("copy.csv", file_text(MARKS));
    assert_contains(run_bench("compare", copy, "--csv", copy).err, "is an input too");
    assert_contains(compare_on_marks("--csv", "a.svg", "--plot", "a.svg").err, "its own file");
}

/* An outside command that hands in these edges, and keeps a copy of its data. */
static const char *command_that_copies(const char *edges) {
    static char line[2 * PATH_MAX];
    snprintf(line, sizeof line, "mine=sh -c 'cp $0 $1 && cp $2 $3' {data} %s %s {edges}",
             scratch_path("seen.csv"), scratch_file("handed.csv", edges));
    return line;
}

static void a_command_gets_the_rows_as_they_are_modelled(void **state) {
    (void)state;
    const char *data = scratch_file(
        "odd.txt", "x;kind;other;count\n1,5;a, b;1;2\n-9;c;2;1\n2,25;c;3;1\n7;c;4;1\n");
    command_run run =
        run_bench("compare", data, "--seeds", "1", "--strategies", "forest", "--na", "-9",
                  "--missing", "drop", "--exclude", "other", "--counts", "count", "--type",
                  "x=gaussian", "--command", command_that_copies("from,to\n"));
    assert_int_equal(run.status, 0);
    assert_string_equal(file_text(scratch_path("seen.csv")),
                        "x,kind\n1.5,\"a, b\"\n1.5,\"a, b\"\n2.25,c\n7,c\n");

    run = run_bench("compare", "tests/golden/inputs/covariance.csv", "--matrix", "88", "--seeds",
                    "1", "--strategies", "forest", "--command", command_that_copies(butterfly));
    assert_contains(run.out, "refused: a matrix has no rows");
}

static double total_log_likelihood(const char *model, const char *rows) {
    command_run run = run_chordata("predict", model, rows, "--json");
    return json_number_in(run.out, "n") * json_number_in(run.out, "mean_log_likelihood");
}

static void held_out_rows_are_unseen_and_scored(void **state) {
    (void)state;
    command_run run = compare_on_marks("--strategies", "forest", "--hold-out", "0.25", "--csv", "-",
                                       "--command", command_that_copies(butterfly));
    assert_contains(run.err, "66 rows");
    const char *seen = scratch_path("seen.csv"), *model = scratch_path("model.json");
    run_chordata("score", seen, "--graph", scratch_path("handed.csv"), "--model", model);
    double unseen = total_log_likelihood(model, MARKS) - total_log_likelihood(model, seen);
    assert_near(number_at(run.out, 2, "held_out_log_likelihood"), unseen / 22, 1e-9);
    assert_true(isfinite(number_at(run.out, 1, "held_out_log_likelihood")));
}

static void other_scores_enter_and_are_scored_alike(void **state) {
    (void)state;
    command_run run =
        compare_on_marks("--strategies", "default,auto:score=bec:cost=1000,auto:score=aic",
                         "--score", "bic", "--csv", "-");
    assert_near(number_at(run.out, 1, "score"), butterfly_bic, 1e-4);
    assert_near(number_at(run.out, 2, "edges"), 0, 0);
    assert_near(number_at(run.out, 2, "gain"), 0, 1e-9);
    assert_near(number_at(run.out, 3, "score"), butterfly_bic, 1e-4);
}

/* In order the pairs are true, false, and a tie of true and false; four true ones of the ten pairs
 * are not listed. So the average precision is (1 + 2/4 + 4 × 6/10) / 6. */
static void rankings_have_an_average_precision_and_a_calibration(void **state) {
    (void)state;
    const char *ranking = "from,to,probability\nvectors,analysis,0.3\nalgebra,vectors,0.3\n"
                          "mechanics,statistics,0.995\nmechanics,vectors,1\n";
    const char *recovery = scratch_path("recovery.svg"), *calibration = scratch_path("bins.svg");
    command_run run =
        compare_on_marks("--strategies", "sample", "--csv", "-", "--truth",
                         scratch_file("truth.csv", butterfly), "--command", command_for(ranking),
                         "--recovery-plot", recovery, "--calibration-plot", calibration);
    assert_int_equal(run.status, 0);
    assert_near(number_at(run.out, 1, "average_precision"), 1, 1e-12);
    assert_near(number_at(run.out, 2, "average_precision"), 3.9 / 6, 1e-12);
    assert_near(number_at(run.out, 2, "edges"), 2, 0);
    assert_near(number_at(run.out, 2, "false_above_99"), 0.5, 0);
    assert_contains(file_text(recovery), "mine");
    assert_contains(file_text(calibration), "sample");
}

static void general_targets_draw_their_own_data(void **state) {
    (void)state;
    if (run_program("Rscript", "--version").status != 0) {
        skip();
    }
    mkdir(scratch_path("general"), 0700);
    scratch_file("general/bfi_partial_correlations.csv", "a,b,c\n0,0.5,0\n0.5,0,-0.5\n0,-0.5,0\n");
    command_run run = run_bench("targets", scratch_path("."), "--only", "general/certainty",
                                "--seeds", "1", "--csv", "-");
    assert_contains(run.err, "3000 rows: sample has");
    assert_near(number_at(run.out, 1, "median"), 0, 0);
    assert_contains(run_bench("targets", scratch_path("."), "--only", "general/items").err,
                    "ptsd_partial_correlations.csv");
}

/* The marks stand in for sim200, with a truth that is right, and then one that is not. */
static void targets_are_met_or_missed(void **state) {
    (void)state;
    require(mkdir(scratch_path("large"), 0700) == 0);
    scratch_file("large/sim200.csv", file_text(MARKS));
    const char *truths[] = {butterfly, "from,to\nmechanics,vectors\nmechanics,analysis\n"};
    for (int i = 0; i < 2; i++) {
        scratch_file("large/sim200_true_edges.csv", truths[i]);
        command_run run = run_bench("targets", scratch_path("."), "--only", "recovery/sim200",
                                    "--seeds", "2", "--shuffle", "--csv", "-");
        assert_int_equal(run.status, 0);
        assert_near(number_at(run.out, 1, "median"), i ? 0.25 : 1, 0);
        assert_string_equal(cell_at(run.out, 1, "verdict"), i ? "missed\n" : "met\n");
    }
    command_run run = run_bench("targets", scratch_path("."), "--only", "recovery");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "large/sim1000.csv");
    assert_int_equal(run_bench("targets", scratch_path("."), "--only", "recover").status, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_runs_with_every_seed),
        cmocka_unit_test(the_table_has_the_median_and_range),
        cmocka_unit_test(variants_reach_the_library),
        cmocka_unit_test(simulated_data_come_with_their_truth),
        cmocka_unit_test(outside_graphs_are_scored_as_the_command_scores_them),
        cmocka_unit_test(a_command_that_fails_loses_only_its_own_runs),
        cmocka_unit_test(an_interrupt_keeps_the_runs_that_ended),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(bad_usage_is_named_before_any_run),
        cmocka_unit_test(a_command_gets_the_rows_as_they_are_modelled),
        cmocka_unit_test(held_out_rows_are_unseen_and_scored),
        cmocka_unit_test(other_scores_enter_and_are_scored_alike),
        cmocka_unit_test(rankings_have_an_average_precision_and_a_calibration),
        cmocka_unit_test(general_targets_draw_their_own_data),
        cmocka_unit_test(targets_are_met_or_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
