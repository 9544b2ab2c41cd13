/* learn --bootstrap, through the public API. */
#include <stdio.h>

#include "base/random.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

static char *output(const job *j, const char *name) {
    char *text = NULL;
    require(!chd_result_text(j->context, j->result, name, &text));
    return text;
}

static void assert_output(const job *j, const char *name, const char *part) {
    char *text = output(j, name);
    assert_contains(text, part);
    free(text);
}

/* Fisher's z of a sample correlation is about normal, with variance 1 / (n − 3). */
static void the_interval_of_a_correlation_is_fishers(void **state) {
    enum {
        ROWS = 1000
    };
    job *j = *state;
    static double columns[3][ROWS];
    chd_random random = chd_random_stream(1, 0);
    for (int row = 0; row < ROWS; row++) {
        columns[0][row] = random_normal(&random);
        columns[1][row] = columns[0][row] + random_normal(&random);
        columns[2][row] = random_normal(&random);
    }
    job_load(j, columns[0], ROWS, 3, NULL);
    assert_int_equal(job_learn(j, "bootstrap=300;score=bic"), CHD_OK);
    double z = atanh(job_edge(j, "x0", "x1", "strength")), margin = 1.96 / sqrt(ROWS - 3);
    assert_near(job_edge(j, "x0", "x1", "frequency"), 1, 0);
    assert_near(atanh(job_edge(j, "x0", "x1", "strength_low")), z - margin, margin / 4);
    assert_near(atanh(job_edge(j, "x0", "x1", "strength_high")), z + margin, margin / 4);
    require(chd_result_length(j->result, "stability") > 1);
    assert_true(chd_result_item_number(j->result, "stability", 1, "frequency") < 0.3);
    assert_near(chd_result_item_number(j->result, "stability", 1, "in_graph"), 0, 0);
    assert_output(j, "edges", "from,to,strength,support,frequency,strength_low,strength_high\n");
    assert_output(j, "summary", "100%");
    assert_output(j, "dot", "partial correlation");
}

static void threads_change_nothing_and_the_seed_does(void **state) {
    job *j = *state;
    job_read(j, "examples/house_votes84.csv", "");
    char *tables[3];
    const char *options[] = {"threads=1", "threads=3", "seed=2"};
    for (int i = 0; i < 3; i++) {
        char all[80];
        snprintf(all, sizeof all, "bootstrap=4;steps=3000;%s", options[i]);
        assert_int_equal(job_learn(j, all), CHD_OK);
        tables[i] = output(j, "stability");
    }
    assert_string_equal(tables[0], tables[1]);
    assert_string_not_equal(tables[0], tables[2]);
    for (int i = 0; i < 3; i++) {
        free(tables[i]);
    }
}

static void resamples_keep_the_constraints(void **state) {
    job *j = *state;
    job_read(j, "examples/reinis_counts.csv", "counts=Freq");
    assert_int_equal(
        job_learn(j, "bootstrap=20;require=[smoke family];forbid=[mental phys];max-clique=2"),
        CHD_OK);
    assert_near(job_edge(j, "smoke", "family", "frequency"), 1, 0);
    char *table = output(j, "stability");
    assert_null(strstr(table, "mental,phys"));
    free(table);
    double edges = 0;
    for (size_t i = 0; i < chd_result_length(j->result, "stability"); i++) {
        edges += chd_result_item_number(j->result, "stability", i, "frequency");
    }
    assert_true(edges <= 5 + 1e-9); /* each graph is a forest */
}

static void a_resample_with_a_constant_column_is_drawn_again(void **state) {
    job *j = *state;
    double columns[2][8] = {{1, 5, 2, 7, 3, 9, 4, 4}, {0, 0, 0, 0.5}};
    job_load(j, columns[0], 8, 2, NULL);
    assert_int_equal(job_learn(j, "bootstrap=20"), CHD_OK);
    assert_near(job_number(j, "resamples"), 20, 0);
    assert_contains(j->notes, "drawn again");
}

static bool stop_partway(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)best_score;
    return strcmp(stage, "resampling") != 0 || done == 0;
}

static void an_interruption_keeps_the_resamples_so_far(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    chd_on_progress(j->context, stop_partway, NULL);
    assert_int_equal(job_learn(j, "bootstrap=100000;threads=1"), CHD_OK);
    assert_in_range(job_number(j, "resamples"), 1, 99999);
    assert_contains(j->notes, "warning: The bootstrap was interrupted");
    assert_output(j, "summary", "interrupted");
}

static void it_is_refused_where_it_does_not_apply(void **state) {
    job *j = *state;
    job_read(j, scratch_file("matrix.csv", "a,b\n1,0.5\n0.5,1\n"), "matrix=50");
    assert_refused(j, job_learn(j, "bootstrap=5"), CHD_ERROR_OPTION, "a matrix has none");
    assert_refused(j, job_score(j, "graph=[a b];bootstrap=5"), CHD_ERROR_OPTION, "--bootstrap");
    assert_int_equal(chd_check_output_data(j->context, "stability", j->data), CHD_ERROR_OPTION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(the_interval_of_a_correlation_is_fishers),
        job_test(threads_change_nothing_and_the_seed_does),
        job_test(resamples_keep_the_constraints),
        job_test(a_resample_with_a_constant_column_is_drawn_again),
        job_test(an_interruption_keeps_the_resamples_so_far),
        job_test(it_is_refused_where_it_does_not_apply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
