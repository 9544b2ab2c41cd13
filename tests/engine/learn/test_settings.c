/* The options of scores and searches: what each does, and where it does not apply. */
#include <stdio.h>

#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

static double score_of(job *j, const char *options) {
    require(job_score(j, options) == CHD_OK);
    return job_number(j, "score");
}

static void costs_and_edge_priors_move_the_score_by_their_formulas(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    require(!chd_set(j->context, "graph", "[mechanics vectors algebra]"));
    const double parameters = 8, edges = 3, fit = score_of(j, "score=bec;cost=0");
    assert_near(score_of(j, "score=bec"), fit - parameters * log(log(88)), 1e-9);
    assert_near(score_of(j, "score=bec;cost=hq"), fit - parameters * log(log(88)), 1e-9);
    assert_near(score_of(j, "score=bec;cost=aic"), fit - parameters / 2, 1e-9);
    assert_near(score_of(j, "score=bec;cost=bic"), fit - parameters * log(88) / 2, 1e-9);
    assert_near(score_of(j, "cost=0;edge-prior=0.2"), fit + edges * log(0.25), 1e-9);
    assert_near(score_of(j, "score=ebic;edge-prior=0.5"), score_of(j, "score=bic"), 1e-9);
    assert_string_equal(j->notes, "");
}

static void priors_on_tables_reach_the_score(void **state) {
    job *j = *state;
    job_read(j, scratch_file("table.csv", "a,b,n\nx,x,3\nx,y,1\ny,y,2\n"), "counts=n");
    require(!chd_set(j->context, "graph", "[a b]"));
    /* One count a cell: 3! 1! 2! (K − 1)! / (n + K − 1)! */
    assert_near(score_of(j, "score=bayes;ess=4"), log(72.0 / 362880), 1e-12);
    assert_near(score_of(j, "jeffreys=true"), score_of(j, "ess=2"), 1e-12);
    assert_true(fabs(score_of(j, "jeffreys=true") - score_of(j, "")) > 0.1);
    score_of(j, "cost=aic");
    assert_contains(j->notes, "warning: --cost aic leaves tables with next to no penalty");
}

static void an_option_that_does_not_apply_is_an_error(void **state) {
    job *j = *state;
    const char *cases[][2] = {
        {"score=qnml", "qnml is for discrete data, but 'mechanics' is continuous"},
        {"score=bayes;ess=2", "--ess does not apply here"},
        {"jeffreys=true", "--jeffreys does not apply here"},
        {"score=bic;cost=1", "--cost does not apply to --score bic"},
        {"cost=-1", "--cost takes hq, aic, bic or a number"},
        {"cost=cheap", "not 'cheap'"},
        {"graph=[algebra analysis]", "--graph does not apply to learn"},
        {"triangulate=true", "--triangulate does not apply to learn"},
        {"strategy=best", "--strategy takes one of auto|"},
        {"strategy=greedy;chains=2", "--chains does not apply to --strategy greedy"},
        {"strategy=forest;top=2", "--top does not apply to --strategy forest"},
        {"strategy=exact;start=[algebra analysis]", "--start does not apply to --strategy exact"},
        {"set=heat", "--set takes NAME=VALUE"},
        {"strategy=greedy;set=nothing=1", "greedy has no setting 'nothing'"},
    };
    job_read(j, "examples/marks.csv", "");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_refused(j, job_learn(j, cases[i][0]), CHD_ERROR_OPTION, cases[i][1]);
    }
    assert_refused(j, job_score(j, ""), CHD_ERROR_OPTION, "give its edges to --graph");
    assert_refused(j, job_score(j, "graph=[algebra analysis];top=2"), CHD_ERROR_OPTION,
                   "--top does not apply to score");
    job_read(j, "examples/reinis_counts.csv", "counts=Freq");
    assert_refused(j, job_learn(j, "score=bic;ess=2"), CHD_ERROR_OPTION, "apply to --score bic");
    assert_refused(j, job_learn(j, "score=bayes;jeffreys=true"), CHD_ERROR_OPTION, "--jeffreys");
    assert_refused(j, job_learn(j, "ess=2;jeffreys=true"), CHD_ERROR_OPTION, "give one of them");
}

static void each_setting_is_checked_against_its_own_strategy(void **state) {
    job *j = *state;
    job_read(j, "examples/frets.csv", "");
    size_t i = 0;
    for (const char *name = NULL; (name = chd_describe_setting(i, CHD_FIELD_NAME)); i++) {
        const char *strategy = chd_describe_setting(i, CHD_FIELD_GROUP);
        const char *fallback = chd_describe_setting(i, CHD_FIELD_DEFAULT);
        char options[128];
        snprintf(options, sizeof options, "strategy=%s;set=%s=-1e300", strategy, name);
        assert_refused(j, job_learn(j, options), CHD_ERROR_OPTION, "number from");
        snprintf(options, sizeof options, "set=%s=1", name);
        assert_refused(j, job_learn(j, options), CHD_ERROR_OPTION, strategy);
        if (fallback) {
            snprintf(options, sizeof options, "steps=1000;strategy=%s;set=%s=%s", strategy, name,
                     fallback);
            assert_int_equal(job_learn(j, options), CHD_OK);
        }
    }
    assert_true(i > 0);
    assert_refused(j, job_learn(j, "strategy=tempering;set=levels=2.5"), CHD_ERROR_OPTION,
                   "whole number");
}

static void a_covariance_matrix_gives_the_result_of_its_rows(void **state) {
    job *j = *state;
    /* The rows have mean zero, and these sums of products over n − 1 = 5. */
    job_read(j,
             scratch_file("rows.csv", "a,b,c\n1.5,1.5,.5\n-1.5,-1.5,-.5\n1.5,.5,-1.5\n"
                                      "-1.5,-.5,1.5\n.5,.5,.5\n-.5,-.5,-.5\n"),
             "");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    double score = job_number(j, "score"), strength = job_edge(j, "a", "b", "strength");
    job_read(j, scratch_file("matrix.csv", "a,b,c\n1.9,1.3,-.5\n1.3,1.1,.1\n-.5,.1,1.1\n"),
             "matrix=6");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_near(job_number(j, "score"), score, 1e-9);
    assert_near(job_edge(j, "a", "b", "strength"), strength, 1e-9);
}

static bool stop_the_search(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    return ++*(int *)user < 3;
}

static void a_search_that_is_stopped_still_gives_a_fit(void **state) {
    job *j = *state;
    small_problem *small = small_problem_new(20, 0, "bic", 1);
    job_load(j, small->values[0], SMALL_ROWS, 20, NULL);
    small_problem_free(small);
    int calls = 0;
    chd_on_progress(j->context, stop_the_search, &calls);
    assert_int_equal(job_learn(j, "steps=1e15;require=[x0 x1]"), CHD_OK);
    assert_string_equal(chd_result_string(j->result, "ending"), "interrupted");
    assert_true(isfinite(job_edge(j, "x0", "x1", "strength")));
}

static void exact_search_refuses_what_is_past_its_reach(void **state) {
    enum {
        VARIABLES = 21,
        ROWS = 50
    };
    job *j = *state;
    static double columns[VARIABLES * ROWS];
    chd_random random = chd_random_stream(1, 0);
    for (int i = 0; i < VARIABLES * ROWS; i++) {
        columns[i] = random_normal(&random);
    }
    job_load_as_given(j, columns, ROWS, VARIABLES, NULL);
    assert_refused(j, job_learn(j, "strategy=exact"), CHD_ERROR_LIMIT,
                   "21 variables are too many for --strategy exact");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(costs_and_edge_priors_move_the_score_by_their_formulas),
        job_test(priors_on_tables_reach_the_score),
        job_test(an_option_that_does_not_apply_is_an_error),
        job_test(each_setting_is_checked_against_its_own_strategy),
        job_test(a_covariance_matrix_gives_the_result_of_its_rows),
        job_test(a_search_that_is_stopped_still_gives_a_fit),
        job_test(exact_search_refuses_what_is_past_its_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
