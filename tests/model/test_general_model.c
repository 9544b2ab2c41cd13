/* Saved Gaussian models on graphs that are not chordal, against dense linear algebra. */
#include <gsl/gsl_cdf.h>
#include <lapacke.h>

#include "engine/data/data.h"
#include "model/inference.h"
#include "tests/support/job.h"
#include "tests/support/testing.h"

enum {
    P = 12,
    ROWS = 60,
    WIDTH = 4
};

typedef struct normal {
    double means[P], covariance[P][P];
} normal;

typedef struct subject {
    double columns[P][ROWS];
    chd_edges graphs[2]; /* a grid, and a path */
    chd_model *model;
    chd_predictive *predictive;
    chd_inference *inference;
} subject;

static void make_subject(job *j, subject *s) {
    chd_random random = chd_random_stream(3, 0);
    *s = (subject){0};
    for (int i = 0; i < ROWS; i++) {
        double z = 0;
        for (int v = 0; v < P; v++) {
            z = 0.8 * z + gsl_cdf_ugaussian_Pinv(chd_random_unit(&random));
            s->columns[v][i] = (v + 1) * z + 10 * v;
        }
    }
    job_load(j, *s->columns, ROWS, P, NULL);
    for (int v = 1; v < P; v++) {
        require(v % WIDTH == 0 || chd_edges_add(&s->graphs[0], v - 1, v) == CHD_OK);
        require(v < WIDTH || chd_edges_add(&s->graphs[0], v - WIDTH, v) == CHD_OK);
        require(chd_edges_add(&s->graphs[1], v - 1, v) == CHD_OK);
    }
    chd_edges_sort(&s->graphs[0]);
}

/* By way of the file's text. The path has the rest of the weight. */
static void open_model(job *j, subject *s, const char *predictive, double grid_weight) {
    chd_weighted_graph graphs[] = {{&s->graphs[0], grid_weight / 2},
                                   {&s->graphs[1], 1 - grid_weight},
                                   {&s->graphs[0], grid_weight / 2}};
    chd_model_source source = {.data = j->data, .graphs = graphs, .graph_count = 3};
    char *text = NULL;
    require(chd_model_fit(&(chd_reporter){0}, &source, &s->model) == CHD_OK);
    require(chd_model_text(j->context, s->model, &text) == CHD_OK);
    chd_model_free(s->model);
    assert_contains(text, "\"version\": 2");
    require(chd_model_from_text(j->context, text, &s->model) == CHD_OK);
    free(text);
    assert_int_equal(s->model->graph_count, grid_weight < 1 ? 2 : 1);
    require(chd_predictive_new(&(chd_reporter){0}, s->model,
                               (chd_predictive_settings){predictive, 1, NULL},
                               &s->predictive) == CHD_OK);
    require(chd_inference_new(s->predictive, &s->inference) == CHD_OK);
}

static void clear(subject *s) {
    chd_inference_free(s->inference);
    chd_predictive_free(s->predictive);
    chd_model_free(s->model);
    chd_edges_clear(&s->graphs[0]);
    chd_edges_clear(&s->graphs[1]);
}

static normal sample_moments(const subject *s, double ridge) {
    normal sample = {0};
    for (int i = 0; i < P * ROWS; i++) {
        sample.means[i / ROWS] += s->columns[i / ROWS][i % ROWS] / ROWS;
    }
    for (int u = 0; u < P; u++) {
        for (int i = 0; i < P * ROWS; i++) {
            int v = i / ROWS;
            sample.covariance[u][v] += (s->columns[u][i % ROWS] - sample.means[u]) *
                                       (s->columns[v][i % ROWS] - sample.means[v]) / ROWS *
                                       (u == v ? 1 + ridge : 1);
        }
    }
    return sample;
}

/* Adds sign times the inverse of an edge's block of a covariance to the precision matrix. */
static void add_inverse(const normal *n, chd_edge e, double sign, double precision[P][P]) {
    double a = n->covariance[e.u][e.u], b = n->covariance[e.u][e.v], c = n->covariance[e.v][e.v];
    precision[e.u][e.u] += sign * c / (a * c - b * b);
    precision[e.v][e.v] += sign * a / (a * c - b * b);
    precision[e.v][e.u] = precision[e.u][e.v] -= sign * b / (a * c - b * b);
}

/* Iterative proportional scaling (Speed and Kiiveri 1986), with a dense inverse at each step. */
static normal fit_densely(const subject *s, const chd_edges *edges, double ridge) {
    normal sample = sample_moments(s, ridge), fit = sample;
    double precision[P][P] = {{0}};
    for (int v = 0; v < P; v++) {
        precision[v][v] = 1 / sample.covariance[v][v];
    }
    for (size_t step = 0; step < 200 * edges->count; step++) {
        memcpy(fit.covariance, precision, sizeof precision);
        require(LAPACKE_dpotrf(LAPACK_ROW_MAJOR, 'U', P, *fit.covariance, P) == 0);
        require(LAPACKE_dpotri(LAPACK_ROW_MAJOR, 'U', P, *fit.covariance, P) == 0);
        add_inverse(&sample, edges->items[step % edges->count], 1, precision);
        add_inverse(&fit, edges->items[step % edges->count], -1, precision);
    }
    for (int u = 0; u < P; u++) {
        for (int v = 0; v < u; v++) {
            fit.covariance[u][v] = fit.covariance[v][u];
        }
    }
    return fit;
}

/* Conditions on each observed value in turn, and returns their log density. */
static double condition(normal *n, const double *row) {
    double log_density = 0;
    for (int w = 0; w < P; w++) {
        if (isnan(row[w])) {
            continue;
        }
        normal old = *n;
        double variance = old.covariance[w][w], residual = row[w] - old.means[w];
        log_density -= (log(2 * M_PI * variance) + residual * residual / variance) / 2;
        for (int u = 0; u < P; u++) {
            n->means[u] += old.covariance[u][w] / variance * residual;
            for (int v = 0; v < P; v++) {
                n->covariance[u][v] -= old.covariance[u][w] * old.covariance[w][v] / variance;
            }
        }
    }
    return log_density;
}

static int hide_some(const subject *s, int trial, double *row, int *missing) {
    chd_random random = chd_random_stream(5, (uint64_t)trial);
    int count = 0;
    for (int v = 0; v < P; v++) {
        row[v] = s->columns[v][trial];
        if (chd_random_unit(&random) < trial / (ROWS - 1.0)) {
            row[missing[count++] = v] = NAN;
        }
    }
    return count;
}

static void check_conditionals(job *j, const char *predictive, double ridge) {
    subject s;
    make_subject(j, &s);
    open_model(j, &s, predictive, 1);
    normal fit = fit_densely(&s, &s.graphs[0], ridge);
    for (int trial = 0; trial < ROWS; trial++) {
        double row[P], covariance[P * P];
        int missing[P], m = hide_some(&s, trial, row, missing);
        normal given = fit;
        chd_posterior posterior;
        require(chd_infer_covariance(s.inference, row, NULL, &posterior, covariance) == CHD_OK);
        assert_near(posterior.log_likelihood, condition(&given, row), 1e-7);
        for (int i = 0; i < m * m; i++) {
            assert_near(posterior.means[missing[i / m]], given.means[missing[i / m]], 1e-6);
            assert_near(covariance[i], given.covariance[missing[i / m]][missing[i % m]], 1e-6);
        }
    }
    clear(&s);
}

static void test_map_is_the_maximum_likelihood_fit(void **state) {
    check_conditionals(*state, "map", 0);
}

static void test_half_fits_the_graph_to_the_ridged_covariance(void **state) {
    check_conditionals(*state, "half", 1.0 / (ROWS - 1));
}

static void test_chordal_and_general_graphs_mix(void **state) {
    subject s;
    make_subject(*state, &s);
    open_model(*state, &s, "map", 0.25);
    normal fits[] = {fit_densely(&s, &s.graphs[0], 0), fit_densely(&s, &s.graphs[1], 0)};
    for (int trial = 0; trial < ROWS; trial++) {
        double row[P], log_likelihood = NAN;
        hide_some(&s, trial, row, (int[P]){0});
        normal grid = fits[0], path = fits[1];
        require(chd_infer(s.inference, row, &log_likelihood) == CHD_OK);
        assert_near(log_likelihood,
                    log(0.25 * exp(condition(&grid, row)) + 0.75 * exp(condition(&path, row))),
                    1e-7);
    }
    clear(&s);
}

static void test_draws_have_the_fitted_covariance(void **state) {
    enum {
        DRAWS = 40000
    };
    subject s;
    make_subject(*state, &s);
    open_model(*state, &s, "map", 1);
    normal fit = fit_densely(&s, &s.graphs[0], 0), drawn = {0};
    chd_random random = chd_random_stream(1, 0);
    for (int i = 0; i < DRAWS; i++) {
        double row[P];
        require(chd_draw_row(s.inference, row, &random) == CHD_OK);
        for (int u = 0; u < P; u++) {
            for (int v = 0; v < P; v++) {
                drawn.covariance[u][v] += (row[u] - fit.means[u]) * (row[v] - fit.means[v]) / DRAWS;
            }
        }
    }
    for (int u = 0; u < P; u++) {
        for (int v = 0; v < P; v++) {
            double error = sqrt(2 * fit.covariance[u][u] * fit.covariance[v][v] / DRAWS);
            assert_true(fabs(drawn.covariance[u][v] - fit.covariance[u][v]) < 5 * error);
        }
    }
    clear(&s);
}

static void test_the_saved_model_has_the_likelihood_that_score_reports(void **state) {
    job *j = *state;
    subject s;
    make_subject(j, &s);
    require(job_score(j, "graph=[x0 x1][x1 x2][x2 x3][x3 x4][x4 x0][x4 x5 x6]") == CHD_OK);
    require(chd_model_new(j->context, j->result, &s.model) == CHD_OK);
    chd_reporter reporter = {0};
    assert_int_equal(chd_predictive_new(&reporter, s.model,
                                        (chd_predictive_settings){"evidence", 1, NULL},
                                        &s.predictive),
                     CHD_ERROR_OPTION);
    require(chd_predictive_new(&reporter, s.model, (chd_predictive_settings){"map", 1, NULL},
                               &s.predictive) == CHD_OK);
    require(chd_inference_new(s.predictive, &s.inference) == CHD_OK);
    double total = 0;
    for (int i = 0; i < ROWS; i++) {
        double row[P], log_likelihood = NAN;
        for (int v = 0; v < P; v++) {
            row[v] = s.columns[v][i];
        }
        require(chd_infer(s.inference, row, &log_likelihood) == CHD_OK);
        total += log_likelihood;
    }
    assert_near(total, job_number(j, "log_likelihood"), 1e-8);
    clear(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(test_map_is_the_maximum_likelihood_fit),
        job_test(test_half_fits_the_graph_to_the_ridged_covariance),
        job_test(test_chordal_and_general_graphs_mix),
        job_test(test_draws_have_the_fitted_covariance),
        job_test(test_the_saved_model_has_the_likelihood_that_score_reports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
