/* The default treatment of missing values, on simulated chains and noise. */
#include <stdio.h>

#include "base/random.h"
#include "data/data.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

enum {
    ROWS = 1000,
    COLUMNS = 12
};

static double cells[COLUMNS][ROWS];

/* Each column has that correlation with the one before it. */
static void make_chain(double correlation, double missing) {
    chd_random random = chd_random_stream(1, 0);
    for (int row = 0; row < ROWS; row++) {
        double value = random_normal(&random);
        for (int v = 0; v < COLUMNS; v++) {
            value =
                correlation * value + sqrt(1 - correlation * correlation) * random_normal(&random);
            cells[v][row] = chd_random_unit(&random) < missing ? NAN : value;
        }
    }
}

/* The first `discrete` columns are cut into three labels. */
static const char *file_of(int count, int discrete, bool is_reversed) {
    const char *path = scratch_path("incomplete.csv");
    FILE *file = fopen(path, "w");
    require(file);
    for (int i = -1; i < ROWS; i++) {
        for (int k = 0; k < count; k++) {
            int v = is_reversed ? count - 1 - k : k;
            double value = i < 0 ? 0 : cells[v][is_reversed ? ROWS - 1 - i : i];
            if (i < 0) {
                fprintf(file, "x%d", v);
            } else if (isnan(value)) {
                fputs("NA", file);
            } else if (v < discrete) {
                fputc("bca"[(value > -0.43) + (value > 0.43)], file);
            } else {
                fprintf(file, "%.6f", value);
            }
            fputc(k + 1 < count ? ',' : '\n', file);
        }
    }
    fclose(file);
    return path;
}

static double link_of(const job *j, int v, const char *key) {
    char from[16], to[16];
    snprintf(from, sizeof from, "x%d", v);
    snprintf(to, sizeof to, "x%d", v + 1);
    double found = job_edge(j, from, to, key);
    return isnan(found) ? job_edge(j, to, from, key) : found;
}

/* It allows two false edges, which complete data also give now and then. */
static void assert_chain(const job *j, int first, int count) {
    for (int v = first; v + 1 < count; v++) {
        assert_false(isnan(link_of(j, v, "strength")));
    }
    assert_true(chd_result_length(j->result, "edges") <= (size_t)(count - first) + 1);
}

static void a_chain_outlasts_most_of_its_cells_in_any_order(void **state) {
    job *j = *state;
    make_chain(0.7, 0.55);
    for (int discrete = 0; discrete <= 6; discrete += 6) {
        double log_likelihood = 0;
        int count = discrete ? discrete : COLUMNS;
        for (int is_reversed = 0; is_reversed < 2; is_reversed++) {
            job_read(j, file_of(count, discrete, is_reversed), "");
            assert_int_equal(job_learn(j, "threads=1"), CHD_OK);
            assert_near(job_number(j, "n"), ROWS, 0);
            assert_chain(j, 0, count);
            log_likelihood = is_reversed ? log_likelihood : job_number(j, "log_likelihood");
            assert_near(job_number(j, "log_likelihood"), log_likelihood, 0.01);
        }
    }
}

static void support_counts_the_rows_that_observed_both_ends(void **state) {
    job *j = *state;
    make_chain(0.6, 0);
    for (int row = 100; row < ROWS; row++) {
        cells[row % 2][row] = NAN;
    }
    job_read(j, file_of(2, 0, false), "");
    assert_int_equal(job_score(j, "score=bic;graph=[x0][x1]"), CHD_OK);
    double apart = job_number(j, "log_likelihood");
    assert_int_equal(job_learn(j, "score=bic"), CHD_OK);
    assert_chain(j, 0, 2);
    assert_near(link_of(j, 0, "support"), job_number(j, "log_likelihood") - apart - log(ROWS) / 2,
                5);
}

static void independent_columns_gain_no_edges(void **state) {
    job *j = *state;
    static const double rates[] = {0.3, 0.7, 0.9};
    for (int i = 0; i < 6; i++) {
        make_chain(0, rates[i / 2]);
        job_read(j, file_of(COLUMNS, i % 2 * COLUMNS / 2, false), "");
        assert_int_equal(job_learn(j, "threads=1"), CHD_OK);
        assert_int_equal(chd_result_length(j->result, "edges"), 0);
        assert_int_equal(job_run(j, chd_sample, "threads=1;steps=20000"), CHD_OK);
        for (size_t e = 0; e < chd_result_length(j->result, "edges"); e++) {
            assert_true(chd_result_item_number(j->result, "edges", e, "probability") < 0.5);
        }
    }
}

static void a_nearly_empty_column_is_left_out_unless_asked_for(void **state) {
    job *j = *state;
    make_chain(0.6, 0);
    for (int row = 0; row < ROWS; row++) {
        cells[4][row] = row % 20 ? NAN : cells[4][row];
    }
    job_read(j, file_of(5, 0, false), "");
    assert_contains(j->notes, "Left out 'x4': nearly empty");
    assert_int_equal(j->data->rows, ROWS);
    job_read(j, file_of(5, 0, false), "missing=em");
    assert_int_equal(j->data->count, 5);
    job_read(j, file_of(5, 0, false), "missing=drop");
    assert_int_equal(j->data->rows, ROWS / 20);
}

static double held_log_likelihood(job *j, const char *path) {
    chd_model *model = NULL;
    chd_result *answers = NULL;
    require(chd_model_new(j->context, j->result, &model) == CHD_OK);
    require(chd_predict(j->context, model, path, &answers) == CHD_OK);
    double mean = chd_result_number(answers, "mean_log_likelihood");
    chd_result_free(answers);
    chd_model_free(model);
    return mean;
}

/* A factor and a number, themselves incomplete, shift all the other columns. */
static void covariates_are_allowed_for_in_every_row(void **state) {
    job *j = *state;
    make_chain(0.6, 0.3);
    chd_random random = chd_random_stream(2, 0);
    for (int row = 0; row < ROWS; row++) {
        double group = random_normal(&random), age = 50 + 10 * random_normal(&random);
        for (int v = 2; v < 8; v++) {
            cells[v][row] += 2 * (group > 0.43) + age / 5;
        }
        cells[0][row] = row % 17 ? group : NAN;
        cells[1][row] = row % 13 ? age : NAN;
    }
    const char *path = file_of(8, 1, false);
    job_read(j, path, "covariates=x0,x1;missing=drop");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    double of_complete_rows = held_log_likelihood(j, path);
    job_read(j, path, "covariates=x0,x1");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_near(job_number(j, "n"), ROWS, 0);
    assert_chain(j, 2, 8);
    assert_true(held_log_likelihood(j, path) > of_complete_rows);
}

static void lags_reach_across_missing_values(void **state) {
    job *j = *state;
    make_chain(0.6, 0);
    chd_random random = chd_random_stream(3, 0);
    double before[4] = {0};
    for (int i = 0; i < 4 * ROWS; i++) {
        before[i % 4] = 0.6 * before[i % 4] + cells[i % 4][i / 4];
        cells[i % 4][i / 4] = chd_random_unit(&random) < 0.25 ? NAN : before[i % 4];
    }
    job_read(j, file_of(4, 0, false), "lags=auto");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_near(job_number(j, "lags"), 1, 0);
    assert_near(job_number(j, "n"), ROWS - 1, 0);
    assert_chain(j, 0, 4);
}

static void regress_and_cluster_say_which_rows_they_drop(void **state) {
    job *j = *state;
    make_chain(0.6, 0.02);
    job_read(j, file_of(3, 0, false), "missing=drop");
    double complete = j->data->n;
    job_read(j, file_of(3, 0, false), "");
    for (int is_regress = 0; is_regress < 2; is_regress++) {
        assert_int_equal(is_regress ? job_run(j, chd_regress, "response=x0")
                                    : job_run(j, chd_cluster, "max-groups=2;steps=2000"),
                         CHD_OK);
        assert_near(job_number(j, "n"), complete, 0);
        assert_near(job_number(j, "rows_dropped"), ROWS - complete, 0);
        assert_contains(j->notes, "needs complete rows");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(a_chain_outlasts_most_of_its_cells_in_any_order),
        job_test(support_counts_the_rows_that_observed_both_ends),
        job_test(independent_columns_gain_no_edges),
        job_test(a_nearly_empty_column_is_left_out_unless_asked_for),
        job_test(covariates_are_allowed_for_in_every_row),
        job_test(lags_reach_across_missing_values),
        job_test(regress_and_cluster_say_which_rows_they_drop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
