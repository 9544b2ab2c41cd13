/* The Monte Carlo criterion against the closed forms, and its standard error against its spread. */
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_psi.h>

#include "tests/support/job.h"
#include "tests/support/testing.h"

enum {
    ROWS = 20,
    K = 3,    /* responses */
    CELLS = 6 /* of the table */
};

/* Responses on an intercept and perhaps one predictor, or a table, with the draws in hand. */
typedef struct model {
    gsl_rng *generator;
    double responses[K * ROWS], predictor[ROWS];
    int q;
    double slopes[2][K], residuals[K * K]; /* least squares, and the sums left */
    double root[K * K], coefficients[2][K];
    double x, y[K];

    double alphas[CELLS], probabilities[CELLS];
    int cell;

    double level, memory;
    int calls_left;
} model;

static gsl_rng *generator;

static model fitted_regression(int q) {
    model m = {generator, .q = q};
    double squares = 0;
    for (int i = 0; i < ROWS; i++) {
        m.predictor[i] = i - (ROWS - 1) / 2.0;
        squares += m.predictor[i] * m.predictor[i];
    }
    for (int v = 0; v < K; v++) {
        for (int i = 0; i < ROWS; i++) {
            double y = m.responses[v * ROWS + i] =
                gsl_ran_ugaussian(generator) + (v ? m.responses[i] : 0.2 * m.predictor[i]);
            m.slopes[0][v] += y / ROWS;
            m.slopes[1][v] += (q - 1) * y * m.predictor[i] / squares;
        }
    }
    for (int at = 0; at < K * K * ROWS; at++) {
        int u = at % K, v = at / K % K, i = at / (K * K);
        m.residuals[u * K + v] +=
            (m.responses[u * ROWS + i] - m.slopes[0][u] - m.slopes[1][u] * m.predictor[i]) *
            (m.responses[v * ROWS + i] - m.slopes[0][v] - m.slopes[1][v] * m.predictor[i]);
    }
    return m;
}

/* Σ⁻¹ is Wishart with n − q degrees of freedom; given Σ, each row of coefficients is normal. */
static bool draw_regression(void *user) {
    model *m = user;
    double scale[K * K], work[K * K];
    memcpy(scale, m->residuals, sizeof scale);
    gsl_matrix_view s = gsl_matrix_view_array(scale, K, K), w = gsl_matrix_view_array(work, K, K);
    gsl_matrix_view root = gsl_matrix_view_array(m->root, K, K);
    gsl_linalg_cholesky_decomp1(&s.matrix);
    gsl_linalg_cholesky_invert(&s.matrix);
    gsl_linalg_cholesky_decomp1(&s.matrix);
    gsl_ran_wishart(m->generator, ROWS - m->q, &s.matrix, &root.matrix, &w.matrix);
    gsl_linalg_cholesky_decomp1(&root.matrix);
    gsl_linalg_cholesky_invert(&root.matrix);
    gsl_linalg_cholesky_decomp1(&root.matrix);
    const double spreads[] = {sqrt(ROWS), sqrt(ROWS * (ROWS * ROWS - 1) / 12.0)};
    for (int c = 0; c < m->q; c++) {
        memcpy(m->coefficients[c], m->slopes[c], sizeof m->slopes[c]);
        for (int u = 0; u < K; u++) {
            double z = gsl_ran_ugaussian(m->generator) / spreads[c];
            for (int v = u; v < K; v++) {
                m->coefficients[c][v] += m->root[v * K + u] * z;
            }
        }
    }
    return true;
}

static bool draw_response(void *user) {
    model *m = user;
    double z[K];
    m->x = m->predictor[gsl_rng_uniform_int(m->generator, ROWS)];
    for (int v = 0; v < K; v++) {
        z[v] = gsl_ran_gaussian_ziggurat(m->generator, 1);
        m->y[v] = m->coefficients[0][v] + m->coefficients[1][v] * m->x;
        for (int u = 0; u <= v; u++) {
            m->y[v] += m->root[v * K + u] * z[u];
        }
    }
    return true;
}

static double response_density(void *user) {
    const model *m = user;
    double z[K], sum = 0;
    for (int v = 0; v < K; v++) {
        z[v] = m->y[v] - m->coefficients[0][v] - m->coefficients[1][v] * m->x;
        for (int u = 0; u < v; u++) {
            z[v] -= m->root[v * K + u] * z[u];
        }
        z[v] /= m->root[v * K + v];
        sum -= z[v] * z[v] / 2 + log(m->root[v * K + v] * sqrt(2 * M_PI));
    }
    return sum;
}

static chd_status estimate(job *j, chd_draw_callback *draw_parameters, chd_draw_callback *draw_data,
                           chd_log_density_callback *log_density, model *m, double parameters) {
    chd_result_free(j->result);
    return chd_monte_carlo(j->context, draw_parameters, draw_data, log_density, m, ROWS, parameters,
                           &j->result);
}

/* The error must also be small, or agreement would show nothing. */
static void assert_agrees(const job *j, double closed_form) {
    double error = job_number(j, "standard_error");
    assert_true(error > job_number(j, "standard_error_from_data") && error < 0.2);
    assert_near(job_number(j, "score"), closed_form, 3 * error);
}

static void it_agrees_with_the_score_of_a_gaussian_set(void **state) {
    job *j = *state;
    model m = fitted_regression(1);
    job_load(j, m.responses, ROWS, K, NULL);
    require(job_score(j, "score=bec;graph=[x0 x1 x2]") == CHD_OK);
    double closed_form = job_number(j, "score");
    require(estimate(j, draw_regression, draw_response, response_density, &m, 6) == CHD_OK);
    assert_agrees(j, closed_form);
}

static void it_agrees_with_the_closed_form_of_a_regression(void **state) {
    job *j = *state;
    model m = fitted_regression(2);
    require(chd_set(j->context, "cost", "bic") == CHD_OK);
    require(estimate(j, draw_regression, draw_response, response_density, &m, 12) == CHD_OK);
    gsl_matrix_view sums = gsl_matrix_view_array(m.residuals, K, K);
    gsl_linalg_cholesky_decomp1(&sums.matrix);
    double closed_form = -12 * log(ROWS) / 2;
    for (int i = 0; i < K; i++) {
        closed_form -=
            ROWS / 2.0 *
            (1 + log(M_PI) + 2 * log(m.residuals[i * K + i]) - gsl_sf_psi((ROWS - 2 - i) / 2.0));
    }
    assert_agrees(j, closed_form);
}

static bool draw_table(void *user) {
    model *m = user;
    gsl_ran_dirichlet(m->generator, CELLS, m->alphas, m->probabilities);
    return true;
}

static bool draw_cell(void *user) {
    model *m = user;
    double left = gsl_rng_uniform(m->generator);
    for (m->cell = 0; m->cell < CELLS - 1 && left >= m->probabilities[m->cell]; m->cell++) {
        left -= m->probabilities[m->cell];
    }
    return true;
}

static double cell_density(void *user) {
    const model *m = user;
    return log(m->probabilities[m->cell]);
}

static void it_agrees_with_the_score_of_a_table(void **state) {
    job *j = *state;
    const int counts[CELLS] = {9, 0, 3, 1, 5, 2};
    double columns[2 * ROWS];
    model m = {.generator = generator};
    for (int cell = 0, row = 0; cell < CELLS; cell++) {
        m.alphas[cell] = counts[cell] + 1.0 / CELLS;
        for (int i = 0; i < counts[cell]; i++, row++) {
            columns[row] = cell % 2, columns[ROWS + row] = cell % 3;
        }
    }
    job_load(j, columns, ROWS, 2, (const bool[]){true, true});
    require(job_score(j, "score=bec;graph=[x0 x1]") == CHD_OK);
    double closed_form = job_number(j, "score");
    require(estimate(j, draw_table, draw_cell, cell_density, &m, CELLS - 1) == CHD_OK);
    assert_agrees(j, closed_form);
}

/* A Markov chain of standard normals, whose "log density" is the chain's level plus noise. */
static bool draw_level(void *user) {
    model *m = user;
    m->level = m->memory * m->level +
               gsl_ran_gaussian_ziggurat(m->generator, sqrt(1 - m->memory * m->memory));
    return true;
}

static bool draw_noise(void *user) {
    model *m = user;
    m->x = gsl_ran_gaussian_ziggurat(m->generator, 1);
    return --m->calls_left != 0;
}

static double level_and_noise(void *user) {
    const model *m = user;
    return m->level + m->x;
}

static void the_error_allows_for_a_markov_chain(void **state) {
    job *j = *state;
    require(chd_set(j->context, "data-draws", "2") == CHD_OK);
    require(chd_set(j->context, "parameter-draws", "5003") == CHD_OK);
    for (int sticky = 0; sticky < 2; sticky++) {
        model m = {generator, .memory = 0.8 * sticky};
        double variance = 0, truth = (1 + m.memory) / (1 - m.memory) + 0.5;
        for (int run = 0; run < 30; run++) {
            require(estimate(j, draw_level, draw_noise, level_and_noise, &m, 0) == CHD_OK);
            variance += pow(job_number(j, "standard_error") / ROWS, 2) * 5003 / 30;
        }
        assert_near(variance / truth, 1, 0.15);
        assert_near(job_number(j, "standard_error_from_data"), ROWS * sqrt(0.5 / 5003), 0.01);
    }
}

static bool stop_at_once(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

static void faults_are_named(void **state) {
    job *j = *state;
    model m = {generator, .calls_left = 450};
    assert_refused(j, estimate(j, draw_level, draw_noise, level_and_noise, &m, 1), CHD_ERROR_DATA,
                   "at parameter draw 3, the callback that draws data failed");
    assert_refused(j, estimate(j, draw_level, draw_noise, cell_density, &m, 1), CHD_ERROR_DATA,
                   "not finite");
    assert_refused(j, estimate(j, draw_level, NULL, cell_density, &m, 1), CHD_ERROR_OPTION,
                   "all three callbacks");
    assert_refused(j, estimate(j, draw_level, draw_noise, level_and_noise, &m, NAN),
                   CHD_ERROR_OPTION, "count of parameters");
    chd_on_progress(j->context, stop_at_once, NULL);
    assert_refused(j, estimate(j, draw_level, draw_noise, level_and_noise, &m, 1),
                   CHD_ERROR_CANCELLED, "stopped");
    require(chd_set(j->context, "seed", "2") == CHD_OK);
    assert_refused(j, estimate(j, draw_level, draw_noise, level_and_noise, &m, 1), CHD_ERROR_OPTION,
                   "--seed does not apply");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(it_agrees_with_the_score_of_a_gaussian_set),
        job_test(it_agrees_with_the_closed_form_of_a_regression),
        job_test(it_agrees_with_the_score_of_a_table),
        job_test(the_error_allows_for_a_markov_chain),
        job_test(faults_are_named),
    };
    generator = gsl_rng_alloc(gsl_rng_mt19937);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gsl_rng_free(generator);
    return failures;
}
