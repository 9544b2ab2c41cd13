/* The Gaussian fit of any graph, against the likelihood equations and against refitting. */
#include "model/general/gaussian.h"
#include "model/general/information.h"
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

static synthetic *draw_sample(int count, size_t rows, const char *score) {
    synthetic *sample = synthetic_new(count, rows, (int[]){0}, 1, NO_WEIGHTS);
    synthetic_score_with(sample, default_settings(score));
    return sample;
}

static chd_edges draw_graph(synthetic *sample, int draws) {
    chd_edges edges = {0};
    for (int i = 0; i < draws; i++) {
        uint16_t pair[2];
        synthetic_draw_set(sample, 2, pair);
        require(chd_edges_add(&edges, pair[0], pair[1]) == CHD_OK);
    }
    chd_edges_sort(&edges);
    return edges;
}

static double score_of(const synthetic *sample, const chd_edges *edges) {
    chd_general_fit fit;
    require(chd_fit_general(&(chd_fit_request){.scorer = sample->scorer}, edges, &fit) == CHD_OK);
    double score = fit.score;
    chd_general_fit_clear(&fit);
    return score;
}

static void check_equations(synthetic *sample, int draws) {
    size_t p = (size_t)sample->count;
    chd_edges edges = draw_graph(sample, draws);
    chd_general_fit fit;
    require(chd_fit_general(&(chd_fit_request){sample->scorer, .wants_strengths = true}, &edges,
                            &fit) == CHD_OK);
    double *covariance = malloc(p * p * sizeof *covariance);
    require(covariance && isfinite(fit.score) &&
            chd_dense_covariance(sample->count, &edges, fit.precision, covariance));
    for (size_t v = 0; v < p; v++) {
        assert_near(covariance[v * p + v], 1, 1e-7);
    }
    for (const chd_edge *edge = edges.items; edge < edges.items + edges.count; edge++) {
        assert_near(covariance[edge->u * p + edge->v],
                    chd_statistics_correlation(sample->statistics, edge->u, edge->v), 1e-7);
    }
    free(covariance);
    chd_general_fit_clear(&fit);
    chd_edges_clear(&edges);
    synthetic_free(sample);
}

static void the_fit_matches_the_sample_on_every_edge(void **state) {
    (void)state;
    check_equations(draw_sample(10, 50, "bic"), 20);
    check_equations(draw_sample(128, 300, "bic"), 140);
    check_equations(draw_sample(128, 40, "bic"), 400);
}

static void nearly_collinear_variables_are_fitted(void **state) {
    (void)state;
    synthetic *sample = draw_sample(12, 100, "bic");
    for (int v = 1; v < 12; v += 2) {
        for (size_t row = 0; row < sample->rows; row++) {
            double spread = chd_statistics_spread(sample->statistics, v - 1) /
                            chd_statistics_spread(sample->statistics, v);
            sample->values[v][row] =
                sample->values[v - 1][row] + 1e-3 * spread * sample->values[v][row];
        }
    }
    synthetic_score_with(sample, default_settings("bic"));
    check_equations(sample, 50);
}

/* The four-cycle holds no clique of three, but joins two copies of one variable. */
static void a_graph_whose_likelihood_has_no_maximum_has_no_score(void **state) {
    (void)state;
    synthetic *sample = draw_sample(4, 30, "bic");
    memcpy(sample->values[1], sample->values[0], sample->rows * sizeof(double));
    synthetic_score_with(sample, default_settings("bic"));
    chd_edge cycle[] = {{0, 1}, {0, 3}, {1, 2}, {2, 3}};
    assert_true(score_of(sample, &(chd_edges){cycle, 4, 4}) == -INFINITY);
    synthetic_free(sample);
}

static void the_score_does_not_depend_on_the_order_of_the_columns(void **state) {
    (void)state;
    synthetic *sample = draw_sample(14, 40, "ebec"), *reversed = draw_sample(14, 40, "ebec");
    for (int v = 0; v < 14; v++) {
        memcpy(reversed->values[13 - v], sample->values[v], sample->rows * sizeof(double));
    }
    synthetic_score_with(reversed, default_settings("ebec"));
    for (int draws = 10; draws < 60; draws++) {
        chd_edges edges = draw_graph(sample, draws), mirrored = {0};
        for (size_t e = 0; e < edges.count; e++) {
            require(chd_edges_add(&mirrored, 13 - edges.items[e].u, 13 - edges.items[e].v) ==
                    CHD_OK);
        }
        chd_edges_sort(&mirrored);
        assert_near(score_of(reversed, &mirrored), score_of(sample, &edges), 1e-7);
        chd_edges_clear(&edges);
        chd_edges_clear(&mirrored);
    }
    synthetic_free(sample);
    synthetic_free(reversed);
}

static void a_support_is_what_the_score_loses_without_the_edge(void **state) {
    (void)state;
    synthetic *sample = draw_sample(16, 80, "ebec");
    for (int draws = 15; draws < 60; draws += 5) {
        chd_edges edges = draw_graph(sample, draws);
        chd_general_fit fit;
        require(chd_fit_general(&(chd_fit_request){sample->scorer, .wants_supports = true}, &edges,
                                &fit) == CHD_OK);
        assert_int_equal(fit.approximate_supports, 0);
        for (size_t e = 0; e < edges.count; e++) {
            chd_edge edge = edges.items[e];
            require(chd_edges_toggle(&edges, &edge, 1) == CHD_OK);
            assert_near(fit.supports[e], fit.score - score_of(sample, &edges), 1e-7);
            require(chd_edges_toggle(&edges, &edge, 1) == CHD_OK);
        }
        chd_general_fit_clear(&fit);
        chd_edges_clear(&edges);
    }
    synthetic_free(sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fit_matches_the_sample_on_every_edge),
        cmocka_unit_test(nearly_collinear_variables_are_fitted),
        cmocka_unit_test(a_graph_whose_likelihood_has_no_maximum_has_no_score),
        cmocka_unit_test(the_score_does_not_depend_on_the_order_of_the_columns),
        cmocka_unit_test(a_support_is_what_the_score_loses_without_the_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
