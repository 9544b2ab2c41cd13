/* Hidden factors: against R's factanal, dense likelihoods, and a known truth. */
#include <gsl/gsl_cdf.h>
#include <lapacke.h>
#include <stdio.h>

#include "base/random.h"
#include "tests/support/job.h"
#include "tests/support/testing.h"

enum {
    P = 24,
    ROWS = 800
};

static double columns[P][ROWS];

static double normal(chd_random *random) {
    return gsl_cdf_ugaussian_Pinv(chd_random_unit(random));
}

/* A chain, to which a factor adds `size` times itself. */
static void draw(double size) {
    chd_random random = chd_random_stream(11, 0);
    for (int i = 0; i < ROWS; i++) {
        double factor = normal(&random), z = normal(&random);
        for (int v = 0; v < P; v++) {
            z = (v % 2 ? 0.5 : -0.5) * z + sqrt(0.75) * normal(&random);
            columns[v][i] = (v + 1) * (z + size * factor);
        }
    }
}

static double f1_of_chain(const job *j) {
    int found = 0;
    for (int v = 1; v < P; v++) {
        char from[16], to[16];
        snprintf(from, sizeof from, "x%d", v - 1);
        snprintf(to, sizeof to, "x%d", v);
        found += !isnan(job_edge(j, from, to, "strength"));
    }
    return 2.0 * found / (P - 1 + (double)chd_result_length(j->result, "edges"));
}

static const double *column_of(const chd_result *result, const char *table, const char *name) {
    const double *numbers =
        chd_array_numbers(chd_member_column(chd_result_member(result, table), name));
    require(numbers);
    return numbers;
}

static void test_without_edges_it_is_factor_analysis(void **state) {
    const double factanal[] = {0.599, 0.667, 0.917, 0.772, 0.724};
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    require(job_learn(j, "factors=1;max-clique=1") == CHD_OK);
    for (int v = 0; v < 5; v++) {
        assert_near(column_of(j->result, "loadings", "factor1")[v], factanal[v], 0.01);
    }
    assert_near(job_number(j, "parameters"), 10, 0);
}

static void test_a_factor_is_found_only_where_there_is_one(void **state) {
    job *j = *state;
    for (int count = 0; count < 2; count++) {
        draw(0.8 * count);
        job_load(j, *columns, ROWS, P, NULL);
        require(job_learn(j, "steps=100000") == CHD_OK);
        double without = job_number(j, "score"), empty = without - job_number(j, "gain");
        assert_int_equal(chd_result_number(j->result, "factor_gain") > 0, count);
        assert_int_equal(f1_of_chain(j) < 0.7, count);
        require(job_learn(j, "steps=100000;factors=auto") == CHD_OK);
        assert_near(job_number(j, "factors"), count, 0);
        assert_true(f1_of_chain(j) > 0.9);
        assert_int_equal(job_number(j, "score") > without + 20, count);
        assert_near(job_number(j, "score") - job_number(j, "gain"), empty, 1e-6);
    }
    for (int v = 0; v < P; v++) {
        assert_near(column_of(j->result, "loadings", "factor1")[v], 0.8 / sqrt(1.64), 0.1);
    }
}

/* Of the rows, under the covariance ΛΛᵀ + K⁻¹ that the result reports. */
static double dense_log_likelihood(const chd_result *result) {
    double matrix[P][P] = {{0}}, means[P] = {0}, scales[P] = {0}, total = 0;
    const chd_member *precision = chd_result_member(result, "precision");
    const chd_array *values = chd_member_column(precision, "value");
    for (size_t i = 0; i < chd_member_rows(precision); i++) {
        matrix[chd_array_indices(chd_member_column(precision, "row"))[i]]
              [chd_array_indices(chd_member_column(precision, "column"))[i]] =
                  chd_array_numbers(values)[i];
    }
    require(!LAPACKE_dpotrf(LAPACK_ROW_MAJOR, 'U', P, *matrix, P) &&
            !LAPACKE_dpotri(LAPACK_ROW_MAJOR, 'U', P, *matrix, P));
    for (int i = 0; i < P * ROWS; i++) {
        means[i / ROWS] += columns[i / ROWS][i % ROWS] / ROWS;
    }
    for (int i = 0; i < P * ROWS; i++) {
        scales[i / ROWS] += pow(columns[i / ROWS][i % ROWS] - means[i / ROWS], 2) / ROWS;
    }
    for (int f = 0; f < 2; f++) {
        const double *loadings = column_of(result, "loadings", f ? "factor2" : "factor1");
        for (int i = 0; i < P * P; i++) {
            int u = i / P, v = i % P;
            matrix[u][v] += loadings[u] * loadings[v] * sqrt(scales[u] * scales[v]);
        }
    }
    require(!LAPACKE_dpotrf(LAPACK_ROW_MAJOR, 'U', P, *matrix, P));
    for (int i = 0; i < ROWS; i++) {
        double z[P];
        for (int v = 0; v < P; v++) {
            z[v] = columns[v][i] - means[v];
            for (int u = 0; u < v; u++) {
                z[v] -= matrix[u][v] * z[u];
            }
            z[v] /= matrix[v][v];
            total -= (log(2 * M_PI) + z[v] * z[v]) / 2 + log(matrix[v][v]);
        }
    }
    return total;
}

static chd_table *table_of_columns(job *j) {
    chd_table *table = NULL;
    require(!chd_table_new(j->context, ROWS, &table));
    for (int v = 0; v < P; v++) {
        char name[16];
        snprintf(name, sizeof name, "x%d", v);
        require(!chd_table_add_numbers(j->context, table, name, columns[v]));
    }
    return table;
}

static void check_saved_likelihood(job *j, const chd_table *table, size_t variables) {
    chd_model *model = NULL;
    chd_result *predicted = NULL;
    require(!chd_model_new(j->context, j->result, &model));
    require(!chd_set(j->context, "predictive", "map"));
    require(!chd_predict_table(j->context, model, table, &predicted));
    assert_near(chd_result_number(predicted, "mean_log_likelihood") * ROWS,
                job_number(j, "log_likelihood"), 1e-5);
    assert_near(chd_result_number(predicted, "rows_with_gaps"), 0, 0);
    assert_near(chd_result_number(predicted, "absent_variables"), 0, 0);
    assert_int_equal(chd_result_length(predicted, "variables"), variables);
    assert_null(chd_member_column(chd_result_member(predicted, "filled"), "factor1"));
    require(!chd_set(j->context, "predictive", NULL));
    chd_result_free(predicted);
    chd_model_free(model);
}

static void test_the_result_and_its_model_have_the_likelihood_of_the_rows(void **state) {
    job *j = *state;
    draw(0.8);
    job_load(j, *columns, ROWS, P, NULL);
    require(job_learn(j, "steps=100000;factors=2") == CHD_OK);
    assert_near(job_number(j, "log_likelihood"), dense_log_likelihood(j->result), 1e-5);
    chd_table *table = table_of_columns(j);
    check_saved_likelihood(j, table, P);

    chd_data_free(j->data);
    require(!chd_set(j->context, "covariates", "x0") && !chd_data_new(j->context, table, &j->data));
    require(job_learn(j, "steps=100000;factors=1") == CHD_OK);
    require(!chd_set(j->context, "covariates", NULL));
    check_saved_likelihood(j, table, P - 1);
    chd_table_free(table);
}

static void test_missing_values_and_resamples_keep_the_factor(void **state) {
    job *j = *state;
    draw(0.8);
    for (int i = 0; i < ROWS; i += 3) {
        columns[i / 3 % P][i] = NAN;
    }
    require(!chd_set(j->context, "missing", "em"));
    job_load(j, *columns, ROWS, P, NULL);
    require(job_learn(j, "steps=50000;factors=1;bootstrap=2") == CHD_OK);
    assert_true(f1_of_chain(j) > 0.9);
    assert_near(job_edge(j, "x3", "x4", "frequency"), 1, 0);
    assert_true(chd_result_length(j->result, "stability") < 2 * P);
}

static void test_what_cannot_have_factors_is_refused(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    assert_refused(j, job_learn(j, "factors=3"), CHD_ERROR_OPTION, "up to 2 for 5 variables");
    assert_refused(j, job_learn(j, "factors=some"), CHD_ERROR_OPTION, "takes auto");
    assert_refused(j, job_learn(j, "factors=1;score=bayes"), CHD_ERROR_OPTION, "--score bic");
    job_read(j, "examples/marks.csv", "bins=3");
    assert_refused(j, job_learn(j, "factors=1"), CHD_ERROR_OPTION, "'mechanics' is discrete");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(test_without_edges_it_is_factor_analysis),
        job_test(test_a_factor_is_found_only_where_there_is_one),
        job_test(test_the_result_and_its_model_have_the_likelihood_of_the_rows),
        job_test(test_missing_values_and_resamples_keep_the_factor),
        job_test(test_what_cannot_have_factors_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
