/* Large regressions and clusterings can be cancelled, and are refused if memory is short. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "tests/support/job.h"
#include "tests/support/testing.h"

static void load_noise(job *j, size_t rows, int count) {
    double *x = malloc(rows * count * sizeof *x);
    require(x);
    chd_random random = chd_random_stream(1, 0);
    for (size_t i = 0; i < rows * count; i++) {
        x[i] = chd_random_unit(&random);
    }
    job_load(j, x, rows, count, NULL);
    free(x);
}

static bool stop_at(void *user, const char *stage, double done, double best_score) {
    (void)done, (void)best_score;
    return strcmp(stage, user) != 0;
}

static void large_cross_products_can_be_cancelled(void **state) {
    job *j = *state;
    load_noise(j, 1200, 500);
    chd_on_progress(j->context, stop_at, (char[]){"summing products"});
    assert_refused(j, job_run(j, chd_regress, "response=x0"), CHD_ERROR_CANCELLED, "summing");
    assert_refused(j, job_learn(j, ""), CHD_ERROR_CANCELLED, "summing");
}

static void many_lags_can_be_cancelled(void **state) {
    job *j = *state;
    require(!chd_set(j->context, "lags", "300"));
    load_noise(j, 2300, 3);
    chd_on_progress(j->context, stop_at, (char[]){"fitting the regression"});
    assert_refused(j, job_learn(j, ""), CHD_ERROR_CANCELLED, "fitting the regression");
}

/* Only the first chain makes a trial, and that without a sweep. */
static void a_cancelled_clustering_ends_with_allowed_groups(void **state) {
    job *j = *state;
    load_noise(j, 300, 40);
    chd_on_progress(j->context, stop_at, (char[]){"searching"});
    assert_int_equal(job_run(j, chd_cluster, "min-groups=2;max-groups=2;threads=1"), CHD_OK);
    assert_near(job_number(j, "groups"), 2, 0);
    assert_near(job_number(j, "chains_at_best"), 1, 0);
    assert_true(job_number(j, "steps") <= 2 * 300 * 15);
}

static void memory_is_checked_before_the_work(void **state) {
    job *j = *state;
    load_noise(j, 20, 3000);
    assert_refused(j, job_run(j, chd_regress, "response=x0;memory=80M"), CHD_ERROR_LIMIT, "80 MB");
    load_noise(j, 500, 200);
    assert_refused(j, job_run(j, chd_cluster, "memory=50M"), CHD_ERROR_LIMIT, "50 MB");
    load_noise(j, 50, 3);
    assert_int_equal(job_run(j, chd_regress, "response=x0;memory=50M"), CHD_OK);
    assert_int_equal(job_run(j, chd_cluster, "memory=50M"), CHD_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(large_cross_products_can_be_cancelled),
        job_test(many_lags_can_be_cancelled),
        job_test(a_cancelled_clustering_ends_with_allowed_groups),
        job_test(memory_is_checked_before_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
