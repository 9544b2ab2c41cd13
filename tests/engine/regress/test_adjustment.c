/* Graphs of what covariates and lags leave, against residuals computed by other means. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_psi.h>
#include <gsl/gsl_statistics_double.h>
#include <jansson.h>
#include <stdio.h>

#include "engine/result.h"
#include "search/learn/bootstrap.h"
#include "search/learn/fit.h"
#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/residuals.h"
#include "tests/support/scratch.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

enum {
    ROWS = 120,
    TIMES = 500,
    SERIES = 5
};

/* Options that shape the data must be there when they are made. */
static void load_with(job *j, const double *columns, size_t rows, int count,
                      const bool *is_discrete, const char *name, const char *value) {
    require(!chd_set(j->context, name, value));
    job_load(j, columns, rows, count, is_discrete);
    require(!chd_set(j->context, name, NULL));
}

static double residual_correlation(const double *const *columns, int count, const double *a,
                                   const double *b, size_t rows) {
    double left[2][TIMES];
    least_squares_residuals(columns, count, a, rows, left[0]);
    least_squares_residuals(columns, count, b, rows, left[1]);
    return gsl_stats_correlation(left[0], 1, left[1], 1, rows);
}

/* x0 and x1 depend on the number x2 and on the factor x3 alone. x4 is a factor that merges two of
 * x3's levels, and x5 and x6 are x3's indicators. */
static void make_confounded(double x[7][ROWS]) {
    chd_random random = chd_random_stream(1, 0);
    for (int row = 0; row < ROWS; row++) {
        x[2][row] = 40 + 10 * random_normal(&random);
        x[3][row] = row % 3;
        x[4][row] = x[5][row] = row % 3 == 1;
        x[6][row] = row % 3 == 2;
        x[0][row] = x[2][row] / 10 + 3 * x[5][row] + random_normal(&random);
        x[1][row] = x[2][row] / 5 + 3 * x[5][row] + random_normal(&random);
    }
}

static const bool factors[] = {false, false, false, true, true};

static void a_named_covariate_removes_the_edge_it_made(void **state) {
    job *j = *state;
    double x[7][ROWS];
    make_confounded(x);
    job_load(j, (double *)x, ROWS, 2, NULL);
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_string_equal(job_model(j), "[x0 x1]");
    assert_refused(j, job_learn(j, "covariates=x1"), CHD_ERROR_OPTION, "after the data were made");
    load_with(j, (double *)x, ROWS, 3, NULL, "covariates", "x2");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_string_equal(job_model(j), "[x0 x1]");

    load_with(j, (double *)x, ROWS, 4, factors, "covariates", "x2,x3");
    assert_int_equal(job_learn(j, "bootstrap=20"), CHD_OK);
    assert_string_equal(job_model(j), "[x0][x1]");
    assert_string_equal(chd_result_item_string(j->result, "covariates", 1, NULL), "x3");
    assert_int_equal(job_learn(j, "bootstrap=20;require=[x0 x1]"), CHD_OK);
    const chd_fit *fit = j->result->body;
    chd_stability resampled = chd_stability_of(fit->bootstrap, 0, 1);
    assert_true(resampled.low < resampled.high && resampled.high < 0.4);
    assert_int_equal(job_run(j, chd_sample, ""), CHD_OK);
    assert_true(job_edge(j, "x0", "x1", "probability") < 0.5);
}

static void a_redundant_column_takes_no_degree_of_freedom(void **state) {
    job *j = *state;
    double x[7][ROWS], n = ROWS, degrees_of_freedom = ROWS - 4;
    make_confounded(x);
    double rho = residual_correlation((const double *[]){x[2], x[5], x[6]}, 3, x[0], x[1], ROWS);
    double digammas = gsl_sf_psi(degrees_of_freedom / 2) - gsl_sf_psi((degrees_of_freedom - 1) / 2);
    for (int count = 4; count <= 5; count++) {
        load_with(j, (double *)x, ROWS, count, factors, "covariates",
                  count == 4 ? "x2,x3" : "x2,x3,x4");
        assert_int_equal(job_score(j, "graph=[x0 x1]"), CHD_OK);
        assert_int_equal(strstr(j->notes, "determine 'x4'") != NULL, count == 5);
        assert_near(job_edge(j, "x0", "x1", "strength"), rho, 1e-12);
        assert_near(job_number(j, "gain"), -n / 2 * (log(1 - rho * rho) + digammas) - log(log(n)),
                    1e-9);
        assert_int_equal(job_score(j, "graph=[x0][x1]"), CHD_OK);
        assert_near(job_number(j, "deviance"), -n * log(1 - rho * rho), 1e-9);
        assert_near(job_number(j, "deviance_df"), 1, 0);
        assert_near(job_number(j, "deviance_p"),
                    gsl_cdf_chisq_Q(-(degrees_of_freedom + 1) * log(1 - rho * rho), 1), 1e-9);
    }
}

/* x0 and x1 score the same among thousands of other variables as they do alone. */
static void wide_data_leave_the_same_residuals(void **state) {
    job *j = *state;
    enum {
        WIDE = 4200
    };
    static double x[WIDE][ROWS];
    static bool is_discrete[WIDE];
    make_confounded(x);
    memcpy(is_discrete, factors, sizeof factors);
    chd_random random = chd_random_stream(2, 0);
    for (int v = 5; v < WIDE; v++) {
        for (int row = 0; row < ROWS; row++) {
            x[v][row] = random_normal(&random);
        }
    }
    double gains[2], strengths[2];
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        load_with(j, (double *)x, ROWS, is_wide ? WIDE : 5, is_discrete, "covariates", "x2,x3,x4");
        assert_int_equal(job_score(j, "graph=[x0 x1];score=bec"), CHD_OK);
        const chd_fit *fit = j->result->body;
        assert_int_equal(chd_statistics_are_wide(fit->statistics), is_wide);
        gains[is_wide] = fit->edges[0].support;
        strengths[is_wide] = fit->edges[0].precision;
    }
    assert_near(gains[1], gains[0], 1e-10);
    assert_near(strengths[1], strengths[0], 1e-12);
    for (int row = 0; row < ROWS; row++) {
        x[9][row] = 2 * x[2][row] + (row % 3 == 2);
    }
    load_with(j, (double *)x, ROWS, WIDE, is_discrete, "covariates", "x2,x3,x4");
    assert_refused(j, job_learn(j, ""), CHD_ERROR_DATA, "nothing remains of 'x9'");
}

static void shifts_give_the_fitted_values(void **state) {
    job *j = *state;
    double x[7][ROWS], left[ROWS], shifts[2];
    make_confounded(x);
    load_with(j, (double *)x, ROWS, 5, factors, "covariates", "x2,x3,x4");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    const chd_fit *fit = j->result->body;
    least_squares_residuals((const double *[]){x[2], x[5], x[6]}, 3, x[1], ROWS, left);
    for (int row = 0; row < ROWS; row++) {
        chd_adjustment_shifts(&fit->adjustment, j->data->regressors, 3,
                              (double[]){x[2][row], x[3][row], x[4][row]}, shifts);
        assert_near(gsl_stats_mean(x[1], 1, ROWS) + shifts[1], x[1][row] - left[row], 1e-10);
    }
}

static void counts_and_a_matrix_give_the_score_of_their_rows(void **state) {
    job *j = *state;
    static const char *const sources[][2] = {
        {"z,a,b\n1,2,4\n2,1,3\n2,1,3\n3,6,4\n5,5,9\n5,5,9\n5,5,9\n4,1,2\n9,1,2\n",
         "covariates=z;type=gaussian"},
        {"z,a,b,k\n1,2,4,1\n2,1,3,2\n3,6,4,1\n7,7,7,0\n5,5,9,3\n4,1,2,1\n9,1,2,1\n",
         "covariates=z;type=gaussian;counts=k"},
        {"z,a,b\n5.75,0.5,1.125\n0.5,4.75,5.25\n1.125,5.25,9.5\n", "covariates=z;matrix=9"},
    };
    double scores[3];
    for (int i = 0; i < 3; i++) {
        job_read(j, scratch_file("source.csv", sources[i][0]), sources[i][1]);
        assert_int_equal(job_score(j, "graph=[a b]"), CHD_OK);
        scores[i] = job_number(j, "score");
        assert_near(scores[i], scores[0], 1e-9);
    }
}

static void rounding_error_wins_no_edge_among_residuals(void **state) {
    job *j = *state;
    double x[4][ROWS];
    chd_random random = chd_random_stream(3, 0);
    for (int row = 0; row < ROWS; row++) {
        x[3][row] = random_normal(&random);
        x[0][row] = 20 * x[3][row] + random_normal(&random);
        x[1][row] = 10 * x[3][row] + random_normal(&random);
        x[2][row] = round(100 * (x[0][row] + x[1][row])) / 100;
    }
    require(chd_set(j->context, "covariates", "x3") == CHD_OK);
    job_load_as_given(j, (double *)x, ROWS, 4, NULL);
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_int_equal(chd_result_length(j->result, "edges"), 2);
}

static void the_regression_counts_against_the_limit_on_sets(void **state) {
    job *j = *state;
    double x[9][12];
    chd_random random = chd_random_stream(2, 0);
    for (int i = 0; i < 9 * 12; i++) {
        x[i / 12][i % 12] = random_normal(&random);
    }
    load_with(j, (double *)x, 12, 9, NULL, "covariates", "x0,x1");
    assert_int_equal(job_learn(j, "score=aic;edge-prior=0.99"), CHD_OK);
    assert_near(job_number(j, "clique_limit"), 3, 0); /* 3 + 3 = 12/2 */
    load_with(j, (double *)x, 12, 9, NULL, "covariates", "x0,x1,x2,x3");
    assert_refused(j, job_learn(j, ""), CHD_ERROR_LIMIT, "takes 5 of 12");
    assert_int_equal(job_learn(j, "max-clique=2"), CHD_OK);
}

/* Each series follows itself at lag 1 and its neighbour at lag 2. Only the innovations of x0 and x1
 * are dependent. */
static void make_series(double x[SERIES][TIMES], uint64_t seed) {
    chd_random random = chd_random_stream(seed, 0);
    for (int t = 0; t < TIMES; t++) {
        double shared = random_normal(&random);
        for (int v = 0; v < SERIES; v++) {
            x[v][t] = random_normal(&random) + (v < 2 ? shared : 0) +
                      (t < 2 ? 0 : 0.4 * x[v][t - 1] + 0.3 * x[(v + 1) % SERIES][t - 2]);
        }
    }
}

static void an_autoregression_gets_its_order_and_its_graph(void **state) {
    job *j = *state;
    double x[SERIES][TIMES];
    int orders = 0, graphs = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        make_series(x, seed);
        load_with(j, (double *)x, TIMES, SERIES, NULL, "lags", "auto");
        assert_int_equal(job_learn(j, "threads=1"), CHD_OK);
        orders += job_number(j, "lags") == 2 && job_number(j, "n") == TIMES - 2;
        graphs += strcmp(job_model(j), "[x0 x1][x2][x3][x4]") == 0;
    }
    print_message("order 2 in %d of 100 runs, and the graph in %d\n", orders, graphs);
    assert_in_range(orders, 90, 100);
    assert_in_range(graphs, 60, 100);
}

/* Row `blank` is missing, and x2 is a covariate. Makes the rows that have `order` lags, in the
 * columns x0, x1, x2, and x0 and x1 at each lag. Returns their number. */
static size_t embed(double x[SERIES][TIMES], int missing, int order, double (*columns)[TIMES]) {
    size_t rows = 0;
    for (int t = order; t < TIMES; t++) {
        for (int c = 0; c < 3 + 2 * order; c++) {
            columns[c][rows] = c < 3 ? x[c][t] : x[(c - 3) % 2][t - 1 - (c - 3) / 2];
        }
        rows += t < missing || t > missing + order;
    }
    return rows;
}

static void no_lag_reaches_across_a_missing_value(void **state) {
    enum {
        BLANK = 200,
        LONGEST = CHD_LONGEST_AUTO_ORDER
    };
    job *j = *state;
    static double x[SERIES][TIMES], lagged[3 + 2 * LONGEST][TIMES];
    const double *columns[3 + 2 * LONGEST];
    for (int c = 0; c < 3 + 2 * LONGEST; c++) {
        columns[c] = lagged[c];
    }
    make_series(x, 1);
    x[1][BLANK] = NAN;
    require(!chd_set(j->context, "missing", "drop"));
    require(!chd_set(j->context, "covariates", "x2"));
    load_with(j, (double *)x, TIMES, 3, NULL, "lags", "auto");
    assert_int_equal(job_score(j, "graph=[x0 x1]"), CHD_OK);
    assert_contains(j->notes, "break the series in 1 place");
    size_t rows = embed(x, BLANK, LONGEST, lagged);
    assert_near(job_number(j, "orders_n"), (double)rows, 0);
    for (int order = 0; order <= LONGEST; order++) {
        assert_near(chd_result_item_number(j->result, "orders", order, "score"),
                    regression_score(columns + 2, 1 + 2 * order, columns, 2, rows), 1e-8);
    }
    assert_near(job_number(j, "lags"), 2, 0);
    rows = embed(x, BLANK, 2, lagged);
    assert_near(job_number(j, "n"), (double)rows, 0);
    assert_near(job_edge(j, "x0", "x1", "strength"),
                residual_correlation(columns + 2, 5, columns[0], columns[1], rows), 1e-12);
}

static void an_empty_row_is_a_break_in_time(void **state) {
    job *j = *state;
    static const char *const missing_cells[] = {"NA,1,1\n", ",,\n", "\n", "8,8,0\n"};
    for (size_t i = 0; i < sizeof missing_cells / sizeof *missing_cells; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "a,b,w\n3,1,1\n1,5,1\n4,2,1\n1,7,1\n5,3,1\n%s9,2,1\n2,8,1\n6,1,1\n5,8,1\n",
                 missing_cells[i]);
        job_read(j, scratch_file("series.csv", text), "lags=1;weights=w;missing=drop");
        assert_int_equal(job_score(j, "graph=[a b]"), CHD_OK);
        assert_near(job_number(j, "n"), 7, 0);
        assert_near(job_number(j, "breaks"), 1, 0);
    }
}

static double figure_in(command_run run, const char *key) {
    assert_int_equal(run.status, 0);
    json_t *json = json_loads(run.out, 0, NULL);
    require(json_is_number(json_object_get(json, key)));
    double figure = json_number_value(json_object_get(json, key));
    json_decref(json);
    return figure;
}

static void a_saved_model_gives_its_own_rows_the_fitted_likelihood(void **state) {
    (void)state;
    static const char *const options[][2] = {{"--covariates=algebra", "--lags=0"},
                                             {"--covariates=algebra,vectors", "--lags=2"}};
    const char *model = scratch_path("model.json"), *marks = "examples/marks.csv";
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        command_run fit =
            run_chordata("learn", marks, options[i][0], options[i][1], "--model", model, "--json");
        command_run use = run_chordata("predict", model, marks, "--predictive=map", "--json");
        assert_near(figure_in(use, "mean_log_likelihood"),
                    figure_in(fit, "log_likelihood") / figure_in(fit, "n"), 1e-10);
    }
}

static void a_saved_model_reads_a_series_as_learn_does(void **state) {
    (void)state;
    const char *model = scratch_path("model.json");
    const char *path =
        scratch_file("panel.csv", "on,a\n1/30/24,3.5\n1/31/24,1\n2/1/24,4\n2/2/24,1\n2/3/24,5\n,\n"
                                  "1/30/24,9\n1/31/24,2\n2/1/24,6\n2/2/24,5\n2/3/24,3\n");
    command_run fit = run_chordata("learn", path, "--lags=1", "--model", model, "--json");
    command_run use = run_chordata("predict", model, path, "--predictive=map", "--json");
    assert_near(figure_in(use, "n"), 8, 0);
    assert_near(figure_in(use, "mean_log_likelihood"), figure_in(fit, "log_likelihood") / 8, 1e-10);
    assert_null(strstr(use.err, "the date is"));

    /* The pairs' least-squares line gives 3.375 at their mean of 3.9375. */
    path = scratch_file("next.csv", "on,a\n2/14/24,3.9375\n2/13/24,NA\n");
    use = run_chordata("predict", model, path, "--filled", "-");
    assert_contains(use.err, "row 2: the date is earlier");
    require(strstr(use.out, "2/13/24,"));
    assert_near(strtod(strstr(use.out, "2/13/24,") + 8, NULL), 3.375, 1e-12);
}

static void what_cannot_work_is_refused(void **state) {
    (void)state;
    const char *path =
        scratch_file("mixed.csv", "day,g,a,b,twice,k\n"
                                  "2020-01-01,p,1.5,2.1,3,1\n2020-01-02,q,0.5,3.3,1,2\n"
                                  "2020-01-03,p,2.5,1.2,5,2\n2020-01-04,q,4.5,0.4,9,1\n"
                                  "2020-01-05,p,3.5,2.9,7,3\n2020-01-06,q,1.0,1.7,2,1\n"
                                  "2020-01-07,q,2.0,0.7,4,2\n2020-01-08,p,0.0,2.2,0,1\n");
    static const char *const cases[][4] = {
        {"--covariates=a", "--exclude=k", "--score=bic", "'g' is discrete"},
        {"--covariates=a", "--exclude=g", "--score=bic", "nothing remains of 'twice'"},
        {"--covariates=a", "--exclude=a", "--score=bic", "is in --exclude"},
        {"--covariates=k", "--weights=k", "--score=bic", "holds the counts or weights"},
        {"--covariates=day", "--exclude=g", "--score=bic", "holds dates"},
        {"--covariates=twise", "--exclude=g", "--score=bic", "did you mean 'twice'"},
        {"--covariates=a,b", "--columns=a", "--score=bic", "none is left"},
        {"--covariates=a", "--columns=g", "--score=bic", "as variables of the graph"},
        {"--covariates=a", "--exclude=g", "--bins=2", "does not work with --bins"},
        {"--lags=1", "--exclude=g", "--bins=2", "does not work with --bins"},
        {"--lags=1", "--exclude=k", "--score=bic", "'g' is discrete"},
        {"--lags=1", "--counts=k", "--score=bic", "no order in time"},
        {"--lags=1", "--matrix=9", "--score=bic", "--lags does not apply"},
        {"--lags=1.5", "--exclude=g", "--score=bic", "a whole number"},
        {"--lags=3", "--columns=a,b", "--score=bic", "give fewer --lags"},
        {"--lags=auto", "--columns=a,b", "--score=bic", "too few consecutive rows"},
        {"--lags=auto", "--columns=a", "--score=bayes", "give it as --lags K"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        command_run run = run_chordata("learn", path, cases[i][0], cases[i][1], cases[i][2]);
        assert_in_range(run.status, 1, 2);
        assert_contains(run.err, cases[i][3]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(a_named_covariate_removes_the_edge_it_made),
        job_test(a_redundant_column_takes_no_degree_of_freedom),
        job_test(wide_data_leave_the_same_residuals),
        job_test(shifts_give_the_fitted_values),
        job_test(counts_and_a_matrix_give_the_score_of_their_rows),
        job_test(rounding_error_wins_no_edge_among_residuals),
        job_test(the_regression_counts_against_the_limit_on_sets),
        job_test(an_autoregression_gets_its_order_and_its_graph),
        job_test(no_lag_reaches_across_a_missing_value),
        job_test(an_empty_row_is_a_break_in_time),
        cmocka_unit_test(a_saved_model_gives_its_own_rows_the_fitted_likelihood),
        cmocka_unit_test(a_saved_model_reads_a_series_as_learn_does),
        cmocka_unit_test(what_cannot_work_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
