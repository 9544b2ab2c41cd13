/* What is reported of a fitted graph, against its definition. */
#include <gsl/gsl_linalg.h>
#include <stdio.h>

#include "engine/result.h"
#include "search/learn/fit.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

static double covariance(const double *x, const double *y, size_t rows) {
    double sum_x = 0, sum_y = 0, sum_xy = 0, n = (double)rows;
    for (size_t row = 0; row < rows; row++) {
        sum_x += x[row];
        sum_y += y[row];
        sum_xy += x[row] * y[row];
    }
    return sum_xy / n - sum_x / n * sum_y / n;
}

/* The fit is the one positive definite matrix that is zero off the graph and whose inverse equals
 * the sample covariance on it (Dempster 1972). */
static void assert_covariance_selection(const job *j) {
    const chd_fit *fit = j->result->body;
    const chd_column *columns = j->data->columns;
    gsl_matrix *matrix = gsl_matrix_calloc(j->data->count, j->data->count);
    for (int v = 0; v < j->data->count; v++) {
        gsl_matrix_set(matrix, v, v, fit->precision_diagonal[v]);
    }
    for (const chd_fitted_edge *e = fit->edges; e < fit->edges + fit->edge_count; e++) {
        gsl_matrix_set(matrix, e->v, e->u, e->precision);
        double scale = sqrt(fit->precision_diagonal[e->u] * fit->precision_diagonal[e->v]);
        assert_near(e->strength, -e->precision / scale, 1e-12);
    }
    require(!gsl_linalg_cholesky_decomp1(matrix) && !gsl_linalg_cholesky_invert(matrix));
    for (size_t i = 0; i < fit->edge_count + j->data->count; i++) {
        int u = i < fit->edge_count ? fit->edges[i].u : (int)(i - fit->edge_count);
        int v = i < fit->edge_count ? fit->edges[i].v : u;
        double expected = covariance(columns[u].values, columns[v].values, j->data->rows);
        assert_near(gsl_matrix_get(matrix, u, v), expected, 1e-7 * (1 + fabs(expected)));
    }
    gsl_matrix_free(matrix);
}

static void load_noise(job *j, size_t rows, int count) {
    static double columns[200 * 100];
    chd_random random = chd_random_stream(7, 0);
    for (size_t i = 0; i < rows * count; i++) {
        columns[i] = random_normal(&random);
    }
    job_load(j, columns, rows, count, NULL);
}

static void the_precision_matrix_is_the_maximum_likelihood_fit(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_covariance_selection(j);
    small_problem *small = small_problem_new(14, 0, "aic", 1);
    job_load(j, small->values[0], SMALL_ROWS, 14, NULL);
    assert_int_equal(job_learn(j, "score=aic;strategy=greedy"), CHD_OK);
    assert_covariance_selection(j);
    small_problem_free(small);
}

static void more_columns_than_rows_give_a_positive_definite_fit_and_state_the_limit(void **state) {
    job *j = *state;
    load_noise(j, 10, 20);
    assert_int_equal(job_learn(j, "decomposable=true;score=aic;steps=100000"), CHD_OK);
    assert_true(isfinite(job_number(j, "score")) && isnan(job_number(j, "deviance")));
    assert_covariance_selection(j);
    assert_near(job_number(j, "clique_limit"), 4, 0);
    assert_near(job_number(j, "clique_limit_binds"), 1, 0);
    assert_contains(j->notes, "warning: --score aic overfits");
    assert_contains(j->notes, "with 10 observations, one of more than 4 variables");

    load_noise(j, 60, 100);
    assert_int_equal(job_learn(j, "steps=200000"), CHD_OK);
    assert_in_range(chd_result_length(j->result, "edges"), 0, 20);
    assert_covariance_selection(j);
    assert_near(job_number(j, "clique_limit"), 29, 0);
    assert_null(strstr(j->notes, "warning"));
}

static void noise_gives_next_to_no_edges(void **state) {
    job *j = *state;
    load_noise(j, 200, 100);
    assert_int_equal(job_learn(j, "steps=200000"), CHD_OK);
    assert_in_range(chd_result_length(j->result, "edges"), 0, 6);
}

static void a_stated_clique_may_pass_the_limit_of_a_search(void **state) {
    job *j = *state;
    load_noise(j, 90, 80);
    char options[1024] = "graph=[";
    for (int v = 0; v < 80; v++) {
        sprintf(options + strlen(options), "x%d%c", v, v < 79 ? ' ' : ']');
    }
    assert_int_equal(job_score(j, options), CHD_OK);
    assert_near(job_number(j, "deviance"), 0, 0);
    assert_near(job_number(j, "deviance_df"), 0, 0);
    assert_covariance_selection(j);

    load_noise(j, 70, 80);
    assert_refused(j, job_score(j, options), CHD_ERROR_GRAPH,
                   "80 continuous variables need more than 70 observations");
    assert_contains(chd_message(j->context), "[x0 x1 x2 ");
}

static void the_largest_clique_of_a_search_is_a_limit_that_is_reported(void **state) {
    job *j = *state;
    load_noise(j, 200, 66);
    assert_int_equal(job_learn(j, "score=aic;edge-prior=0.99;strategy=forward"), CHD_OK);
    assert_near(job_number(j, "clique_limit"), CHD_SEARCH_MAX_CLIQUE, 0);
    assert_contains(j->notes, "warning: the limit on cliques binds: a search holds at most 63");
    assert_int_equal(job_learn(j, "score=aic;edge-prior=0.99;strategy=forward;max-clique=3"),
                     CHD_OK);
    assert_near(job_number(j, "clique_limit_binds"), 1, 0);
    assert_string_equal(j->notes, "");
    assert_int_equal(job_learn(j, "strategy=forward"), CHD_OK);
    assert_true(isnan(job_number(j, "clique_limit")));
}

static void units_change_no_edge_and_no_strength(void **state) {
    job *j = *state;
    const char *options[] = {"steps=50000", "steps=50000;score=bayes", "steps=50000;score=bic"};
    for (int s = 0; s < 3; s++) {
        small_problem *small = small_problem_new(9, 0, "bic", s);
        job_load(j, small->values[0], SMALL_ROWS, 9, NULL);
        assert_int_equal(job_learn(j, options[s]), CHD_OK);
        char model[512];
        snprintf(model, sizeof model, "%s", job_model(j));
        double strength = chd_result_item_number(j->result, "edges", 0, "strength");
        for (int row = 0; row < SMALL_ROWS; row++) {
            small->values[0][row] *= 1e6;
            small->values[1][row] *= 1e-6;
            small->values[2][row] += 1e9;
        }
        job_load(j, small->values[0], SMALL_ROWS, 9, NULL);
        assert_int_equal(job_learn(j, options[s]), CHD_OK);
        assert_string_equal(job_model(j), model);
        assert_near(chd_result_item_number(j->result, "edges", 0, "strength"), strength, 1e-6);
        small_problem_free(small);
    }
}

static double score_of(job *j, const char *options) {
    require(job_score(j, options) == CHD_OK);
    return job_number(j, "score");
}

static void support_is_the_least_loss_over_an_edges_cliques(void **state) {
    job *j = *state;
    job_read(j, "examples/frets.csv", "");
    double one = score_of(j, "edge-prior=0.2;graph=[l1 b1 l2]") -
                 score_of(j, "edge-prior=0.2;graph=[l1 b1][l1 l2]");
    double other = score_of(j, "edge-prior=0.2;graph=[b1 l2 b2]") -
                   score_of(j, "edge-prior=0.2;graph=[b1 b2][l2 b2]");
    double without = score_of(j, "edge-prior=0.2;graph=[l1 l2][b1 l2 b2]");
    double whole = score_of(j, "edge-prior=0.2;graph=[l1 b1 l2][b1 l2 b2]");
    assert_near(job_edge(j, "l1", "b1", "support"), whole - without, 1e-9);
    assert_near(job_edge(j, "b1", "l2", "support"), fmin(one, other), 1e-9);
}

static void discrete_strength_is_conditional_mutual_information(void **state) {
    job *j = *state;
    /* c is the parity of a and b, so any two are independent alone and tied given the third. */
    job_read(j, scratch_file("parity.csv", "a,b,c,n\nx,x,x,9\nx,y,y,9\ny,x,y,9\ny,y,x,9\n"),
             "counts=n");
    assert_int_equal(job_score(j, "graph=[a b c]"), CHD_OK);
    assert_near(job_edge(j, "a", "b", "strength"), log(2), 1e-12);
    assert_int_equal(job_score(j, "graph=[a b]"), CHD_OK);
    assert_near(job_edge(j, "a", "b", "strength"), 0, 1e-12);
    assert_near(job_number(j, "deviance"), 2 * 36 * log(2), 1e-9);
    assert_near(job_number(j, "deviance_df"), 3, 0);
}

static void mixed_strengths_look_within_the_cells(void **state) {
    job *j = *state;
    /* Within each group x and y have sums of squares 5 and a sum of products −4. */
    job_read(j,
             scratch_file("groups.csv", "g,x,y\na,0.5,3.5\na,1.5,2.5\na,2.5,0.5\na,3.5,1.5\n"
                                        "b,10.5,13.5\nb,11.5,12.5\nb,12.5,10.5\nb,13.5,11.5\n"),
             "");
    assert_int_equal(job_score(j, "graph=[g x y]"), CHD_OK);
    assert_near(job_edge(j, "x", "y", "strength"), -0.8, 1e-12);
    /* The whole sums of squares are 210, and of products 192. */
    assert_int_equal(job_score(j, "graph=[g x][x y]"), CHD_OK);
    assert_near(job_edge(j, "g", "x", "strength"), log(210.0 / 10) / 2, 1e-12);
    double slope = 192.0 / 210, residual = 210 - slope * 192;
    assert_near(job_edge(j, "x", "y", "strength"), slope / sqrt(residual / 10 + slope * slope),
                1e-12);
}

static void a_table_with_more_cells_than_observations_gets_no_p_value(void **state) {
    job *j = *state;
    job_read(j, scratch_file("sparse.csv", "a,b,c\nx,x,x\nx,y,y\ny,x,y\ny,y,x\nx,x,x\n"), "");
    assert_int_equal(job_score(j, "graph=[a b]"), CHD_OK);
    assert_true(job_number(j, "deviance") > 0 && isnan(job_number(j, "deviance_p")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(the_precision_matrix_is_the_maximum_likelihood_fit),
        job_test(more_columns_than_rows_give_a_positive_definite_fit_and_state_the_limit),
        job_test(noise_gives_next_to_no_edges),
        job_test(a_stated_clique_may_pass_the_limit_of_a_search),
        job_test(the_largest_clique_of_a_search_is_a_limit_that_is_reported),
        job_test(units_change_no_edge_and_no_strength),
        job_test(support_is_the_least_loss_over_an_edges_cliques),
        job_test(discrete_strength_is_conditional_mutual_information),
        job_test(mixed_strengths_look_within_the_cells),
        job_test(a_table_with_more_cells_than_observations_gets_no_p_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
