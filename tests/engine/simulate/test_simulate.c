/* The simulated rows are read back as text, and checked against the stated edges with arithmetic
 * that shares nothing with the library. */
#include <igraph.h>
#include <lapacke.h>
#include <stdio.h>

#include "chordata.h"
#include "tests/support/testing.h"

enum {
    MAX = 12 /* variables in a test that reads rows */
};

/* `options` is NAME=VALUE, separated by spaces. */
static chd_context *context_with(const char *options) {
    chd_context *context = chd_context_new();
    char name[32];
    char value[32];
    for (int used = 0; sscanf(options, " %31[^=]=%31s%n", name, value, &used) == 2;) {
        assert_int_equal(chd_set(context, name, value), CHD_OK);
        options += used;
    }
    return context;
}

static chd_result *simulate(const char *options) {
    chd_context *context = context_with(options);
    chd_result *result = NULL;
    require(chd_simulate(context, &result) == CHD_OK);
    chd_context_free(context);
    return result;
}

/* Inlined, it draws a false warning of a dangling pointer from gcc 12. */
__attribute__((noinline)) static char *output(const chd_result *result, const char *name) {
    chd_context *context = chd_context_new();
    char *text = NULL;
    require(chd_result_text(context, result, name, &text) == CHD_OK);
    chd_context_free(context);
    return text;
}

/* From the edge file, which must agree with the JSON on the count. */
static igraph_t graph_of(const chd_result *result) {
    igraph_vector_int_t ends;
    igraph_vector_int_init(&ends, 0);
    char *text = output(result, "edges");
    for (char *name = strchr(text, 'X'); name; name = strchr(name + 1, 'X')) {
        igraph_vector_int_push_back(&ends, strtol(name + 1, NULL, 10) - 1);
    }
    igraph_t graph;
    igraph_create(&graph, &ends, (int)chd_result_length(result, "variables"), IGRAPH_UNDIRECTED);
    assert_int_equal(igraph_ecount(&graph), chd_result_length(result, "edges"));
    igraph_vector_int_destroy(&ends);
    free(text);
    return graph;
}

static bool is_edge(const igraph_t *graph, int u, int v) {
    igraph_integer_t edge = -1;
    igraph_get_eid(graph, &edge, u, v, false, false);
    return edge >= 0;
}

static bool is_chordal(const igraph_t *graph) {
    igraph_bool_t chordal = false;
    igraph_is_chordal(graph, NULL, NULL, &chordal, NULL, NULL);
    return chordal;
}

/* The inverse of the rows' second moments, in the upper triangle. */
static void sample_precision(const chd_result *result, double precision[MAX][MAX]) {
    int p = (int)chd_result_length(result, "variables");
    char *text = output(result, "data");
    memset(precision, 0, sizeof(double[MAX][MAX]));
    int rows = 0;
    for (char *at = strchr(text, '\n'); at[1]; rows++) {
        double row[MAX];
        for (int v = 0; v < p; v++) {
            row[v] = strtod(at + 1, &at);
            require(*at == (v + 1 < p ? ',' : '\n'));
            for (int u = 0; u <= v; u++) {
                precision[u][v] += row[u] * row[v];
            }
        }
    }
    assert_int_equal(rows, chd_result_number(result, "n"));
    assert_int_equal(LAPACKE_dpotrf(LAPACK_ROW_MAJOR, 'U', p, precision[0], MAX), 0);
    assert_int_equal(LAPACKE_dpotri(LAPACK_ROW_MAJOR, 'U', p, precision[0], MAX), 0);
    free(text);
}

static double partial_correlation(double precision[MAX][MAX], int u, int v) {
    return -precision[u][v] / sqrt(precision[u][u] * precision[v][v]);
}

static void gaussian_rows_have_exactly_the_stated_graph(void **state) {
    (void)state;
    const char *models[] = {
        "rows=40000 variables=12",
        "rows=40000 variables=12 degree=1 seed=2",
        "rows=40000 variables=9 clique-size=5 effect=0.3 seed=3",
        "rows=40000 variables=7 shape=cycle",
        "rows=40000 variables=11 shape=grid",
        "rows=40000 variables=12 shape=random degree=3",
        "rows=40000 variables=12 shape=cluster degree=2.5",
        "rows=40000 variables=12 shape=scale-free",
    };
    for (size_t m = 0; m < sizeof models / sizeof *models; m++) {
        chd_result *result = simulate(models[m]);
        igraph_t graph = graph_of(result);
        double precision[MAX][MAX];
        sample_precision(result, precision);
        for (int v = 0; v < igraph_vcount(&graph); v++) {
            for (int u = 0; u < v; u++) {
                double standard_errors = fabs(partial_correlation(precision, u, v)) * sqrt(40000);
                assert_int_equal(standard_errors > 4, is_edge(&graph, u, v));
            }
        }
        igraph_destroy(&graph);
        chd_result_free(result);
    }
}

/* G² for u and v given all the other variables, in standard deviations above its mean under
 * independence. `stride` is 3 to the power of the variable's number. */
static double conditional_dependence(const double *counts, int cells, int u_stride, int v_stride) {
    double deviance = 0;
    double degrees_of_freedom = 0;
    for (int base = 0; base < cells; base++) {
        if (base / u_stride % 3 || base / v_stride % 3) {
            continue;
        }
        double by_u[3] = {0};
        double by_v[3] = {0};
        for (int i = 0; i < 9; i++) {
            double count = counts[base + i / 3 * u_stride + i % 3 * v_stride];
            by_u[i / 3] += count;
            by_v[i % 3] += count;
        }
        for (int i = 0; i < 9; i++) {
            double count = counts[base + i / 3 * u_stride + i % 3 * v_stride];
            double expected = by_u[i / 3] * by_v[i % 3] / (by_u[0] + by_u[1] + by_u[2]);
            deviance += count > 0 ? 2 * count * log(count / expected) : 0;
        }
        degrees_of_freedom += 4;
    }
    return (deviance - degrees_of_freedom) / sqrt(2 * degrees_of_freedom);
}

static void discrete_rows_have_exactly_the_stated_graph(void **state) {
    (void)state;
    const int strides[] = {1, 3, 9, 27, 81, 243};
    chd_result *result = simulate("rows=200000 variables=6 levels=3 degree=3 effect=0.25");
    igraph_t graph = graph_of(result);
    char *text = output(result, "data");
    double counts[729] = {0};
    for (const char *at = strchr(text, '\n') + 1; *at;) {
        int cell = 0;
        for (int v = 0; v < 6; v++, at += 2) {
            require(*at >= 'a' && *at <= 'c');
            cell += (*at - 'a') * strides[v];
        }
        counts[cell]++;
    }
    for (int v = 0; v < 6; v++) {
        for (int u = 0; u < v; u++) {
            double dependence = conditional_dependence(counts, 729, strides[u], strides[v]);
            assert_int_equal(dependence > 4, is_edge(&graph, u, v));
        }
    }
    free(text);
    igraph_destroy(&graph);
    chd_result_free(result);
}

/* On a cycle of three levels, a row's log probability is a sum over the edges. So given the others
 * a pair is dependent only if it is joined, and without a field every level is as likely. */
static void potts_rows_have_exactly_the_stated_graph(void **state) {
    (void)state;
    const int strides[] = {1, 3, 9, 27, 81}, rows = 12000;
    chd_result *result = simulate("rows=12000 variables=5 levels=3 shape=cycle");
    igraph_t graph = graph_of(result);
    char *text = output(result, "data");
    double counts[243] = {0}, margins[5][3] = {{0}};
    for (const char *at = strchr(text, '\n') + 1; *at;) {
        int cell = 0;
        for (int v = 0; v < 5; v++, at += 2) {
            cell += (*at - 'a') * strides[v];
            margins[v][*at - 'a']++;
        }
        counts[cell]++;
    }
    for (int v = 0; v < 5; v++) {
        assert_true(fabs(margins[v][0] - rows / 3.0) < 5 * sqrt(rows * 2.0 / 9));
        for (int u = 0; u < v; u++) {
            double dependence = conditional_dependence(counts, 243, strides[u], strides[v]);
            assert_int_equal(dependence > 5, is_edge(&graph, u, v));
        }
    }
    free(text);
    igraph_destroy(&graph);
    chd_result_free(result);
}

/* A lone edge has the correlation of a Wishart matrix of 4 degrees of freedom, whose square is
 * Beta(1/2, 3/2): its mean and its standard deviation are both 1/4. */
static void wishart_models_have_the_graph_and_the_stated_law(void **state) {
    (void)state;
    const int draws = 1000;
    double mean = 0;
    for (int seed = 1; seed <= draws; seed++) {
        char options[80];
        snprintf(options, sizeof options, "variables=2 shape=scale-free wishart=true seed=%d",
                 seed);
        chd_result *result = simulate(options);
        mean += pow(chd_result_number(result, "effect"), 2) / draws;
        chd_result_free(result);
    }
    assert_near(mean, 0.25, 5 * 0.25 / sqrt(draws));

    chd_result *result = simulate("rows=40000 variables=12 shape=lattice wishart=true");
    igraph_t graph = graph_of(result);
    double precision[MAX][MAX], sizes = 0;
    sample_precision(result, precision);
    for (int v = 0; v < MAX; v++) {
        for (int u = 0; u < v; u++) {
            double size = fabs(partial_correlation(precision, u, v));
            assert_true(is_edge(&graph, u, v) || size < 5 / sqrt(40000));
            sizes += is_edge(&graph, u, v) * size;
        }
    }
    assert_near(sizes / (double)igraph_ecount(&graph), chd_result_number(result, "effect"), 0.01);
    igraph_destroy(&graph);
    chd_result_free(result);
}

static void clusters_are_apart_and_scale_free_graphs_have_hubs(void **state) {
    (void)state;
    const char *models[] = {"shape=cluster variables=100 degree=10 rows=1",
                            "shape=scale-free variables=1000 levels=2 rows=1"};
    for (int m = 0; m < 2; m++) {
        chd_result *result = simulate(models[m]);
        igraph_t graph = graph_of(result);
        igraph_integer_t components = 0, hub = 0;
        igraph_connected_components(&graph, NULL, NULL, &components, IGRAPH_WEAK);
        igraph_maxdegree(&graph, &hub, igraph_vss_all(), IGRAPH_ALL, false);
        assert_int_equal(components, m ? 1 : 5);
        assert_int_equal(igraph_ecount(&graph), m ? 999 : 500);
        assert_int_equal(hub >= 20, m); /* uniform attachment would give about 10 */
        igraph_destroy(&graph);
        chd_result_free(result);
    }
}

static void the_effect_is_a_correlation(void **state) {
    (void)state;
    const char *models[] = {"variables=12 clique-size=2 degree=0.17 effect=0.2 rows=20000",
                            "variables=12 shape=cycle effect=0.2 rows=20000"};
    for (int m = 0; m < 2; m++) {
        chd_result *result = simulate(models[m]);
        igraph_t graph = graph_of(result);
        double precision[MAX][MAX];
        sample_precision(result, precision);
        require(igraph_ecount(&graph) > 0);
        for (int e = 0; e < igraph_ecount(&graph); e++) {
            int u = (int)fmin((int)IGRAPH_FROM(&graph, e), (int)IGRAPH_TO(&graph, e));
            int v = (int)fmax((int)IGRAPH_FROM(&graph, e), (int)IGRAPH_TO(&graph, e));
            assert_near(fabs(partial_correlation(precision, u, v)), 0.2, 0.07);
        }
        igraph_destroy(&graph);
        chd_result_free(result);
    }
}

static void graphs_have_the_size_asked_for(void **state) {
    (void)state;
    const struct {
        const char *options;
        int edges, clique;
        bool chordal;
    } cases[] = {
        {"variables=1", 0, 1, true},
        {"variables=3", 3, 3, true},
        {"variables=30 degree=0", 0, 1, true},
        {"variables=30 clique-size=1", 0, 1, true},
        {"variables=30 clique-size=2", 29, 2, true},
        {"variables=30 clique-size=3 degree=3.8", 57, 3, true},
        {"variables=10 clique-size=9 degree=1", 5, 3, true},
        {"variables=4 clique-size=4 degree=2.5", 5, 3, true},
        {"variables=200 clique-size=8 degree=5", 500, 8, true},
        {"variables=32 clique-size=32", 496, 32, true},
        {"variables=9 shape=cycle", 9, 2, false},
        {"variables=25 shape=grid", 40, 2, false},
        {"variables=5 shape=random degree=4", 10, 5, true},
        {"variables=5 shape=random degree=0", 0, 1, true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        chd_result *result = simulate(cases[i].options);
        igraph_t graph = graph_of(result);
        igraph_integer_t clique = 0;
        igraph_clique_number(&graph, &clique);
        assert_int_equal(igraph_ecount(&graph), cases[i].edges);
        assert_int_equal(clique, cases[i].clique);
        assert_int_equal(is_chordal(&graph), cases[i].chordal);
        assert_int_equal(chd_result_number(result, "chordal"), cases[i].chordal);
        igraph_destroy(&graph);
        chd_result_free(result);
    }
}

static void wide_models_hide_the_order_they_grew_in(void **state) {
    (void)state;
    chd_result *result = simulate("variables=20000 rows=2");
    igraph_t graph = graph_of(result);
    assert_true(is_chordal(&graph));
    /* Unshuffled, the early columns would be the hubs, and neighbours would lie low. */
    double mean_end = 0;
    for (int e = 0; e < 40000; e++) {
        mean_end += (double)(IGRAPH_FROM(&graph, e) + IGRAPH_TO(&graph, e)) / 80000;
    }
    assert_near(mean_end, 10000, 400);
    igraph_destroy(&graph);
    chd_result_free(result);
}

static void the_seed_alone_decides_the_rows(void **state) {
    (void)state;
    chd_result *results[] = {simulate("rows=50"), simulate("rows=90"), simulate("rows=50 seed=2")};
    char *texts[] = {output(results[0], "data"), output(results[1], "data"),
                     output(results[2], "data"), output(results[0], "data")};
    assert_string_equal(texts[0], texts[3]);
    assert_memory_equal(texts[0], texts[1], strlen(texts[0]));
    assert_string_not_equal(texts[0], texts[2]);
    for (int i = 0; i < 4; i++) {
        free(texts[i]);
        chd_result_free(i < 3 ? results[i] : NULL);
    }
}

static void keep_note(void *user, bool is_warning, const char *text) {
    (void)is_warning;
    snprintf(user, 256, "%s", text);
}

static void an_impossible_effect_is_weakened_with_a_note(void **state) {
    (void)state;
    chd_context *context = context_with("shape=grid variables=100 effect=0.9");
    char note[256] = "";
    chd_on_note(context, keep_note, note);
    chd_result *result = NULL;
    assert_int_equal(chd_simulate(context, &result), CHD_OK);
    assert_contains(note, "--effect 0.9");
    assert_near(chd_result_number(result, "effect"), 0.25, 0.05);
    chd_result_free(result);
    chd_context_free(context);
}

static void options_that_cannot_be_met_are_named(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"wishart=true", "--wishart does not apply to --shape chordal"},
        {"shape=grid wishart=true levels=2", "--levels does not apply"},
        {"shape=grid wishart=true effect=0.2", "--effect does not apply"},
        {"shape=cluster degree=10", "room for 90"},
        {"shape=random variables=99 levels=2 degree=51", "at most 50"},
        {"shape=cycle degree=2", "--degree does not apply"},
        {"shape=random clique-size=3", "--clique-size does not apply"},
        {"shape=cycle variables=3", "--variables 4 or more"},
        {"shape=grid variables=5001", "at most 5000 variables"},
        {"degree=6", "60 edges, but there is room for 54; lower it, or raise --clique-size"},
        {"shape=random degree=20", "raise --variables"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        chd_context *context = context_with(cases[i][0]);
        chd_result *result = NULL;
        assert_int_not_equal(chd_simulate(context, &result), CHD_OK);
        assert_null(result);
        assert_contains(chd_message(context), cases[i][1]);
        chd_context_free(context);
    }
}

static bool stop(void *user, const char *stage, double done, double best_score) {
    (void)user, (void)stage, (void)done, (void)best_score;
    return false;
}

static void endless_rows_can_be_stopped(void **state) {
    (void)state;
    chd_result *result = simulate("rows=1e12");
    chd_context *context = chd_context_new();
    chd_on_progress(context, stop, NULL);
    char *text = NULL;
    assert_int_equal(chd_result_text(context, result, "data", &text), CHD_ERROR_CANCELLED);
    chd_context_free(context);
    chd_result_free(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaussian_rows_have_exactly_the_stated_graph),
        cmocka_unit_test(discrete_rows_have_exactly_the_stated_graph),
        cmocka_unit_test(potts_rows_have_exactly_the_stated_graph),
        cmocka_unit_test(wishart_models_have_the_graph_and_the_stated_law),
        cmocka_unit_test(clusters_are_apart_and_scale_free_graphs_have_hubs),
        cmocka_unit_test(the_effect_is_a_correlation),
        cmocka_unit_test(graphs_have_the_size_asked_for),
        cmocka_unit_test(wide_models_hide_the_order_they_grew_in),
        cmocka_unit_test(the_seed_alone_decides_the_rows),
        cmocka_unit_test(an_impossible_effect_is_weakened_with_a_note),
        cmocka_unit_test(options_that_cannot_be_met_are_named),
        cmocka_unit_test(endless_rows_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
