#include "graph/igraph_bridge.h"
#include "graph/obstruction.h"
#include "tests/support/enumerate.h"
#include "tests/support/testing.h"

/* The vertices are distinct, and the graph joins them in a line or a ring and in no other way. */
static void assert_chordless(small_graph graph, const uint16_t *walk, int length, bool is_closed) {
    unsigned members = 0;
    small_graph steps = is_closed ? small_edge(walk[0], walk[length - 1]) : 0;
    for (int i = 0; i < length; i++) {
        members |= 1U << walk[i];
        steps |= i > 0 ? small_edge(walk[i - 1], walk[i]) : 0;
    }
    assert_int_equal(__builtin_popcount(members), length);
    assert_int_equal(graph & small_clique(members), steps);
}

static void cycles_are_found_and_triangulated_on_six_vertices(void **state) {
    (void)state;
    for (small_graph graph = 0; graph < 1U << 15; graph += 3) {
        chd_edges edges = small_to_edges(graph, 6), chordal;
        uint16_t cycle[6];
        int length = -1;
        assert_int_equal(chd_chordless_cycle(6, &edges, cycle, &length), CHD_OK);
        assert_int_equal(length == 0, small_is_chordal(graph, 6));
        assert_int_equal(chd_triangulate(6, &edges, &chordal), CHD_OK);
        assert_true(small_is_chordal(small_from_edges(&chordal), 6));
        assert_int_equal(graph & ~small_from_edges(&chordal), 0);
        if (length > 0) {
            assert_in_range(length, 4, 6);
            assert_chordless(graph, cycle, length, true);
        }
        chd_edges_clear(&edges);
        chd_edges_clear(&chordal);
    }
}

static void a_forbidden_path_is_found_just_where_a_graph_is_not_admissible(void **state) {
    (void)state;
    size_t count = 0;
    const small_graph *graphs = all_chordal_graphs(5, &count);
    for (size_t i = 0; i < 8 * count; i++) {
        small_graph graph = graphs[i / 8];
        unsigned discrete = (unsigned)(7 * i % 31);
        bool is_discrete[5];
        for (int v = 0; v < 5; v++) {
            is_discrete[v] = discrete >> v & 1;
        }
        chd_edges edges = small_to_edges(graph, 5);
        uint16_t path[5];
        int length = -1;
        assert_int_equal(chd_forbidden_path(5, &edges, is_discrete, path, &length), CHD_OK);
        assert_int_equal(length == 0, small_is_admissible(graph, 5, discrete));
        for (int j = 0; j < length; j++) {
            assert_in_range(length, 3, 5);
            assert_int_equal(is_discrete[path[j]], j == 0 || j == length - 1);
            assert_chordless(graph, path, length, false);
        }
        chd_edges_clear(&edges);
    }
}

static igraph_error_t add_edge_to_nowhere(igraph_t *graph, void *user) {
    (void)user;
    return igraph_add_edge(graph, 0, 99);
}

static void an_igraph_error_is_returned_and_the_hosts_handler_restored(void **state) {
    (void)state;
    igraph_set_error_handler(igraph_error_handler_abort);
    assert_int_equal(chd_with_igraph(2, &(chd_edges){0}, add_edge_to_nowhere, NULL),
                     CHD_ERROR_GRAPH);
    assert_true(igraph_set_error_handler(NULL) == igraph_error_handler_abort);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_are_found_and_triangulated_on_six_vertices),
        cmocka_unit_test(a_forbidden_path_is_found_just_where_a_graph_is_not_admissible),
        cmocka_unit_test(an_igraph_error_is_returned_and_the_hosts_handler_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
