/* Predictives against their definitions, and message passing against sums and integrals. */
#include <gsl/gsl_cdf.h>
#include <lapacke.h>

#include "data/read/stated.h"
#include "engine/data/data.h"
#include "model/inference.h"
#include "tests/support/job.h"
#include "tests/support/testing.h"

enum {
    MAX = 5,
    ROWS = 40,
    REACH = 10
};

typedef struct subject {
    int count, levels[MAX];
    double columns[MAX * (ROWS + 1)];
    chd_model *model;
    chd_predictive *predictive;
    chd_inference *inference;
} subject;

/* `levels` has a digit for each variable, 0 if continuous. Each leans on the one before. */
static void make_rows(job *j, subject *s, const char *levels, size_t rows) {
    chd_random random = chd_random_stream(7, 0);
    bool is_discrete[MAX] = {0};
    *s = (subject){.count = (int)strlen(levels)};
    for (size_t i = 0; i < rows; i++) {
        double z = 0;
        for (int v = 0; v < s->count; v++) {
            int r = s->levels[v] = levels[v] - '0';
            is_discrete[v] = r > 0;
            z = 0.5 * z + gsl_cdf_ugaussian_Pinv(chd_random_unit(&random));
            s->columns[v * rows + i] = r == 0          ? z
                                       : i < (size_t)r ? (double)i
                                                       : floor(r * gsl_cdf_ugaussian_P(z));
        }
    }
    job_load(j, s->columns, rows, s->count, is_discrete);
}

static void clear(subject *s) {
    chd_inference_free(s->inference);
    chd_predictive_free(s->predictive);
    chd_model_free(s->model);
}

/* `second` may be NULL; otherwise it has twice the weight. */
static void fit(job *j, subject *s, const char *predictive, const char *first, const char *second) {
    chd_edges edges[2] = {{0}};
    for (int g = 0; g < (second ? 2 : 1); g++) {
        require(chd_set(j->context, "graph", g ? second : first) == CHD_OK);
        require(chd_stated_edges(j->context, j->data, "graph", &edges[g]) == CHD_OK);
    }
    chd_weighted_graph graphs[] = {{&edges[0], 1}, {&edges[1], second ? 2 : 0}};
    chd_model_source source = {.data = j->data, .graphs = graphs, .graph_count = 2};
    require(chd_model_fit(&(chd_reporter){0}, &source, &s->model) == CHD_OK);
    require(chd_predictive_new(&(chd_reporter){0}, s->model,
                               (chd_predictive_settings){predictive, 1, NULL},
                               &s->predictive) == CHD_OK);
    require(chd_inference_new(s->predictive, &s->inference) == CHD_OK);
    chd_edges_clear(&edges[0]);
    chd_edges_clear(&edges[1]);
}

static double density(const subject *s, const double *row) {
    double log_likelihood = NAN;
    require(chd_infer(s->inference, row, &log_likelihood) == CHD_OK);
    return exp(log_likelihood);
}

/* Weighted sums over complete rows: of 1, each value, each product, and each level. */
typedef struct sums {
    double total, first[MAX], second[MAX][MAX], levels[MAX][10];
} sums;

static void add_row(const subject *s, const double *row, double weight, sums *to) {
    to->total += weight;
    for (int u = 0; u < s->count; u++) {
        to->first[u] += weight * row[u];
        to->levels[u][s->levels[u] ? (int)row[u] : 0] += weight;
        for (int v = 0; v < s->count; v++) {
            to->second[u][v] += weight * row[u] * row[v];
        }
    }
}

/* The trapezium rule converges faster than any power on normal densities. With a mean for
 * each of many cells they are narrow, and need a finer step. */
static void complete(const subject *s, double *row, int v, double weight, sums *to) {
    if (v == s->count) {
        add_row(s, row, weight * density(s, row), to);
    } else if (!isnan(row[v])) {
        complete(s, row, v + 1, weight, to);
    } else {
        double step = s->levels[v] ? 1 : s->model->cliques->discrete > 3 ? 0.125 : 0.5;
        for (int i = 0; i < (s->levels[v] ? s->levels[v] : 2 * REACH / step); i++) {
            row[v] = s->levels[v] ? i : step * i - REACH;
            complete(s, row, v + 1, weight * step, to);
        }
        row[v] = NAN;
    }
}

static double covariance_in(const sums *all, int u, int v) {
    return all->second[u][v] / all->total - all->first[u] * all->first[v] / all->total / all->total;
}

static void check_missing_values(const subject *s, const double *row, const sums *all,
                                 double tolerance) {
    chd_posterior posterior;
    double covariance[MAX * MAX];
    int missing_cells[MAX], m = 0;
    bool is_normal = true;
    require(chd_infer_covariance(s->inference, row, NULL, &posterior, covariance) == CHD_OK);
    for (int v = 0; v < s->count; v++) {
        for (int x = 0; isnan(row[v]) && x < s->levels[v]; x++) {
            assert_near(posterior.probabilities[v][x], all->levels[v][x] / all->total, tolerance);
            is_normal = false;
        }
        if (isnan(row[v]) && s->levels[v] == 0) {
            assert_near(posterior.means[v], all->first[v] / all->total, tolerance);
            assert_near(posterior.variances[v], covariance_in(all, v, v), tolerance);
            missing_cells[m++] = v;
        }
    }
    for (int i = 0; i < m * m; i++) {
        if (is_normal || !isnan(covariance[i])) {
            assert_near(covariance[i],
                        covariance_in(all, missing_cells[i / m], missing_cells[i % m]), tolerance);
        }
    }
}

static void check_every_pattern(const subject *s) {
    for (int pattern = 0; pattern < 1 << s->count; pattern++) {
        double row[MAX] = {0};
        for (int v = 0; v < s->count; v++) {
            row[v] = pattern >> v & 1 ? NAN : s->columns[v * ROWS + pattern];
        }
        sums all = {0};
        complete(s, row, 0, 1, &all);
        assert_near(density(s, row) / all.total, 1, 1e-8);
        if (pattern + 1 == 1 << s->count) {
            assert_near(all.total, 1, 1e-8);
        }
        check_missing_values(s, row, &all, 1e-7);
    }
}

static void test_missing_values_equal_brute_force(void **state) {
    static const char *const cases[][4] = {
        {"23232", "half", "[x0 x1 x2][x1 x2 x3][x3 x4]", NULL},
        {"23232", "map", "[x0 x1 x2][x1 x2 x3]", "[x0 x4][x4 x2][x2 x1][x1 x3]"},
        {"23232", "evu", "[x0 x1][x2 x3 x4]", "[]"},
        {"23232", "bdeu", "[x0 x1 x2 x3][x3 x4]", NULL},
        {"23232", "evj", "[x0 x3 x2][x3 x2 x4][x3 x1]", NULL},
        {"66662", "half", "[x0 x1 x2 x3][x1 x2 x3 x4]", NULL}, /* too sparse to spread out */
        {"66662", "map", "[x0 x1 x2 x3][x1 x2 x3 x4]", NULL},
        {"66660", "half", "[x0 x1 x2 x3][x1 x2 x3 x4]", NULL},
        {"000", "half", "[x0 x1][x1 x2]", "[x0 x1 x2]"},
        {"000", "map", "[x0 x2][x1 x2]", NULL},
        {"02030", "half", "[x1 x3 x2][x3 x2 x4][x2 x0]", "[x1 x3 x0 x2][x3 x4]"},
        {"2020", "map", "[x0 x1][x0 x2][x2 x3]", NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        subject s;
        make_rows(*state, &s, cases[i][0], ROWS);
        fit(*state, &s, cases[i][1], cases[i][2], cases[i][3]);
        check_every_pattern(&s);
        clear(&s);
    }
}

static void test_draws_follow_the_posterior(void **state) {
    subject s;
    make_rows(*state, &s, "02030", ROWS);
    fit(*state, &s, "half", "[x1 x3 x2][x3 x2 x4][x2 x0]", "[x1 x3 x0 x2][x3 x4]");
    const double rows[][MAX] = {{NAN, NAN, NAN, NAN, NAN},
                                {2, NAN, NAN, NAN, NAN},
                                {NAN, 1, NAN, NAN, -2},
                                {NAN, 0, NAN, 2, 1}};
    chd_random random = chd_random_stream(1, 0);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        sums all = {0};
        for (int draw = 0; draw < 40000; draw++) {
            double row[MAX];
            require(chd_draw_missing(s.inference, memcpy(row, rows[i], sizeof row), &random) ==
                    CHD_OK);
            add_row(&s, row, 1, &all);
        }
        check_missing_values(&s, rows[i], &all, 0.04);
    }
    clear(&s);
}

static double count_matches(const subject *s, const double *row, int first, int last) {
    double count = 0;
    for (int i = 0; i < ROWS; i++) {
        bool matches = true;
        for (int v = first; v <= last; v++) {
            matches = matches && s->columns[v * ROWS + i] == row[v];
        }
        count += matches;
    }
    return count;
}

static void test_counts_are_smoothed_as_defined(void **state) {
    const char *names[] = {"map", "half", "evu"};
    const double row[] = {1, 2, 0};
    subject s;
    for (int i = 0; i < 3; i++) {
        make_rows(*state, &s, "232", ROWS);
        fit(*state, &s, names[i], "[x0 x1][x1 x2]", NULL);
        double a = i / 2.0, hub = count_matches(&s, row, 1, 1);
        double leaves = (count_matches(&s, row, 0, 1) + a) * (count_matches(&s, row, 1, 2) + a);
        assert_near(density(&s, row), (hub + a) / (ROWS + 3 * a) * leaves / pow(hub + 2 * a, 2),
                    1e-14);
        clear(&s);
    }
    make_rows(*state, &s, "232", ROWS);
    fit(*state, &s, "evj", "[x0 x1 x2]", NULL);
    assert_near(density(&s, row), (count_matches(&s, row, 0, 2) + 0.5) / (ROWS + 6), 1e-14);
    clear(&s);
}

/* Naive Bayes on three binary variables, with x0 the class and each probability sin² of an angle.
 */
static double cell_probability(const double *angles, int cell) {
    double probability = 1;
    for (int v = 0; v < 3; v++) {
        double one = pow(sin(angles[v ? 2 * v - 1 + (cell & 1) : 0]), 2);
        probability *= cell >> v & 1 ? one : 1 - one;
    }
    return probability;
}

/* The root of the determinant of the Fisher information, by central differences. */
static double jeffreys_density(double *angles) {
    double scaled[8][5], information[25] = {0}, root = 1;
    for (int cell = 0; cell < 8; cell++) {
        for (int i = 0; i < 5; i++) {
            double angle = angles[i];
            angles[i] = angle + 1e-6;
            double above = cell_probability(angles, cell);
            angles[i] = angle - 1e-6;
            double below = cell_probability(angles, cell);
            angles[i] = angle;
            scaled[cell][i] = (above - below) / 2e-6 / sqrt(cell_probability(angles, cell));
        }
        for (int i = 0; i < 25; i++) {
            information[i] += scaled[cell][i / 5] * scaled[cell][i % 5];
        }
    }
    require(LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', 5, information, 5) == 0);
    for (int i = 0; i < 25; i += 6) {
        root *= information[i];
    }
    return root;
}

static void test_evj_equals_integration_under_the_fisher_prior(void **state) {
    enum {
        FEW = 6,
        NODES = 5
    }; /* the midpoint rule is then exact */
    subject s;
    make_rows(*state, &s, "222", FEW);
    fit(*state, &s, "evj", "[x0 x1][x0 x2]", NULL);
    double evidence = 0, joint[8] = {0};
    for (int point = 0; point < NODES * NODES * NODES * NODES * NODES; point++) {
        double angles[5];
        for (int i = 0, rest = point; i < 5; i++, rest /= NODES) {
            angles[i] = (rest % NODES + 0.5) * M_PI / 2 / NODES;
        }
        double weight = jeffreys_density(angles);
        for (int i = 0; i < FEW; i++) {
            weight *= cell_probability(
                angles, (int)(s.columns[i] + 2 * s.columns[FEW + i] + 4 * s.columns[2 * FEW + i]));
        }
        evidence += weight;
        for (int cell = 0; cell < 8; cell++) {
            joint[cell] += weight * cell_probability(angles, cell);
        }
    }
    for (int cell = 0; cell < 8; cell++) {
        assert_near(density(&s, (double[]){cell & 1, cell >> 1 & 1, cell >> 2}),
                    joint[cell] / evidence, 1e-7);
    }
    clear(&s);
}

static void test_bdeu_is_the_change_in_marginal_likelihood(void **state) {
    job *j = *state;
    const char *options = "score=bayes;graph=[x0 x1 x2][x2 x3][x3 x4]";
    subject s;
    double row[MAX];
    make_rows(j, &s, "23232", ROWS + 1);
    require(job_score(j, options) == CHD_OK);
    double after = job_number(j, "score");
    for (int v = 0; v < MAX; v++) {
        row[v] = s.columns[v * (ROWS + 1) + ROWS];
    }
    make_rows(j, &s, "23232", ROWS);
    require(job_score(j, options) == CHD_OK);
    fit(j, &s, "bdeu", strchr(options, '['), NULL);
    assert_near(log(density(&s, row)), after - job_number(j, "score"), 1e-10);
    clear(&s);
}

/* Of two columns of ROWS + 1 values, over the first n. */
static double centred(const double *x, const double *y, int n) {
    double sum_x = 0, sum_y = 0, sum = 0;
    for (int i = 0; i < n; i++) {
        sum_x += x[i];
        sum_y += y[i];
        sum += x[i] * y[i];
    }
    return sum - sum_x * sum_y / n;
}

/* The terms of the score `bayes` that change with n, for variables u and v, which may be the same,
 * with Φ that of the first ROWS rows; plus (k/2) log(1/n), for the flat prior on the mean. */
static double marginal_likelihood(const subject *s, int u, int v, int n) {
    const double *x = s->columns + (size_t)u * (ROWS + 1), *y = s->columns + (size_t)v * (ROWS + 1);
    double k = u == v ? 1 : 2, b = (3 + k - 1 + n - 1) / 2;
    double xx = centred(x, x, n) + centred(x, x, ROWS) / (ROWS - 1);
    double yy = centred(y, y, n) + centred(y, y, ROWS) / (ROWS - 1);
    double determinant = u == v ? xx : xx * yy - pow(centred(x, y, n), 2);
    return -(n - 1) * k / 2 * log(M_PI) + lgamma(b) + (u == v ? 0 : lgamma(b - 0.5)) -
           b * log(determinant) - k / 2 * log(n);
}

static void test_evidence_is_the_change_in_marginal_likelihood(void **state) {
    subject all, s;
    make_rows(*state, &all, "000", ROWS + 1);
    make_rows(*state, &s, "000", ROWS);
    fit(*state, &s, "evidence", "[x0 x1][x1 x2]", NULL);
    double change = 0,
           row[MAX] = {all.columns[ROWS], all.columns[2 * ROWS + 1], all.columns[3 * ROWS + 2]};
    for (int n = ROWS; n <= ROWS + 1; n++) {
        change = marginal_likelihood(&all, 0, 1, n) + marginal_likelihood(&all, 1, 2, n) -
                 marginal_likelihood(&all, 1, 1, n) - change;
    }
    assert_near(log(density(&s, row)), change, 1e-10);
    sums total = {0};
    complete(&s, (double[MAX]){NAN, NAN, NAN}, 0, 1, &total);
    assert_near(total.total, 1, 1e-7);
    assert_int_equal(chd_infer(s.inference, (double[]){NAN, 0, 0}, &change), CHD_ERROR_OPTION);
    clear(&s);
}

static void test_mixed_cell_means_shrink_as_defined(void **state) {
    subject s;
    make_rows(*state, &s, "30", ROWS);
    fit(*state, &s, "half", "[x0 x1]", NULL);
    const double *y = s.columns + ROWS, lambda = 1.0 / 3;
    double n[3] = {0}, mean[3] = {0}, w[3], grand = 0, squares = centred(y, y, ROWS) / (ROWS - 1);
    for (int i = 0; i < ROWS; i++) {
        int cell = (int)s.columns[i];
        mean[cell] += (y[i] - mean[cell]) / ++n[cell];
    }
    for (int i = 0; i < ROWS; i++) {
        squares += pow(y[i] - mean[(int)s.columns[i]], 2);
    }
    for (int cell = 0; cell < 3; cell++) {
        w[cell] = n[cell] * lambda / (n[cell] + lambda);
        grand += w[cell] * mean[cell];
    }
    grand /= w[0] + w[1] + w[2];
    for (int cell = 0; cell < 3; cell++) {
        squares += w[cell] * pow(mean[cell] - grand, 2);
    }
    chd_posterior posterior;
    require(chd_infer_missing(s.inference, (double[]){2, NAN}, NULL, &posterior) == CHD_OK);
    assert_near(posterior.means[1], grand + n[2] * (mean[2] - grand) / (n[2] + lambda), 1e-12);
    assert_near(posterior.variances[1], squares / ROWS, 1e-12);
    clear(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(test_missing_values_equal_brute_force),
        job_test(test_draws_follow_the_posterior),
        job_test(test_counts_are_smoothed_as_defined),
        job_test(test_evj_equals_integration_under_the_fisher_prior),
        job_test(test_bdeu_is_the_change_in_marginal_likelihood),
        job_test(test_evidence_is_the_change_in_marginal_likelihood),
        job_test(test_mixed_cell_means_shrink_as_defined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
