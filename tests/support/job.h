/* `learn` and `score` through the public API, with what they said. */
#ifndef CHD_TESTS_SUPPORT_JOB_H
#define CHD_TESTS_SUPPORT_JOB_H

#include "chordata.h"

/* Owns its handles. */
typedef struct job {
    chd_context *context;
    chd_data *data;
    chd_result *result;
    char notes[8192]; /* of reading and of the last run, a line each; warnings begin "warning: " */
} job;

/* For cmocka_unit_test_setup_teardown; the state is a job. */
int job_setup(void **state);
int job_teardown(void **state);
#define job_test(test) cmocka_unit_test_setup_teardown(test, job_setup, job_teardown)

/* Options are written "name=value;name=value". They last for that call alone. */

void job_read(job *j, const char *path, const char *options);

/* Variables x0, x1 and so on, column after column. Where is_discrete[v] is set, the numbers are
 * codes below 26. It may be NULL. */
void job_load(job *j, const double *columns, size_t rows, int count, const bool *is_discrete);

/* The same with every type stated, so that nothing is checked, transformed or left out. */
void job_load_as_given(job *j, const double *columns, size_t rows, int count,
                       const bool *is_discrete);

chd_status job_run(job *j, chd_status task(chd_context *, const chd_data *, chd_result **),
                   const char *options);
chd_status job_learn(job *j, const char *options);
chd_status job_score(job *j, const char *options);

double job_number(const job *j, const char *key);
const char *job_model(const job *j);

/* A member of the edge between two variables, or NaN if they are not joined. */
double job_edge(const job *j, const char *from, const char *to, const char *key);

#define assert_refused(j, status, expected, words)                                                 \
    do {                                                                                           \
        assert_int_equal(status, expected);                                                        \
        assert_null((j)->result);                                                                  \
        assert_contains(chd_message((j)->context), words);                                         \
    } while (0)

#endif
