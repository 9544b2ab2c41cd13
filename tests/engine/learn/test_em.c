/* Missing values, against closed forms and simulated truths. */
#include <stdio.h>

#include "base/random.h"
#include "data/data.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

/* −(n/2)(1 + log 2πσ²) */
static double normal_log_likelihood(double n, double squares) {
    return -n / 2 * (1 + log(2 * M_PI * squares / n));
}

/* With missing values in y alone the likelihood factors into that of x in all the rows, and that of
 * y given x in the complete ones (Anderson 1957). Here y is missing where x is large. */
static void a_monotone_gaussian_pattern_has_the_closed_form(void **state) {
    enum {
        ROWS = 300
    };
    job *j = *state;
    const char *path = scratch_path("monotone.csv");
    FILE *file = fopen(path, "w");
    require(file);
    fputs("x,y\n", file);
    chd_random random = chd_random_stream(1, 0);
    double all = 0, all_squares = 0, m = 0, sx = 0, sy = 0, sxx = 0, sxy = 0, syy = 0;
    for (int row = 0; row < ROWS; row++) {
        double x = random_normal(&random), y = 5 + x + random_normal(&random);
        all += x;
        all_squares += x * x;
        if (x > 0.5) {
            fprintf(file, "%.17g,\n", x);
        } else {
            fprintf(file, "%.17g,%.17g\n", x, y);
            m++, sx += x, sy += y, sxx += x * x, sxy += x * y, syy += y * y;
        }
    }
    fclose(file);
    all_squares -= all * all / ROWS;
    double slope = (sxy - sx * sy / m) / (sxx - sx * sx / m);
    double residual = syy - sy * sy / m - slope * (sxy - sx * sy / m);
    double explained = slope * slope * all_squares / ROWS;
    job_read(j, path, "missing=em");
    for (int stated = 0; stated < 2; stated++) {
        assert_int_equal(stated ? job_score(j, "graph=[x y]") : job_learn(j, ""), CHD_OK);
        assert_near(job_number(j, "n"), ROWS, 0);
        assert_near(job_number(j, "gaps"), ROWS - m, 0);
        assert_near(job_number(j, "log_likelihood"),
                    normal_log_likelihood(ROWS, all_squares) + normal_log_likelihood(m, residual),
                    0.01);
        assert_near(job_edge(j, "x", "y", "strength"), sqrt(explained / (explained + residual / m)),
                    0.01);
    }
}

static void so_has_a_monotone_table(void **state) {
    job *j = *state;
    job_read(j, scratch_file("table.csv", "x,y,n\na,a,80\na,b,20\nb,a,10\nb,b,30\na,,10\nb,,60\n"),
             "missing=em;counts=n");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    double expected = 110 * log(110 / 210.0) + 100 * log(100 / 210.0) + 80 * log(0.8) +
                      20 * log(0.2) + 10 * log(0.25) + 30 * log(0.75);
    assert_near(job_number(j, "log_likelihood"), expected, 0.3);
}

/* Blanks a proportion of the cells. With `mixes`, the first three columns become their signs. */
static const char *spoil(const char *rows, double proportion, bool mixes) {
    const char *path = scratch_path("spoilt.csv");
    FILE *file = fopen(path, "w");
    require(file);
    chd_random random = chd_random_stream(2, 0);
    const char *cell = strchr(rows, '\n') + 1;
    fwrite(rows, 1, cell - rows, file);
    for (int column = 0; *cell; cell++) {
        size_t length = strcspn(cell, ",\n");
        if (chd_random_unit(&random) < proportion) {
            fputs("NA", file);
        } else if (mixes && column < 3) {
            fputs(*cell == '-' ? "low" : "high", file);
        } else {
            fwrite(cell, 1, length, file);
        }
        cell += length;
        fputc(*cell, file);
        column = *cell == ',' ? column + 1 : 0;
    }
    fclose(file);
    return path;
}

static double f1_against(const job *j, const chd_result *truth) {
    double hits = 0;
    size_t edges = chd_result_length(truth, "edges");
    for (size_t e = 0; e < edges; e++) {
        hits += !isnan(job_edge(j, chd_result_item_string(truth, "edges", e, "from"),
                                chd_result_item_string(truth, "edges", e, "to"), "strength"));
    }
    return 2 * hits / (double)(edges + chd_result_length(j->result, "edges"));
}

static void assert_recovery(job *j, const char *variables, const char *levels, bool mixes) {
    chd_context *context = chd_context_new();
    chd_result *truth = NULL;
    char *rows = NULL;
    require(!chd_set(context, "variables", variables) && !chd_set(context, "levels", levels));
    require(!chd_simulate(context, &truth) && !chd_result_text(context, truth, "data", &rows));
    job_read(j, spoil(rows, 0, mixes), "");
    assert_int_equal(job_learn(j, "steps=50000"), CHD_OK);
    double full = f1_against(j, truth);
    job_read(j, spoil(rows, 0.2, mixes), "missing=em");
    assert_int_equal(job_learn(j, "steps=50000"), CHD_OK);
    assert_near(job_number(j, "n"), 1000, 0);
    assert_true(full > 0.6);
    assert_true(f1_against(j, truth) >= full - 0.1);
    free(rows);
    chd_result_free(truth);
    chd_context_free(context);
}

static void a_fifth_of_the_cells_cost_little_of_the_graph(void **state) {
    assert_recovery(*state, "30", NULL, false);
    assert_recovery(*state, "30", "2", false);
    assert_recovery(*state, "10", NULL, true);
}

static void the_votes_use_all_their_rows_on_any_threads(void **state) {
    job *j = *state;
    job_read(j, "examples/house_votes84.csv", "missing=em");
    assert_int_equal(job_learn(j, "steps=5000;threads=1;bootstrap=2;require=[V1 V2]"), CHD_OK);
    assert_near(job_number(j, "n"), 435, 0);
    assert_near(job_number(j, "rows_dropped"), 0, 0);
    assert_near(job_edge(j, "V1", "V2", "frequency"), 1, 0);
    assert_true(isnan(chd_result_item_number(j->result, "graphs", 0, "share")));
    double score = job_number(j, "score");
    assert_int_equal(job_learn(j, "steps=5000;threads=3;require=[V1 V2]"), CHD_OK);
    assert_near(job_number(j, "score"), score, 0);
    assert_int_equal(job_learn(j, "steps=5000;top=3"), CHD_OK);
    assert_true(chd_result_item_number(j->result, "graphs", 2, "share") > 0);
}

static void missing_values_outlast_the_transforms(void **state) {
    job *j = *state;
    const char *path = scratch_file("gaps.csv", "a,b\n1.5,2.5\n,3.5\n2.5,0.5\n4.5,\n3.5,7.5\n");
    job_read(j, path, "missing=em;bins=2");
    assert_int_equal(j->data->columns[0].levels, 2);
    assert_true(isnan(chd_cell_of(&j->data->columns[0], 1)));
    job_read(j, path, "missing=em;normal-scores=true");
    assert_true(isnan(chd_cell_of(&j->data->columns[1], 3)));
    assert_refused(j, job_run(j, chd_cluster, "missing=em"), CHD_ERROR_OPTION, "--missing em");
}

static void a_copy_of_a_column_keeps_its_edge(void **state) {
    job *j = *state;
    job_read(
        j,
        scratch_file("copy.csv", "a,b\n1.5,3\n2.5,5\n0.5,1\n4.5,9\n3.5,7\n,6\n2.2,4.4\n1.1,2.2\n"),
        "type=gaussian");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_true(job_edge(j, "a", "b", "strength") > 0.8);
    assert_contains(j->notes, "--exclude");
}

static bool stop_after(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    return --*(int *)user != 0;
}

static void an_interruption_keeps_the_graph_so_far(void **state) {
    job *j = *state;
    job_read(j, "examples/house_votes84.csv", "missing=em");
    for (int calls = 1; calls < 7; calls++) {
        int left = calls;
        chd_on_progress(j->context, stop_after, &left);
        assert_int_equal(job_learn(j, "steps=5000"), CHD_OK);
        assert_string_equal(chd_result_string(j->result, "ending"), "interrupted");
        assert_true(isfinite(job_number(j, "log_likelihood")));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(a_monotone_gaussian_pattern_has_the_closed_form),
        job_test(so_has_a_monotone_table),
        job_test(a_fifth_of_the_cells_cost_little_of_the_graph),
        job_test(the_votes_use_all_their_rows_on_any_threads),
        job_test(missing_values_outlast_the_transforms),
        job_test(a_copy_of_a_column_keeps_its_edge),
        job_test(an_interruption_keeps_the_graph_so_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
