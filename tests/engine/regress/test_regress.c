/* The choice of predictors, against R's lm, brute force, and each search against the other. */
#include <stdio.h>

#include "search/subsets/predictors.h"
#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/residuals.h"
#include "tests/support/scratch.h"
#include "tests/support/small_problem.h"
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

static chd_status regress(job *j, const char *options) {
    return job_run(j, chd_regress, options);
}

static void fill_normal(double *values, size_t count, uint64_t seed) {
    chd_random random = chd_random_stream(seed, 0);
    for (size_t i = 0; i < count; i++) {
        values[i] = random_normal(&random);
    }
}

static void assert_predictors(const job *j, const char *expected) {
    char names[256] = "";
    for (size_t i = 0, used = 0; i < chd_result_length(j->result, "predictors"); i++) {
        used += snprintf(names + used, sizeof names - used, "%s%s", i ? "," : "",
                         chd_result_item_string(j->result, "predictors", i, NULL));
    }
    assert_string_equal(names, expected);
}

/* Pairs of an estimate and its standard error, or NaN to pass over it. */
static void assert_coefficients(const job *j, const double (*expected)[2], size_t count) {
    static const char *const keys[] = {"estimate", "standard_error"};
    assert_int_equal(chd_result_length(j->result, "coefficients"), count);
    for (size_t i = 0; i < 2 * count; i++) {
        double value = expected[i / 2][i % 2];
        if (!isnan(value)) {
            assert_near(chd_result_item_number(j->result, "coefficients", i / 2, keys[i % 2]),
                        value, 1e-9 * fabs(value));
        }
    }
}

static void cement_gives_x1_and_x2_with_the_coefficients_of_lm(void **state) {
    job *j = *state;
    job_read(j, "examples/cement.csv", "");
    assert_int_equal(regress(j, "response=y"), CHD_OK);
    assert_predictors(j, "x1,x2");
    static const double lm[][2] = {{52.57734888208950, 2.286174334503356},
                                   {1.46830574221555, 0.121300923606267},
                                   {0.66225049127464, 0.045854721468523}};
    assert_coefficients(j, lm, 3);
    assert_near(job_number(j, "residual_df"), 10, 0);

    /* −BIC/2, which counts the same four parameters. */
    assert_int_equal(regress(j, "response=y;score=bic"), CHD_OK);
    assert_near(job_number(j, "score"), -33.28609509602, 1e-8);
    assert_int_equal(regress(j, "response=y;score=ebic"), CHD_OK);
    assert_near(job_number(j, "score"), -33.28609509602 - 2 * log(4), 1e-8);

    assert_int_equal(regress(j, "response=y;max-predictors=1"), CHD_OK);
    assert_predictors(j, "x4");
    assert_near(job_number(j, "predictor_limit_binds"), 1, 0);
}

static const char plots[] =
    "year,soil,w,y\n2001,clay,1,1.4\n2002,loam,2,3.4\n2003,sand,4,2.2\n2004,clay,3,0.5\n"
    "2005,loam,4,4.4\n2006,sand,2,1.1\n2007,clay,4,2.4\n2008,loam,3,6.6\n"
    "2009,sand,3,2.4\n2010,clay,4,2\n2011,loam,4,6.7\n2012,sand,2,4.8\n"
    "2013,clay,3,4.1\n2014,loam,4,7.6\n";

static void factors_weights_and_counts_give_the_coefficients_of_lm(void **state) {
    job *j = *state;
    const char *path = scratch_file("plots.csv", plots);
    static const double plain[][2] = {{-590.654, 113.5541962518},
                                      {0.2953333333334, 0.05657875533763},
                                      {3.364666666667, 0.5397269268394},
                                      {0.3973333333334, 0.5700151654902}};
    static const double weighted[][2] = {{-600.3083174467, NAN},
                                         {0.3000473028453, NAN},
                                         {3.56624111956, NAN},
                                         {0.6952074185141, NAN}};
    static const double expanded[][2] = {{-600.3083174467, 56.37133017555},
                                         {0.3000473028453, 0.02807323254539},
                                         {3.56624111956, 0.2442334131499},
                                         {0.695207418514, 0.2747890475997}};
    job_read(j, path, "covariates=year;columns=soil,y");
    assert_int_equal(regress(j, "response=y"), CHD_OK);
    assert_predictors(j, "soil");
    assert_coefficients(j, plain, 4);
    assert_string_equal(chd_result_item_string(j->result, "coefficients", 3, "level"), "sand");
    job_read(j, path, "covariates=year,soil;weights=w");
    assert_int_equal(regress(j, "response=y"), CHD_OK);
    assert_coefficients(j, weighted, 4);
    job_read(j, path, "covariates=year;counts=w;type=year,y=gaussian");
    assert_int_equal(regress(j, "response=y"), CHD_OK);
    assert_coefficients(j, expanded, 4);
}

/* x0 to x4 are numbers, x5 is a factor of three levels, and x6 and x7 are the responses. */
static void scores_and_probabilities_equal_brute_force(void **state) {
    enum {
        ROWS = 40,
        CANDIDATES = 6
    };
    job *j = *state;
    double x[10][ROWS];
    fill_normal((double *)x, 10 * ROWS, 1);
    for (int row = 0; row < ROWS; row++) {
        x[5][row] = row % 3;
        x[8][row] = row % 3 == 1;
        x[9][row] = row % 3 == 2;
        x[1][row] = 1000 + 50 * (x[0][row] + x[1][row] / 2);
        x[6][row] += x[0][row] + x[8][row];
        x[7][row] += x[6][row] / 2 + x[2][row] / 2;
    }
    job_load(j, (double *)x, ROWS, 8, (bool[8]){[5] = true});
    assert_int_equal(regress(j, "response=x6,x7;top=64"), CHD_OK);
    double total = 0, best = -INFINITY, included[CANDIDATES] = {0};
    for (unsigned subset = 0; subset < 1U << CANDIDATES; subset++) {
        const double *columns[CANDIDATES + 1];
        int count = 0;
        for (int c = 0; c <= CANDIDATES; c++) {
            columns[count] = x[c < 5 ? c : c + 3];
            count += subset >> (c < 5 ? c : 5) & 1;
        }
        double score = regression_score(columns, count, (const double *[]){x[6], x[7]}, 2, ROWS) -
                       __builtin_popcount(subset) * log((CANDIDATES - 2) / 2.0);
        best = fmax(best, score);
        total += exp(score);
        for (int c = 0; c < CANDIDATES; c++) {
            included[c] += subset >> c & 1 ? exp(score) : 0;
        }
    }
    assert_near(job_number(j, "score"), best, 1e-9);
    assert_int_equal(chd_result_length(j->result, "subsets"), 64);
    assert_near(chd_result_item_number(j->result, "subsets", 0, "share"), exp(best) / total, 1e-9);
    for (size_t c = 0; c < CANDIDATES; c++) {
        assert_near(chd_result_item_number(j->result, "candidates", c, "share"),
                    included[c] / total, 1e-9);
    }
}

/* The candidates hold a proxy, a copy, an exact sum, nested factors, and x4 and x5, which matter
 * only by their difference. */
static void chains_agree_with_enumeration(void **state) {
    enum {
        ROWS = 90,
        COUNT = 13
    };
    job *j = *state;
    double x[COUNT][ROWS];
    fill_normal((double *)x, COUNT * ROWS, 2);
    for (int row = 0; row < ROWS; row++) {
        x[1][row] = x[0][row] + x[1][row] / 8;
        x[2][row] = -3 * x[0][row];
        x[3][row] = x[0][row] + x[8][row];
        x[12][row] += x[0][row] + x[5][row] + 0.7 * (row % 2);
        x[5][row] = x[4][row] + x[5][row] / 20;
        x[6][row] = row % 2;
        x[7][row] = row % 4;
    }
    job_load_as_given(j, (double *)x, ROWS, COUNT, (bool[COUNT]){[6] = true, [7] = true});
    assert_int_equal(regress(j, "response=x12;top=10000"), CHD_OK);
    /* Of x0, x2, x3 and x8, 10 subsets are independent; of the two factors, 3. */
    assert_int_equal(chd_result_length(j->result, "subsets"), 10 * 3 * 64);
    chd_regression_settings settings = {(bool[COUNT]){[COUNT - 1] = true}, default_settings("ebec"),
                                        .top = 5};
    chd_regression *exact = &(chd_regression){0};
    require(!chd_select_predictors(&(chd_reporter){0}, j->data, &settings, exact));
    double inclusions[2][COUNT - 1];
    for (int run = 0; run < 2; run++) {
        chd_subset_selection found = {.inclusion = inclusions[run]};
        require(!chd_ranking_init(&found.ranking, 5, COUNT - 1));
        chd_run_settings plan = {.seed = 1, .steps = 300000, .threads = 1 + run};
        require(!chd_select_by_chains(&exact->choice, &plan, &found));
        for (size_t place = 0; place < 5; place++) {
            assert_near(found.ranking.scores[place], exact->selection.ranking.scores[place], 1e-8);
        }
        chd_ranking_clear(&found.ranking);
    }
    assert_memory_equal(inclusions[0], inclusions[1], sizeof inclusions[0]);
    for (int c = 0; c < COUNT - 1; c++) {
        assert_near(inclusions[0][c], exact->selection.inclusion[c], 0.025);
    }
    chd_regression_clear(exact);
}

static void of_equivalent_subsets_the_earliest_wins(void **state) {
    job *j = *state;
    double x[4][60];
    for (uint64_t seed = 0; seed < 10; seed++) {
        fill_normal((double *)x, 4 * 60, seed);
        for (int row = 0; row < 60; row++) {
            x[2][row] = x[0][row] + x[1][row];
            x[3][row] += 2 * x[0][row] - x[1][row];
        }
        job_load(j, (double *)x, 60, 4, NULL);
        assert_int_equal(regress(j, "response=x3"), CHD_OK);
        assert_predictors(j, "x0,x1");
    }
}

static void noise_candidates_are_not_chosen(void **state) {
    enum {
        ROWS = 200,
        COUNT = 501
    };
    job *j = *state;
    static double x[COUNT][ROWS];
    size_t chosen = 0;
    for (uint64_t seed = 0; seed < 5; seed++) {
        fill_normal((double *)x, COUNT * ROWS, seed);
        job_load(j, (double *)x, ROWS, COUNT, NULL);
        assert_int_equal(regress(j, "response=x500;steps=100000"), CHD_OK);
        chosen += chd_result_length(j->result, "predictors");
    }
    assert_in_range(chosen, 0, 2);
    assert_near(job_number(j, "shares_exact"), 0, 0);
    for (int row = 0; row < ROWS; row++) {
        x[500][row] += x[7][row] - x[64][row] + x[499][row];
    }
    job_load(j, (double *)x, ROWS, COUNT, NULL);
    assert_int_equal(regress(j, "response=x500;steps=100000"), CHD_OK);
    assert_predictors(j, "x7,x64,x499");
    assert_int_equal(regress(j, "response=x500;steps=10"), CHD_OK);
    assert_true(isnan(job_number(j, "disagreement")));
}

static void subsets_leave_half_of_the_sample(void **state) {
    job *j = *state;
    double x[16][12];
    fill_normal((double *)x, 16 * 12, 3);
    job_load(j, (double *)x, 12, 16, NULL);
    assert_int_equal(regress(j, "response=x0;score=aic"), CHD_OK);
    assert_int_equal(chd_result_length(j->result, "predictors"), 4); /* 1 + 1 + 4 = 12/2 */
    assert_contains(j->notes, "The limit on subsets binds");
    assert_contains(j->notes, "--score aic overfits");
    assert_int_equal(regress(j, "response=x0;score=aic;max-predictors=15"), CHD_OK);
    assert_in_range(chd_result_length(j->result, "predictors"), 5, 10);
}

static void an_exact_fit_is_set_aside_and_a_rounded_one_is_found(void **state) {
    job *j = *state;
    double x[3][50];
    fill_normal((double *)x, 3 * 50, 4);
    for (int rounded = 0; rounded < 2; rounded++) {
        for (int row = 0; row < 50; row++) {
            double sum = x[0][row] + x[1][row];
            x[2][row] = rounded ? round(1000 * sum) / 1000 : sum;
        }
        job_load_as_given(j, (double *)x, 50, 3, NULL);
        assert_int_equal(regress(j, "response=x2"), CHD_OK);
        assert_int_equal(chd_result_length(j->result, "predictors"), 1 + rounded);
        assert_int_equal(strstr(j->notes, "would fit a response exactly") == NULL, rounded);
        char *summary = NULL;
        require(!chd_result_text(j->context, j->result, "summary", &summary));
        assert_int_equal(strstr(summary, "the best of the rest") == NULL, rounded);
        free(summary);
        assert_refused(j, regress(j, "response=x0,x1,x2"), CHD_ERROR_DATA, "other responses");
    }
}

static bool stop(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

static void an_interrupted_search_claims_no_probabilities(void **state) {
    job *j = *state;
    double x[25][60];
    fill_normal((double *)x, 25 * 60, 5);
    for (int count = 15; count <= 25; count += 10) {
        chd_on_progress(j->context, NULL, NULL);
        job_load(j, (double *)x, 60, count, NULL);
        chd_on_progress(j->context, stop, NULL);
        assert_int_equal(regress(j, "response=x0"), CHD_OK);
        assert_string_equal(chd_result_string(j->result, "ending"), "interrupted");
        assert_near(job_number(j, "proven"), 0, 0);
        assert_true(isnan(chd_result_item_number(j->result, "candidates", 0, "share")));
    }
}

static void what_cannot_work_is_refused(void **state) {
    job *j = *state;
    job_read(j, scratch_file("plots.csv", plots), "covariates=year;exclude=w");
    assert_refused(j, regress(j, ""), CHD_ERROR_OPTION, "needs a response");
    assert_refused(j, regress(j, "response=soill"), CHD_ERROR_DATA, "did you mean 'soil'");
    assert_refused(j, regress(j, "response=soil"), CHD_ERROR_OPTION, "is discrete");
    assert_refused(j, regress(j, "response=year"), CHD_ERROR_OPTION, "in both");
    assert_refused(j, regress(j, "response=w"), CHD_ERROR_DATA, "left out (excluded)");
    assert_refused(j, regress(j, "response=y;score=bayes"), CHD_ERROR_OPTION, "is flat");
    assert_refused(j, regress(j, "response=y;score=bic;cost=1"), CHD_ERROR_OPTION, "--cost");
    assert_refused(j, regress(j, "response=y;edge-prior=0.1"), CHD_ERROR_OPTION, "--edge-prior");
    assert_refused(j, regress(j, "response=y;lags=1"), CHD_ERROR_OPTION, "--lags");
    assert_refused(j, regress(j, "response=y;steps=10"), CHD_ERROR_OPTION, "every subset");
}

static void the_command_writes_a_summary_and_coefficients(void **state) {
    (void)state;
    const char *path = scratch_path("coefficients.csv");
    command_run run = run_chordata("regress", "examples/cement.csv", "--response", "y", "--score",
                                   "ebec", "--columns", "x1,x2,x3,x4", "--coefficients", path);
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "0.00  x1, x2\n");
    assert_contains(run.out, "R-squared 0.9787, residual SD 2.406 on 10 d.f.");
    assert_contains(file_text(path), "standard_error\ny,(intercept),,52.577348882");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(cement_gives_x1_and_x2_with_the_coefficients_of_lm),
        job_test(factors_weights_and_counts_give_the_coefficients_of_lm),
        job_test(scores_and_probabilities_equal_brute_force),
        job_test(chains_agree_with_enumeration),
        job_test(of_equivalent_subsets_the_earliest_wins),
        job_test(noise_candidates_are_not_chosen),
        job_test(subsets_leave_half_of_the_sample),
        job_test(an_exact_fit_is_set_aside_and_a_rounded_one_is_found),
        job_test(an_interrupted_search_claims_no_probabilities),
        job_test(what_cannot_work_is_refused),
        cmocka_unit_test(the_command_writes_a_summary_and_coefficients),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
