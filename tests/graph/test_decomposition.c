#include "graph/decomposition.h"
#include "tests/support/enumerate.h"
#include "tests/support/testing.h"

static unsigned mask_of(const uint16_t *set, int size) {
    unsigned mask = 0;
    for (int i = 0; i < size; i++) {
        assert_true(i == 0 || set[i - 1] < set[i]);
        mask |= 1U << set[i];
    }
    return mask;
}

/* Sequence A058862 of the On-Line Encyclopedia of Integer Sequences. */
static void brute_force_finds_the_published_numbers_of_chordal_graphs(void **state) {
    (void)state;
    const size_t published[] = {1, 2, 8, 61, 822, 18154};
    for (int vertices = 1; vertices <= 6; vertices++) {
        size_t count = 0;
        all_chordal_graphs(vertices, &count);
        assert_int_equal(count, published[vertices - 1]);
    }
}

static void check_parts(small_graph graph, int vertices, const chd_decomposition *decomposition) {
    small_graph covered = 0;
    unsigned seen = 0;
    for (int i = 0; i < decomposition->count; i++) {
        const chd_part *part = &decomposition->parts[i];
        unsigned clique = mask_of(part->clique, part->clique_size);
        unsigned separator = mask_of(part->separator, part->separator_size);
        assert_int_equal(separator, clique & seen);
        assert_int_not_equal(separator, clique);
        assert_int_equal(part->parent < 0, separator == 0);
        if (separator) {
            assert_in_range(part->parent, 0, i - 1);
            const chd_part *parent = &decomposition->parts[part->parent];
            assert_int_equal(separator & ~mask_of(parent->clique, parent->clique_size), 0);
        }
        for (int v = 0; v < vertices; v++) {
            assert_true(clique >> v & 1 || (small_clique(clique | 1U << v) & ~graph));
        }
        seen |= clique;
        covered |= small_clique(clique);
    }
    assert_int_equal(seen, (1U << vertices) - 1);
    assert_int_equal(covered, graph);
    assert_int_equal(chd_largest_clique(decomposition), small_largest_clique(graph, vertices));
}

static void check_order(small_graph graph, int vertices, const uint16_t *order) {
    for (int i = 0; i < vertices; i++) {
        unsigned earlier = 0;
        for (int j = 0; j < i; j++) {
            assert_int_not_equal(order[i], order[j]);
            earlier |= graph & small_edge(order[i], order[j]) ? 1U << order[j] : 0;
        }
        assert_int_equal(small_clique(earlier) & ~graph, 0);
    }
}

static void every_graph_on_six_vertices_is_decomposed_or_refused(void **state) {
    (void)state;
    for (small_graph graph = 0; graph < 1U << 15; graph++) {
        chd_edges edges = small_to_edges(graph, 6);
        chd_decomposition decomposition;
        chd_status status = chd_decompose(6, &edges, &decomposition);
        assert_int_equal(status, small_is_chordal(graph, 6) ? CHD_OK : CHD_ERROR_GRAPH);
        if (!status) {
            check_parts(graph, 6, &decomposition);
            check_order(graph, 6, decomposition.order);
        }
        chd_decomposition_clear(&decomposition);
        chd_edges_clear(&edges);
    }
}

static void a_long_band_given_backwards_and_twice_has_a_clique_per_step(void **state) {
    (void)state;
    const int vertices = 20000, width = 3;
    chd_edges edges = {0};
    for (int v = vertices - 1; v > 0; v--) {
        for (int u = v > width ? v - width : 0; u < v; u++) {
            require(!chd_edges_add(&edges, u, v) && !chd_edges_add(&edges, v, u));
        }
    }
    chd_decomposition decomposition;
    require(chd_decompose(vertices, &edges, &decomposition) == CHD_OK);
    assert_int_equal(decomposition.count, vertices - width);
    for (int i = 0; i < decomposition.count; i++) {
        assert_int_equal(decomposition.parts[i].clique[0], i);
        assert_int_equal(decomposition.parts[i].clique_size, width + 1);
        assert_int_equal(decomposition.parts[i].parent, i - 1);
    }
    chd_decomposition_clear(&decomposition);
    chd_edges_clear(&edges);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brute_force_finds_the_published_numbers_of_chordal_graphs),
        cmocka_unit_test(every_graph_on_six_vertices_is_decomposed_or_refused),
        cmocka_unit_test(a_long_band_given_backwards_and_twice_has_a_clique_per_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
