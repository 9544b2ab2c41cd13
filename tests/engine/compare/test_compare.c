/* `compare`, and what the bootstrap says of centralities, on chains whose first edge is known. */
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/text.h"
#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static double draw_normal(chd_random *random) {
    return sqrt(-2 * log(chd_random_unit(random))) * cos(2 * M_PI * chd_random_unit(random));
}

/* A chain a – b – c – d. Each letter of `groups` is a group of 150 rows; in the group 'z' the first
 * edge is reversed. `kind` is 'g', 'o', 'b' for words, or 'm' for some missing cells. With
 * `is_copy` every group has the rows of the first, in units of its own. */
static const char *chain_file(const char *groups, char kind, bool is_copy) {
    const char *path = scratch_path("chain.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fputs("a,b,c,d,g,id\n", file);
    for (int row = 0; row < 150 * (int)strlen(groups); row++) {
        int g = row / 150;
        chd_random random = chd_random_stream(1, is_copy ? row % 150 : row);
        double z = 0;
        for (int v = 0; v < 4; v++) {
            z = (v == 1 && groups[g] == 'z' ? -0.7 : 0.7) * z +
                draw_normal(&random) * (v ? 0.7 : 1);
            if (kind == 'm' && chd_random_unit(&random) < 0.05) {
                fputs("NA,", file);
            } else if (kind == 'b') {
                fputs(z > 0 ? "yes," : "no,", file);
            } else {
                double x = kind == 'o' ? (z > -1) + (z > 0) + (z > 1) : z;
                fprintf(file, "%.12g,", is_copy ? x * (1 + g) + 3 * g : x);
            }
        }
        fprintf(file, "%s,%d\n", groups[g] == '-' ? "NA" : (char[]){groups[g], 0}, row % 150);
    }
    require(fclose(file) == 0);
    return path;
}

static double cell(const job *j, const char *table, const char *column, size_t row) {
    const chd_array *array = chd_member_column(chd_result_member(j->result, table), column);
    require(array && row < chd_array_length(array));
    return chd_array_numbers(array)[row];
}

static void a_reversed_edge_is_found_in_any_data(void **state) {
    job *j = *state;
    for (const char *kind = "gobm"; *kind; kind++) {
        job_read(j, chain_file("zxx-y", *kind, false), "by=g;exclude=id");
        assert_int_equal(job_run(j, chd_compare, "permutations=19;steps=2000"), CHD_OK);
        assert_contains(j->notes, "no group were left out: 150");
        assert_near(job_number(j, "p_value"), 0.05, 1e-12);
        assert_near(job_edge(j, "a", "b", "p_adjusted"), 0.05, 1e-12);
        assert_near(job_edge(j, "a", "b", "difference"), 1.14, 0.45);
        assert_true(job_edge(j, "c", "d", "p_adjusted") >= job_edge(j, "c", "d", "p_value"));
        assert_near(cell(j, "groups", "rows", 0), 300, 0);
        assert_near(cell(j, "groups", "rows", 2), 150, 0);
        assert_true(cell(j, "group_nodes", "expected_influence", 8) < -0.3);
    }
}

static void means_and_units_are_no_difference(void **state) {
    job *j = *state;
    job_read(j, chain_file("xy", 'g', true), "by=g;paired=id;type=gaussian");
    assert_int_equal(job_run(j, chd_compare, "permutations=19;steps=2000"), CHD_OK);
    assert_near(job_number(j, "largest_difference"), 0, 1e-9);
    assert_near(job_number(j, "strength_difference"), 0, 1e-9);
}

static void paired_tests_do_not_depend_on_threads(void **state) {
    job *j = *state;
    job_read(j, chain_file("xz", 'g', false), "by=g;paired=id");
    char *texts[2];
    for (int threads = 1; threads <= 2; threads++) {
        const char *options = CHD_FORMAT("permutations=19;steps=2000;threads=%d", threads);
        assert_int_equal(job_run(j, chd_compare, options), CHD_OK);
        assert_near(job_number(j, "p_value"), 0.05, 1e-12);
        require(!chd_result_text(j->context, j->result, "node-tests", &texts[threads - 1]));
    }
    assert_string_equal(texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
}

static void the_summary_says_what_was_done_and_what_cannot_be_told(void **state) {
    (void)state;
    const char *cases[][2] = {{"o", "polychoric"}, {"m", "imputed by EM within each group"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        command_run run = run_chordata("compare", chain_file("xz", *cases[i][0], false), "--by=g",
                                       "--exclude=id", "--permutations=18", "--steps=2000");
        assert_int_equal(run.status, 0);
        assert_contains(run.out, cases[i][1]);
        assert_contains(run.out, "Too few permutations");
    }
}

static void bad_groups_are_refused_with_a_cure(void **state) {
    (void)state;
    const char *path = chain_file("xy", 'g', false);
    const char *cases[][5] = {{"--exclude", "id", "--seed", "1", "give --by COLUMN"},
                              {"--by", "id", "--seed", "1", "has 2 of the 10 rows"},
                              {"--by", "g", "--paired", "g", "take it out of one"},
                              {"--by", "g", "--paired", "a", "leave out --paired"},
                              {"--by", "g", "--na", "g=y", "fewer than two groups"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char **words = cases[i];
        command_run run = run_chordata("compare", path, words[0], words[1], words[2], words[3]);
        assert_int_not_equal(run.status, 0);
        assert_contains(run.err, words[4]);
    }
}

/* The chain's partial correlations are about 0.58, 0.47 and 0.57, so b and c are the central. */
static void the_bootstrap_assesses_centralities(void **state) {
    job *j = *state;
    const char *groups = scratch_file("groups.csv", "variable,group\na,1\nb,2\nc,2\nd,2\n");
    for (const char *kind = "gom"; *kind; kind++) {
        job_read(j, chain_file("xxxx", *kind, false), "exclude=g,id");
        assert_int_equal(
            job_learn(j, CHD_FORMAT("bootstrap=49;subsamples=2;steps=2000;groups=%s", groups)),
            CHD_OK);
        double strength = cell(j, "nodes", "strength", 1);
        assert_near(strength, 1.05, 0.2);
        assert_true(cell(j, "nodes", "strength_low", 1) < strength);
        assert_true(cell(j, "nodes", "strength_high", 1) > strength);
        assert_true(cell(j, "nodes", "strength_low", 1) > cell(j, "nodes", "strength_high", 0));
        assert_near(cell(j, "nodes", "bridge_strength", 1), job_edge(j, "a", "b", "strength"),
                    1e-9);
        assert_near(cell(j, "differences", "p_value", 3), 2.0 / 50, 1e-12); /* first and last */
        assert_true(cell(j, "case_stability", "coefficient", 0) > 0.5);
        assert_true(cell(j, "case_dropping", "correlation", 0) > 0.95);
    }
}

static void nodes_mean_the_same_in_learn_and_sample(void **state) {
    job *j = *state;
    job_read(j, chain_file("zzzz", 'g', false), "exclude=g,id");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    double strength = cell(j, "nodes", "strength", 1);
    double influence = cell(j, "nodes", "expected_influence", 1);
    assert_int_equal(job_run(j, chd_sample, ""), CHD_OK);
    assert_near(cell(j, "nodes", "strength", 1), strength, 0.05);
    assert_near(cell(j, "nodes", "expected_influence", 1), influence, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(a_reversed_edge_is_found_in_any_data),
        job_test(means_and_units_are_no_difference),
        job_test(paired_tests_do_not_depend_on_threads),
        cmocka_unit_test(the_summary_says_what_was_done_and_what_cannot_be_told),
        cmocka_unit_test(bad_groups_are_refused_with_a_cure),
        job_test(the_bootstrap_assesses_centralities),
        job_test(nodes_mean_the_same_in_learn_and_sample)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
