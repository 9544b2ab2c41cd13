/* What users state: required, forbidden and starting edges, and graphs to score. */
#include <stdio.h>

#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

#define SQUARE "[x0 x1][x1 x2][x2 x3][x3 x0]"

static bool joined(const job *j, const char *from, const char *to) {
    return !isnan(job_edge(j, from, to, "support"));
}

/* Independent columns. The first `discrete` of them have `levels` levels. */
static void load(job *j, size_t rows, int count, int discrete, int levels) {
    static double columns[100 * 100];
    bool is_discrete[100];
    chd_random random = chd_random_stream(3, 0);
    for (size_t i = 0; i < rows * count; i++) {
        is_discrete[i / rows] = i < rows * discrete;
        columns[i] =
            i < rows * discrete ? chd_random_below(&random, levels) : random_normal(&random);
    }
    job_load(j, columns, rows, count, is_discrete);
}

static void a_pair_is_forbidden_either_way_round_and_a_clash_is_named(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    assert_int_equal(job_learn(j, "forbid=[analysis algebra]"), CHD_OK);
    assert_false(joined(j, "algebra", "analysis"));
    assert_refused(j, job_learn(j, "forbid=[analysis algebra];require=[algebra analysis]"),
                   CHD_ERROR_GRAPH, "algebra -- analysis is both required and forbidden");
    assert_int_not_equal(job_learn(j, "require=[algebra analisys]"), CHD_OK);
    assert_contains(chd_message(j->context), "analisys");
}

static void a_stated_cycle_or_loop_is_named_and_chords_are_offered(void **state) {
    job *j = *state;
    load(j, 50, 6, 0, 0);
    assert_refused(
        j, job_score(j, "decomposable=true;graph=[x0 x1][x1 x2][x2 x3][x3 x4][x4 x0][x4 x5]"),
        CHD_ERROR_GRAPH, "the cycle x0 -- x1 -- x2 -- x3 -- x4 -- x0 has no chord");
    assert_contains(chd_message(j->context), "--triangulate to score it with 2 more edges");

    assert_int_equal(job_score(j, "triangulate=true;forbid=[x0 x2];graph=" SQUARE), CHD_OK);
    assert_string_equal(job_model(j), "[x0 x1 x3][x1 x2 x3][x4][x5]");
    assert_near(job_number(j, "fill_edges"), 1, 0);
    assert_contains(j->notes, "gains 1 edge to make it decomposable: x1 -- x3");

    assert_int_equal(chd_add_edge(j->context, "graph", "x3", "x3"), CHD_OK);
    assert_int_not_equal(job_score(j, ""), CHD_OK);
    assert_contains(chd_message(j->context), "x3");
}

static void a_stated_graph_is_held_to_the_constraints(void **state) {
    job *j = *state;
    load(j, 50, 4, 0, 0);
    assert_refused(j, job_score(j, "graph=[x0 x1 x2];max-clique=2"), CHD_ERROR_GRAPH,
                   "[x0 x1 x2] of 3 variables, but --max-clique is 2");
    assert_refused(j, job_score(j, "graph=[x0 x1];forbid=[x1 x0]"), CHD_ERROR_GRAPH,
                   "forbidden edge x0 -- x1");
    assert_refused(j, job_score(j, "graph=[x0 x1];require=[x2 x3]"), CHD_ERROR_GRAPH,
                   "lacks the required edge x2 -- x3");
}

static void a_path_that_mixed_data_forbid_is_named_and_closed(void **state) {
    job *j = *state;
    load(j, 50, 4, 2, 2);
    assert_refused(j, job_score(j, "decomposable=true;graph=[x0 x2][x2 x3][x3 x1]"),
                   CHD_ERROR_GRAPH, "the path x0 -- x2 -- x3 -- x1 runs through continuous");
    assert_int_equal(job_learn(j, "decomposable=true;require=[x0 x2][x2 x1]"), CHD_OK);
    assert_true(joined(j, "x0", "x1"));
    assert_refused(j, job_learn(j, "decomposable=true;require=[x0 x2][x2 x1];forbid=[x0 x1]"),
                   CHD_ERROR_GRAPH, "contradiction");
}

/* With cliques of 3 no single flip leads from one chord of the square to the other. */
static void each_chord_of_a_required_square_is_tried(void **state) {
    job *j = *state;
    const char *tied[][2] = {{"x0", "x2"}, {"x1", "x3"}};
    for (int chord = 0; chord < 2; chord++) {
        double columns[4][60];
        chd_random random = chd_random_stream(5, chord);
        for (int i = 0; i < 4 * 60; i++) {
            int v = i / 60, row = i % 60;
            columns[v][row] = random_normal(&random) + (v == chord + 2 ? columns[chord][row] : 0);
        }
        job_load(j, columns[0], 60, 4, NULL);
        assert_int_equal(job_learn(j, "strategy=greedy;max-clique=3;require=" SQUARE), CHD_OK);
        assert_true(joined(j, tied[chord][0], tied[chord][1]));
        assert_contains(j->notes, "2 ways to add chords");
    }
}

static void a_contradiction_is_told_apart_from_none_found(void **state) {
    job *j = *state;
    load(j, 100, 100, 0, 0);
    assert_refused(
        j, job_learn(j, "decomposable=true;require=[x5 x6]" SQUARE ";forbid=[x0 x2][x1 x3]"),
        CHD_ERROR_GRAPH,
        "contradiction: every way to add chords among x0, x1, x2, x3 needs a forbidden");
    assert_refused(j, job_learn(j, "max-clique=2;require=" SQUARE), CHD_ERROR_GRAPH,
                   "a clique of more than 2 variables");

    /* A 10 × 10 grid needs a clique of 11, but there are too many ways to try them all. */
    for (int v = 0; v < 100; v++) {
        char names[3][16];
        for (int i = 0; i < 3; i++) {
            snprintf(names[i], sizeof names[i], "x%d", v + (int[]){0, 1, 10}[i]);
        }
        require(v % 10 == 9 || !chd_add_edge(j->context, "require", names[0], names[1]));
        require(v >= 90 || !chd_add_edge(j->context, "require", names[0], names[2]));
    }
    assert_refused(j, job_learn(j, "max-clique=4"), CHD_ERROR_LIMIT, "though there may be one");
    assert_int_equal(job_learn(j, "max-clique=16;strategy=forward"), CHD_OK);
    assert_true(joined(j, "x44", "x54"));
}

static void a_start_is_continued_and_gains_the_required_edges(void **state) {
    job *j = *state;
    load(j, 50, 5, 0, 0);
    assert_int_equal(job_learn(j, "strategy=forward;start=[x0 x1 x2];require=[x3 x4]"), CHD_OK);
    assert_true(joined(j, "x0", "x1") && joined(j, "x1", "x2") && joined(j, "x3", "x4"));
    assert_contains(j->notes, "lacks 1 of the required edges");
    assert_refused(j, job_learn(j, "start=[x0 x1 x2];forbid=[x1 x2]"), CHD_ERROR_GRAPH,
                   "the starting graph has the forbidden edge x1 -- x2");
    assert_refused(j, job_learn(j, "start=[x0 x1 x2];max-clique=2"), CHD_ERROR_GRAPH,
                   "the starting graph has the clique [x0 x1 x2]");
}

/* Columns of each spread are written to each number of decimals. */
static void a_sum_of_two_columns_wins_no_edge_by_rounding(void **state) {
    job *j = *state;
    const double cases[][2] = {{1, 15}, {1, 6}, {1e-2, 6}, {1e-3, 6}, {1e-4, 6}, {1, 2}, {500, 0}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        double spread = cases[k][0], scale = pow(10, cases[k][1]);
        double columns[4][50];
        chd_random random = chd_random_stream(9, 0);
        for (int i = 0; i < 4 * 50; i++) {
            columns[i / 50][i % 50] = random_normal(&random);
        }
        for (int row = 0; row < 50; row++) {
            columns[3][row] = columns[0][row] + columns[1][row];
            for (int v = 0; v < 4; v++) {
                columns[v][row] = round(columns[v][row] * spread * scale) / scale;
            }
        }
        job_load_as_given(j, columns[0], 50, 4, NULL);
        assert_contains(j->notes, "'x3' is an exact sum or linear combination of 'x0' and 'x1'.");
        assert_int_equal(job_learn(j, ""), CHD_OK);
        assert_string_equal(job_model(j), "[x0 x3][x1 x3][x2]");
        assert_refused(j, job_score(j, "graph=[x0 x1 x2 x3]"), CHD_ERROR_GRAPH,
                       "[x0 x1 x2 x3], which is singular: in these data one of x0, x1, x3 is");
    }
}

static void a_singular_matrix_wins_no_edge_by_rounding(void **state) {
    job *j = *state;
    job_read(j, scratch_file("matrix.csv", "a,b,c\n1\n0,1\n.707106,.707106,1\n"),
             "matrix=50;type=gaussian");
    assert_contains(j->notes, "'c' is an exact sum or linear combination of 'a' and 'b'.");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_string_equal(job_model(j), "[a c][b c]");
}

static void a_close_relation_that_is_no_rounding_is_scored(void **state) {
    job *j = *state;
    double columns[3][50];
    chd_random random = chd_random_stream(9, 0);
    for (int row = 0; row < 50; row++) {
        columns[0][row] = random_normal(&random);
        columns[1][row] = random_normal(&random);
        columns[2][row] = columns[0][row] + columns[1][row] + 1e-3 * random_normal(&random);
    }
    job_load(j, columns[0], 50, 3, NULL);
    assert_string_equal(j->notes, "");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_string_equal(job_model(j), "[x0 x1 x2]");
}

static void huge_tables_follow_the_rows_and_no_count_wraps(void **state) {
    job *j = *state;
    load(j, 100, 16, 16, 20);
    double cells = 1;
    char options[256] = "score=bic;strategy=greedy;require=[";
    for (int v = 0; v < 15; v++) {
        char name[16];
        snprintf(name, sizeof name, "x%d", v);
        sprintf(options + strlen(options) - (v > 0), " %s]", name);
        if (v == 5 || v == 14) {
            assert_int_equal(job_learn(j, options), CHD_OK);
            cells = job_number(j, "parameters");
            assert_true(cells > pow(19, v + 1) && cells <= pow(20, v + 1) + 200);
            assert_true(job_number(j, "score") < -cells);
            assert_int_equal(strstr(j->notes, "lost to rounding") != NULL, v == 14);
        }
    }
    assert_true(cells > 0x1p63);
    assert_refused(j, job_learn(j, "score=qnml;require=[x0 x1 x2]"), CHD_ERROR_GRAPH,
                   "[x0 x1 x2], which is too large for 100 observations");
}

static void a_limit_on_cells_that_binds_is_reported(void **state) {
    job *j = *state;
    double columns[2][60];
    for (int row = 0; row < 60; row++) {
        columns[0][row] = row % 10;
        columns[1][row] = row % 10 + (row == 0);
    }
    job_load(j, columns[0], 60, 2, (bool[]){true, true});
    assert_int_equal(job_learn(j, "score=qnml"), CHD_OK);
    assert_false(joined(j, "x0", "x1"));
    assert_near(job_number(j, "clique_limit_binds"), 1, 0);
    assert_contains(j->notes, "the edge x0 -- x1 would raise the score");
    assert_int_equal(job_learn(j, "score=qnml;max-clique=2"), CHD_OK);
    assert_true(joined(j, "x0", "x1"));
    assert_near(job_number(j, "clique_limit_binds"), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(a_pair_is_forbidden_either_way_round_and_a_clash_is_named),
        job_test(a_stated_cycle_or_loop_is_named_and_chords_are_offered),
        job_test(a_stated_graph_is_held_to_the_constraints),
        job_test(a_path_that_mixed_data_forbid_is_named_and_closed),
        job_test(each_chord_of_a_required_square_is_tried),
        job_test(a_contradiction_is_told_apart_from_none_found),
        job_test(a_start_is_continued_and_gains_the_required_edges),
        job_test(a_sum_of_two_columns_wins_no_edge_by_rounding),
        job_test(a_singular_matrix_wins_no_edge_by_rounding),
        job_test(a_close_relation_that_is_no_rounding_is_scored),
        job_test(huge_tables_follow_the_rows_and_no_count_wraps),
        job_test(a_limit_on_cells_that_binds_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
