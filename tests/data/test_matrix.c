/* The check that a covariance matrix is semidefinite, on one that takes several panels. */
#include "tests/support/job.h"
#include "tests/support/testing.h"

enum {
    SIZE = 750
};

static double matrix[SIZE][SIZE];

static chd_status load(job *j) {
    for (int v = 0; v < SIZE; v++) {
        matrix[v][v] = 1;
    }
    return chd_data_from_covariance(j->context, SIZE, NULL, &matrix[0][0], 5000, &j->data);
}

static bool refuse(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

static void the_check_can_be_cancelled(void **state) {
    job *j = *state;
    chd_on_progress(j->context, refuse, NULL);
    assert_int_equal(load(j), CHD_ERROR_CANCELLED);
}

/* No variable has correlations of 0.8 with two that are uncorrelated. */
static void the_first_impossible_variable_is_named(void **state) {
    job *j = *state;
    matrix[0][299] = matrix[299][0] = matrix[200][299] = matrix[299][200] = 0.8;
    assert_int_equal(load(j), CHD_ERROR_DATA);
    assert_contains(chd_message(j->context), "correlations of 'V300'");
}

int main(void) {
    const struct CMUnitTest tests[] = {job_test(the_check_can_be_cancelled),
                                       job_test(the_first_impossible_variable_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
