/* The table of nodes, against definitions worked out here. */
#include <gsl/gsl_multifit.h>
#include <stdio.h>

#include "base/random.h"
#include "engine/context.h"
#include "model/fit/nodes.h"
#include "tests/support/job.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

static double node(const job *j, int v, const char *key) {
    return chd_result_item_number(j->result, "nodes", v, key);
}

static double r_squared(const chd_data *data, int response, const int *predictors, int count) {
    gsl_matrix *x = gsl_matrix_alloc(data->rows, count + 1);
    gsl_matrix *covariance = gsl_matrix_alloc(count + 1, count + 1);
    gsl_vector *slopes = gsl_vector_alloc(count + 1);
    gsl_vector_view y = gsl_vector_view_array(data->columns[response].values, data->rows);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(data->rows, count + 1);
    gsl_matrix_set_all(x, 1);
    double sum = 0, squares = 0, residual = 0;
    for (size_t row = 0; row < data->rows; row++) {
        for (int k = 0; k < count; k++) {
            gsl_matrix_set(x, row, k, data->columns[predictors[k]].values[row]);
        }
        sum += y.vector.data[row];
        squares += y.vector.data[row] * y.vector.data[row];
    }
    gsl_multifit_linear(x, &y.vector, slopes, covariance, &residual, work);
    gsl_multifit_linear_free(work);
    gsl_vector_free(slopes);
    gsl_matrix_free(covariance);
    gsl_matrix_free(x);
    return 1 - residual / (squares - sum * sum / data->n);
}

static void algebra_is_the_hub_of_the_marks(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    assert_int_equal(job_learn(j, ""), CHD_OK);
    assert_near(node(j, 2, "degree"), 4, 0);
    assert_near(node(j, 2, "betweenness"), 4, 0);
    assert_near(node(j, 0, "strength"),
                job_edge(j, "mechanics", "vectors", "strength") +
                    job_edge(j, "mechanics", "algebra", "strength"),
                1e-12);
    assert_near(node(j, 0, "predictability"), r_squared(j->data, 0, (int[]){1, 2}, 2), 1e-9);
    assert_near(node(j, 3, "predictability"), r_squared(j->data, 3, (int[]){2, 4}, 2), 1e-9);
    char *table = NULL;
    require(!chd_result_text(j->context, j->result, "nodes", &table));
    assert_contains(table, "variable,degree,strength,betweenness,community,predictability,");
    assert_contains(table, "\nmechanics,2,0.566");
    free(table);
}

/* x2 = x0 xor x1, so either alone tells nothing of it; x4 is x3 with noise, and x5 is alone. */
static void discrete_and_mixed_neighbours_predict_as_they_should(void **state) {
    enum {
        ROWS = 400
    };
    job *j = *state;
    static double columns[6][ROWS];
    chd_random random = chd_random_stream(1, 0);
    for (int row = 0; row < ROWS; row++) {
        columns[0][row] = row & 1;
        columns[1][row] = row >> 1 & 1;
        columns[2][row] = (row ^ row >> 1) & 1;
        columns[3][row] = row >> 2 & 1;
        columns[4][row] = columns[3][row] + random_normal(&random);
        columns[5][row] = random_normal(&random);
    }
    job_load_as_given(j, columns[0], ROWS, 6, NULL);
    double point_biserial = r_squared(j->data, 4, (int[]){3}, 1);
    job_load_as_given(j, columns[0], ROWS, 6, (bool[]){true, true, true, true, false, false});
    assert_int_equal(job_score(j, "graph=[x0 x1 x2][x3 x4]"), CHD_OK);
    const double expected[] = {1, 1, 1, point_biserial, point_biserial, 0};
    for (int v = 0; v < 6; v++) {
        assert_near(node(j, v, "predictability"), expected[v], 1e-9);
    }
    assert_near(node(j, 3, "community"), node(j, 4, "community"), 0);
    assert_near(node(j, 5, "community"), 3, 0);
}

static chd_node *measure_on_noise(job *j, int count, const chd_edges *edges, double *weights) {
    enum {
        ROWS = 30
    };
    double *columns = calloc((size_t)count * ROWS, sizeof *columns);
    chd_random random = chd_random_stream(2, 0);
    require(columns);
    for (int i = 0; i < count * ROWS; i++) {
        columns[i] = random_normal(&random);
    }
    job_load(j, columns, ROWS, count, NULL);
    free(columns);
    chd_setup setup;
    chd_node *nodes = NULL;
    chd_setup_settings settings = {
        .score = {.name = "ebec", .cost = NAN, .ess = NAN, .phi = NAN, .edge_probability = NAN}};
    require(!chd_setup_init(&j->context->reporter, j->data, &settings, &setup));
    chd_network network = {setup.data->count, *edges, weights};
    require(!chd_measure_nodes(&j->context->reporter, &setup, &network, &nodes));
    chd_setup_clear(&setup);
    return nodes;
}

/* A six-cycle of two strong paths, 0–1–2 and 3–4–5, joined by 2–3 and the far weaker 0–5. */
static void a_graph_need_not_be_chordal(void **state) {
    chd_edges edges = {(chd_edge[]){{0, 1}, {0, 5}, {1, 2}, {2, 3}, {3, 4}, {4, 5}}, 6, 6};
    chd_node *nodes = measure_on_noise(*state, 6, &edges, (double[]){0.9, 0, 0.9, 0.1, 0.9, 0.9});
    for (int v = 0; v < 6; v++) {
        assert_near(nodes[v].betweenness, v * (5 - v), 0);
        assert_int_equal(nodes[v].community, 1 + v / 3);
    }
    free(nodes);
}

static bool stop_measuring(void *user, const char *stage, double done, double best_score) {
    (void)done, (void)best_score;
    bool is_measuring = strcmp(stage, "measuring nodes") == 0;
    *(int *)user += is_measuring;
    return !is_measuring;
}

static void a_wide_star_has_an_estimated_betweenness_and_no_perfect_fit(void **state) {
    enum {
        LEAVES = 1200
    };
    static double weights[LEAVES];
    chd_edges edges = {0};
    for (int leaf = 0; leaf < LEAVES; leaf++) {
        weights[leaf] = 0.5;
        require(!chd_edges_add(&edges, leaf, LEAVES));
    }
    chd_node *nodes = measure_on_noise(*state, LEAVES + 1, &edges, weights);
    assert_near(nodes[LEAVES].betweenness / (LEAVES * (LEAVES - 1) / 2.0), 1, 0.01);
    assert_true(nodes[LEAVES].predictability < 0.7);
    free(nodes);

    job *j = *state;
    int reports = 0;
    chd_on_progress(j->context, stop_measuring, &reports);
    nodes = measure_on_noise(j, LEAVES + 1, &edges, weights);
    assert_int_equal(reports, 1);
    assert_contains(j->notes, "estimated from 16 variables");
    assert_near(nodes[LEAVES].betweenness / (LEAVES * (LEAVES - 1) / 2.0), 1, 0.01);
    chd_edges_clear(&edges);
    free(nodes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(algebra_is_the_hub_of_the_marks),
        job_test(discrete_and_mixed_neighbours_predict_as_they_should),
        job_test(a_graph_need_not_be_chordal),
        job_test(a_wide_star_has_an_estimated_betweenness_and_no_perfect_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
