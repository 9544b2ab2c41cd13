/* cross-validate, against leave-one-out figures worked out here. */
#include "tests/support/command.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

/* NaN if the pair is not listed, or the figure is null. */
static double figure(const job *j, const char *score, const char *predictive, const char *key) {
    for (size_t i = 0; i < chd_result_length(j->result, "comparison"); i++) {
        if (!strcmp(chd_result_item_string(j->result, "comparison", i, "score_name"), score) &&
            !strcmp(chd_result_item_string(j->result, "comparison", i, "predictive"), predictive)) {
            return chd_result_item_number(j->result, "comparison", i, key);
        }
    }
    return NAN;
}

/* Levels with 6, 3 and 1 rows: a row left out has (count − 1 + prior) / (9 + 3 · prior). */
static void leaving_one_out_has_the_closed_form(void **state) {
    job *j = *state;
    const double column[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 2}, counts[] = {6, 3, 1};
    job_load(j, column, 10, 1, (bool[]){true});
    assert_int_equal(job_run(j, chd_cross_validate, "folds=10;score=bic"), CHD_OK);
    double half = 0, evu = 0, squares = 0;
    for (int k = 0; k < 3; k++) {
        double with_half = log((counts[k] - 0.5) / 10.5), with_one = log(counts[k] / 12);
        half += counts[k] * with_half / 10;
        evu += counts[k] * with_one / 10;
        squares += counts[k] * pow(with_half - with_one, 2);
    }
    assert_near(figure(j, "bic", "half", "mean_log_likelihood"), half, 1e-12);
    assert_near(job_number(j, "mean_log_likelihood"), evu, 1e-12);
    assert_string_equal(chd_result_string(j->result, "predictive"), "evu");
    assert_near(figure(j, "bic", "half", "standard_error"),
                sqrt((squares - 10 * pow(half - evu, 2)) / 9 / 10), 1e-12);
    assert_near(figure(j, "bic", "map", "mean_edges"), 0, 0);
    assert_true(isnan(figure(j, "bic", "map", "mean_log_likelihood")));
}

static double left_out_figure(job *j, const char *transform, const char *predictive) {
    job_read(j, scratch_file("x.csv", "x\n1.5\n2.5\n3.5\n9.5\n"), transform);
    assert_int_equal(job_run(j, chd_cross_validate, "folds=4;score=bic"), CHD_OK);
    return figure(j, "bic", predictive, "mean_log_likelihood");
}

/* Three rows have the scores −q, 0 and q. The one left out takes the nearest of them if it is at an
 * end, and otherwise lies between two. Their first bin holds one row, and their second two. */
static void a_held_out_row_has_no_part_in_the_transform(void **state) {
    job *j = *state;
    double q = 0.6744897501960817, variance = 2 * q * q / 3;
    double squares = q * q * (2 + pow(1.0 / 2, 2) + pow(1.0 / 7, 2));
    assert_near(left_out_figure(j, "normal-scores=true", "map"),
                -log(2 * M_PI * variance) / 2 - squares / 4 / variance / 2, 1e-12);
    assert_near(left_out_figure(j, "bins=2", "map"), (log(1.0 / 3) + 3 * log(2.0 / 3)) / 4, 1e-12);
    job_read(j, scratch_file("x.csv", "x\n1.5\n1.5\n1.5\n9.5\n"), "type=gaussian;bins=2");
    assert_refused(j, job_run(j, chd_cross_validate, "folds=4"), CHD_ERROR_DATA, "'x' is constant");
}

static void every_score_that_applies_is_compared_alike_on_any_threads(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    assert_int_equal(job_run(j, chd_cross_validate, "threads=1;bootstrap=3"), CHD_OK);
    double mean = figure(j, "aic", "half", "mean_log_likelihood");
    assert_near(mean, -1695.5 / 88 - 0.25, 0.25); /* a little below the fit to all the rows */
    assert_true(isnan(figure(j, "qnml", "half", "mean_edges")));
    assert_int_equal(job_run(j, chd_cross_validate, "threads=3;bootstrap=3"), CHD_OK);
    assert_near(figure(j, "aic", "half", "mean_log_likelihood"), mean, 0);
    assert_int_equal(job_run(j, chd_cross_validate, "scores=bic,aic;max-clique=1"), CHD_OK);
    assert_true(job_number(j, "mean_log_likelihood") < mean - 0.5);
    assert_near(figure(j, "aic", "half", "mean_log_likelihood"),
                figure(j, "bic", "half", "mean_log_likelihood"), 0);
}

static void tables_and_missing_values_are_held_out_too(void **state) {
    job *j = *state;
    job_read(j, "examples/reinis_counts.csv", "counts=Freq");
    assert_int_equal(job_run(j, chd_cross_validate, "score=ebec"), CHD_OK);
    assert_near(job_number(j, "mean_log_likelihood"), -6671.81 / 1841 - 0.015, 0.015);
    job_read(j, "examples/house_votes84.csv", "missing=em");
    assert_int_equal(job_run(j, chd_cross_validate, "score=bic;folds=2;steps=3000"), CHD_OK);
    assert_near(job_number(j, "n"), 435, 0);
    assert_near(job_number(j, "mean_log_likelihood"), -7.3, 0.5);
}

static void what_does_not_apply_is_refused(void **state) {
    job *j = *state;
    const char *cases[][2] = {
        {"scores=bic,qnml", "qnml"},    {"scores=bic,best", "'best'"},
        {"scores=,", "names no score"}, {"scores=bic;score=aic", "not both"},
        {"folds=89", "--folds"},        {"start=[algebra vectors]", "--start"},
        {"strategy=best", "--strategy"}};
    job_read(j, "examples/marks.csv", "");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_refused(j, job_run(j, chd_cross_validate, cases[i][0]), CHD_ERROR_OPTION,
                       cases[i][1]);
    }
    job_read(j, scratch_file("matrix.csv", "a,b\n1,0.5\n0.5,1\n"), "matrix=50");
    assert_refused(j, job_run(j, chd_cross_validate, ""), CHD_ERROR_OPTION, "a matrix has none");
    assert_contains(run_chordata("cross-validate", scratch_path("matrix.csv"), "--matrix=50").err,
                    "a matrix has none");
}

static void the_command_prints_the_ranking(void **state) {
    (void)state;
    command_run run = run_chordata("cross-validate", "examples/marks.csv", "--scores", "bic");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "--score bic to learn, and --predictive");
}

/* R's lm gives the first as the root mean square of resid(m) / (1 − hatvalues(m)). In the second, a
 * row left out gets the commonest class of the rest, which is right for 6 rows in 10. */
static void a_target_has_its_leave_one_out_error(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "type=gaussian");
    assert_int_equal(job_run(j, chd_cross_validate,
                             "folds=88;score=bic;strategy=greedy;target=algebra;require=[mechanics "
                             "vectors algebra analysis statistics]"),
                     CHD_OK);
    assert_near(figure(j, "bic", "map", "rmse"), 6.47530087889, 1e-9);
    assert_true(isnan(figure(j, "bic", "evidence", "rmse")));
    assert_refused(j, job_run(j, chd_cross_validate, "target=geometry"), CHD_ERROR_OPTION,
                   "'geometry' is not a variable");
    job_load(j, (double[]){0, 0, 0, 0, 0, 0, 1, 1, 1, 2}, 10, 1, (bool[]){true});
    assert_int_equal(job_run(j, chd_cross_validate, "folds=10;score=bic;target=x0"), CHD_OK);
    assert_near(job_number(j, "accuracy"), 0.6, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(leaving_one_out_has_the_closed_form),
        job_test(a_held_out_row_has_no_part_in_the_transform),
        job_test(every_score_that_applies_is_compared_alike_on_any_threads),
        job_test(tables_and_missing_values_are_held_out_too),
        job_test(a_target_has_its_leave_one_out_error),
        job_test(what_does_not_apply_is_refused),
        cmocka_unit_test(the_command_prints_the_ranking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
