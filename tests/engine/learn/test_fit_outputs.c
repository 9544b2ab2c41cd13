#include <igraph.h>
#include <jansson.h>
#include <lapacke.h>

#include "base/printing.h"
#include "tests/support/chain_data.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define MARKS "examples/marks.csv"
#define BUTTERFLY "[mechanics vectors algebra][algebra analysis statistics]"

static const char *const awkward[] = {"=1+1", "'=2", "a,b", "say \"hi\"", "x [1]", "<é&>", "-x"};
enum {
    AWKWARD = sizeof awkward / sizeof awkward[0]
};

static void the_summary_of_marks_has_the_published_figures(void **state) {
    (void)state;
    const char *summary = run_chordata("learn", MARKS, "--score=bic").out;
    const char *parts[] = {"5 variables, 88 rows", "-1,720.1356 nats by bic",

                           "0.8957 on 4 degrees of freedom", BUTTERFLY, "edge\n   +0.451"};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        assert_contains(summary, parts[i]);
    }
}

static void the_summary_says_what_was_dropped_and_how_to_keep_it(void **state) {
    (void)state;
    const char *summary =
        run_chordata("learn", "examples/house_votes84.csv", "--steps=1000", "--missing=drop").out;
    assert_contains(summary, "203 of 435 rows");
    assert_contains(summary, "--missing level");
    assert_contains(summary, "Discrete  Class (2 levels)");
}

static void the_summary_fits_a_screen_whatever_the_names(void **state) {
    (void)state;
    static char text[200][160];
    const char *names[200];
    for (int longest = 4; longest < 128; longest = 3 * longest / 2) {
        for (int v = 0; v < 200; v++) {
            require(snprintf(text[v], sizeof text[v], "日\t%0*d", longest - v % 3, v) < 160);
            names[v] = text[v];
        }
        fitted_chain chain = fit_chain(names, 200, 20);
        const char *line = file_text(chain_output(&chain, "summary", "summary"));
        assert_null(strchr(line, '\t'));
        int lines = 0;
        for (; *line; line += strcspn(line, "\n") + 1, lines++) {
            assert_in_range(chd_text_width(line, strcspn(line, "\n")), 0, 80);
        }
        assert_in_range(lines, 15, 24);
        free_chain(&chain);
    }
}

static void json_reads_back_and_holds_what_reproduces_it(void **state) {
    (void)state;
    const char *groups = scratch_file("caf\xe9.csv", "name,group\nalgebra,a\n");
    command_run run =
        run_chordata("learn", MARKS, "--seed=7", "--json", "--groups", groups, "--dot",
                     scratch_path("g.dot"), "--trace", scratch_path("trace.csv"));
    json_t *json = json_loads(run.out, JSON_REJECT_DUPLICATES, NULL), *cliques = NULL;
    int seed = 0, n = 0, proven = 0;
    double score = 0, gain = 0, last = 0, strength = 0;
    const char *from = NULL, *path = NULL, *model = NULL;
    require(json_unpack(json, "{si si sf sf sb ss so s[{ss sf}] s{ss}}", "seed", &seed, "n", &n,
                        "score", &score, "gain", &gain, "proven", &proven, "model", &model,
                        "cliques", &cliques, "edges", "from", &from, "strength", &strength,
                        "options", "groups", &path) == 0);
    assert_true(seed == 7 && n == 88 && gain > 0 && json_array_size(cliques) == 2);
    assert_near(score, -1720.1521, 1e-4);
    assert_near(strength, 0.33, 0.005);
    assert_string_equal(model, BUTTERFLY);
    assert_string_equal(from, "mechanics");
    assert_contains(path, "caf?.csv");
    json_t *trace = json_object_get(json, "trace");
    require(
        !json_unpack(json_array_get(trace, json_array_size(trace) - 1), "{sf}", "score", &last));
    assert_near(last, score, 1e-8);
    assert_near(strtod(strrchr(file_text(scratch_path("trace.csv")), ',') + 1, NULL), last, 0);
    json_decref(json);
}

static void a_result_is_read_by_key(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 3, 1);
    assert_near(chd_result_number(chain.result, "n"), 120, 0);
    assert_string_equal(chd_result_item_string(chain.result, "types", 0, NULL), "discrete");
    assert_string_equal(chd_result_item_string(chain.result, "edges", 1, "measure"),
                        "partial_correlation");
    assert_true(isnan(chd_result_item_number(chain.result, "edges", 2, "strength")));
    assert_null(chd_result_string(chain.result, "strategy"));
    assert_int_equal(chd_result_length(chain.result, "n"), 0);
    const char *refused[] = {"trace", "precision", "nonsense"};
    for (size_t i = 0; i < 3; i++) {
        char *text = NULL;
        assert_int_equal(chd_result_text(chain.context, chain.result, refused[i], &text),
                         CHD_ERROR_OPTION);
        assert_null(text);
    }
    free_chain(&chain);
}

static void edges_and_brackets_read_back_to_the_same_graph(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(awkward, AWKWARD, 0);
    const char *model = chd_result_string(chain.result, "model");
    const char *graphs[] = {chain_output(&chain, "edges", "edges.csv"), model};
    assert_contains(file_text(graphs[0]), "\n'=1+1,''=2,");
    for (int i = 0; i < 2; i++) {
        chd_result *again = NULL;
        require(!chd_set(chain.context, "graph", graphs[i]));
        assert_int_equal(chd_score(chain.context, chain.data, &again), CHD_OK);
        assert_string_equal(chd_result_string(again, "model"), model);
        chd_result_free(again);
    }
    free_chain(&chain);
}

static void read_marks_matrix(const char *flag, double matrix[5][5]) {
    const char *text = run_chordata("score", MARKS, "--graph", BUTTERFLY, flag, "-").out;
    assert_contains(text, "\"\",mechanics,vectors,algebra,analysis,statistics\nmechanics,");
    text = strchr(text, '\n');
    for (int i = 0; i < 25; i++) {
        text = strchr(text, ',');
        require(text);
        matrix[i / 5][i % 5] = strtod(++text, NULL);
    }
}

static void the_matrices_agree_with_each_other_and_with_the_data(void **state) {
    (void)state;
    double adjacent[5][5], precision[5][5], partial[5][5];
    read_marks_matrix("--adjacency", adjacent);
    read_marks_matrix("--precision", precision);
    read_marks_matrix("--partial-correlations", partial);
    for (int u = 0; u < 5; u++) {
        for (int v = 0; v < 5; v++) {
            double scaled = precision[u][v] / sqrt(precision[u][u] * precision[v][v]);
            assert_near(partial[u][v], u == v ? 1 : -scaled, 1e-12);
            assert_near(adjacent[u][v], u != v && (u - 2) * (v - 2) >= 0, 0);
            assert_int_equal(precision[u][v] != 0, u == v || adjacent[u][v] != 0);
        }
    }
    /* Within a clique the fitted covariance is the sample's, here from R's cov() * 87 / 88. */
    require(!LAPACKE_dpotrf(LAPACK_ROW_MAJOR, 'U', 5, precision[0], 5));
    require(!LAPACKE_dpotri(LAPACK_ROW_MAJOR, 'U', 5, precision[0], 5));
    assert_near(precision[0][0], 302.2934, 1e-4);
    assert_near(precision[0][1], 125.7769, 1e-4);
}

static void a_sparse_matrix_lists_the_upper_triangle_without_its_zeros(void **state) {
    (void)state;
    const char *names[] = {"mechanics", "vectors", "algebra", "analysis", "statistics"};
    const char *flags[] = {"--adjacency", "--precision", "--partial-correlations"};
    for (size_t i = 0; i < 3; i++) {
        double whole[5][5];
        read_marks_matrix(flags[i], whole);
        const char *line =
            run_chordata("score", MARKS, "--graph", BUTTERFLY, "--sparse=on", flags[i], "-").out;
        assert_memory_equal(line, "row,column,value\n", strlen("row,column,value\n"));
        for (int u = 0; u < 5; u++) {
            for (int v = u; v < 5; v++) {
                if (u == v || whole[u][v] != 0) {
                    char pair[32];
                    size_t length =
                        (size_t)snprintf(pair, sizeof pair, "%s,%s,", names[u], names[v]);
                    line = strchr(line, '\n') + 1;
                    assert_memory_equal(line, pair, length);
                    assert_near(strtod(line + length, NULL), whole[u][v], 0);
                }
            }
        }
        assert_string_equal(strchr(line, '\n'), "\n");
    }
}

static void a_wide_matrix_is_sparse_unasked(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 2001, 0);
    assert_contains(file_text(chain_output(&chain, "adjacency", "wide.csv")),
                    "row,column,value\nv0,v0,0\nv0,v1,1\nv1,v1,0\n");
    free_chain(&chain);
}

static void graphml_loads_in_igraph(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(awkward, AWKWARD, 0);
    require(!chd_set(chain.context, "groups", scratch_file("g.csv", "name,group\n\"a,b\",one\n")));
    FILE *file = fopen(chain_output(&chain, "graphml", "graph.graphml"), "r");
    igraph_set_attribute_table(&igraph_cattribute_table);
    igraph_t graph;
    require(file && !igraph_read_graph_graphml(&graph, file, 0));
    assert_int_equal(igraph_ecount(&graph), AWKWARD - 1);
    assert_string_equal(VAS(&graph, "group", 2), "one");
    for (int v = 0; v < AWKWARD; v++) {
        assert_string_equal(VAS(&graph, "name", v), awkward[v]);
    }
    assert_near(EAN(&graph, "strength", 2),
                chd_result_item_number(chain.result, "edges", 2, "strength"), 1e-12);
    igraph_destroy(&graph);
    fclose(file);
    free_chain(&chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_of_marks_has_the_published_figures),
        cmocka_unit_test(the_summary_says_what_was_dropped_and_how_to_keep_it),
        cmocka_unit_test(the_summary_fits_a_screen_whatever_the_names),
        cmocka_unit_test(json_reads_back_and_holds_what_reproduces_it),
        cmocka_unit_test(a_result_is_read_by_key),
        cmocka_unit_test(edges_and_brackets_read_back_to_the_same_graph),
        cmocka_unit_test(the_matrices_agree_with_each_other_and_with_the_data),
        cmocka_unit_test(a_sparse_matrix_lists_the_upper_triangle_without_its_zeros),
        cmocka_unit_test(a_wide_matrix_is_sparse_unasked),
        cmocka_unit_test(graphml_loads_in_igraph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
