/* The junction tree against igraph, and against the known numbers of chordal graphs. */
#include <igraph.h>

#include "base/random.h"
#include "graph/tree.h"
#include "tests/support/testing.h"

enum {
    MAX_VERTICES = 24
};

/* The same graph twice: as the tree under test, and as plain rows of bits. */
typedef struct twin {
    chd_tree tree;
    uint32_t rows[MAX_VERTICES];
} twin;

static void toggle(uint32_t *rows, int u, int v) {
    rows[u] ^= 1U << v;
    rows[v] ^= 1U << u;
}

static igraph_t to_igraph(const uint32_t *rows, int vertices) {
    igraph_vector_int_t ends;
    igraph_vector_int_init(&ends, 0);
    for (int u = 0; u < vertices; u++) {
        CHD_EACH_BIT (v, rows[u] >> u << u) {
            igraph_vector_int_push_back(&ends, u);
            igraph_vector_int_push_back(&ends, (int)v);
        }
    }
    igraph_t graph;
    igraph_create(&graph, &ends, vertices, IGRAPH_UNDIRECTED);
    igraph_vector_int_destroy(&ends);
    return graph;
}

static bool igraph_finds_chordal(const uint32_t *rows, int vertices) {
    igraph_t graph = to_igraph(rows, vertices);
    igraph_bool_t chordal = false;
    igraph_is_chordal(&graph, NULL, NULL, &chordal, NULL, NULL);
    igraph_destroy(&graph);
    return chordal;
}

static uint32_t vertices_of(const chd_clique *clique, chd_mask mask) {
    uint32_t set = 0;
    CHD_EACH_BIT (i, mask) {
        set |= 1U << clique->members[i];
    }
    return set;
}

static void assert_cliques_are_igraphs(const twin *both) {
    const chd_tree *tree = &both->tree;
    igraph_t graph = to_igraph(both->rows, tree->vertices);
    igraph_vector_int_list_t cliques;
    igraph_vector_int_list_init(&cliques, 0);
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_maximal_cliques(&graph, &cliques, 0, 0, IGRAPH_UNLIMITED);
#else
    igraph_maximal_cliques(&graph, &cliques, 0, 0);
#endif
    assert_int_equal(igraph_vector_int_list_size(&cliques), tree->live_cliques.count);
    for (int i = 0; i < tree->live_cliques.count; i++) {
        const igraph_vector_int_t *theirs = igraph_vector_int_list_get_ptr(&cliques, i);
        uint32_t set = 0;
        for (int j = 0; j < igraph_vector_int_size(theirs); j++) {
            set |= 1U << VECTOR(*theirs)[j];
        }
        int matches = 0;
        for (int j = 0; j < tree->live_cliques.count; j++) {
            const chd_clique *ours = &tree->cliques[tree->live_cliques.ids[j]];
            matches += vertices_of(ours, chd_mask_full(ours->size)) == set;
        }
        assert_int_equal(matches, 1);
    }
    igraph_vector_int_list_destroy(&cliques);
    igraph_destroy(&graph);
}

static void assert_same_edges(twin *both) {
    chd_edges edges = {0};
    uint32_t rows[MAX_VERTICES] = {0};
    assert_int_equal(chd_tree_edges(&both->tree, &edges), CHD_OK);
    assert_int_equal(edges.count, both->tree.edge_count);
    for (size_t i = 0; i < edges.count; i++) {
        toggle(rows, edges.items[i].u, edges.items[i].v);
    }
    assert_memory_equal(rows, both->rows, sizeof rows);
    chd_edges_clear(&edges);

    for (int v = 0; v < both->tree.vertices; v++) {
        uint16_t neighbours[MAX_VERTICES];
        uint32_t set = 0;
        for (int i = chd_tree_neighbours(&both->tree, v, neighbours); i-- > 0;) {
            set ^= 1U << neighbours[i];
        }
        assert_int_equal(set, both->rows[v]);
    }
}

/* Flips u–v if the tree allows it, having checked its answer both ways. */
static bool try_flip(twin *both, int u, int v) {
    chd_site site;
    bool legal = chd_tree_locate(&both->tree, u, v, &site);
    assert_int_equal(site.is_edge, both->rows[u] >> v & 1);
    toggle(both->rows, u, v);
    assert_int_equal(legal, igraph_finds_chordal(both->rows, both->tree.vertices));
    if (!legal) {
        toggle(both->rows, u, v);
        return false;
    }
    assert_int_equal(vertices_of(&both->tree.cliques[site.near_u], site.common),
                     both->rows[u] & both->rows[v]);
    chd_tree_flip(&both->tree, &site);
    assert_true(chd_tree_is_sound(&both->tree));
    return true;
}

static void edit_then_undo(int vertices, double proportion_added, uint64_t seed) {
    enum {
        TRIES = 3000
    };
    twin both = {0};
    chd_edge done[TRIES];
    int count = 0;
    chd_random random = chd_random_stream(seed, 0);
    require(chd_tree_init(&both.tree, vertices) == CHD_OK);
    for (int i = 0; i < TRIES; i++) {
        int u = chd_random_below(&random, vertices), v = chd_random_below(&random, vertices);
        bool wanted = (both.rows[u] >> v & 1) == (chd_random_unit(&random) > proportion_added);
        if (u != v && wanted && try_flip(&both, u, v)) {
            done[count++] = (chd_edge){(uint16_t)u, (uint16_t)v};
            assert_cliques_are_igraphs(&both);
            assert_same_edges(&both);
        }
    }
    assert_true(count > 100);
    while (count-- > 0) {
        assert_true(try_flip(&both, done[count].u, done[count].v));
    }
    assert_int_equal(both.tree.edge_count, 0);
    chd_tree_clear(&both.tree);
}

static void random_edits_and_undos_agree_with_igraph(void **state) {
    (void)state;
    for (int vertices = 4; vertices <= MAX_VERTICES; vertices += 5) {
        edit_then_undo(vertices, 0.2, 1);
        edit_then_undo(vertices, 0.5, 2);
        edit_then_undo(vertices, 0.85, 3);
    }
}

/* Visits by flips alone, depth first, every graph that can be reached. */
static int count_reachable(int vertices) {
    chd_edge pairs[15];
    int pair_count = 0, reached = 1, depth = 0;
    for (int u = 0; u < vertices; u++) {
        for (int v = 0; v < u; v++) {
            pairs[pair_count++] = (chd_edge){(uint16_t)u, (uint16_t)v};
        }
    }
    bool *seen = calloc((size_t)1 << pair_count, sizeof *seen);
    int *taken = calloc((size_t)1 << pair_count, sizeof *taken);
    chd_tree tree;
    require(seen && taken && chd_tree_init(&tree, vertices) == CHD_OK);
    seen[0] = true;
    for (int graph = 0, next = 0; next < pair_count || depth > 0;) {
        bool back = next == pair_count;
        int i = back ? taken[--depth] : next;
        chd_site site;
        bool legal = chd_tree_locate(&tree, pairs[i].u, pairs[i].v, &site);
        require(legal || !back);
        next = i + 1;
        if (back || (legal && !seen[graph ^ 1 << i])) {
            chd_tree_flip(&tree, &site);
            graph ^= 1 << i;
        }
        if (!seen[graph]) {
            seen[graph] = true;
            reached++;
            taken[depth++] = i;
            next = 0;
        }
    }
    chd_tree_clear(&tree);
    free(seen);
    free(taken);
    return reached;
}

static void legal_flips_reach_every_chordal_graph(void **state) {
    (void)state;
    assert_int_equal(count_reachable(5), 822);
    assert_int_equal(count_reachable(6), 18154);
}

static void a_clique_can_fill_its_capacity(void **state) {
    (void)state;
    chd_tree tree, copy;
    chd_site site;
    chd_edges edges = {0};
    require(!chd_tree_init(&tree, CHD_CLIQUE_CAPACITY + 1) && !chd_tree_init(&copy, tree.vertices));
    for (int u = 0; u < CHD_CLIQUE_CAPACITY; u++) {
        for (int v = 0; v < u; v++) {
            require(chd_tree_locate(&tree, u, v, &site));
            chd_tree_flip(&tree, &site);
        }
    }
    assert_int_equal(chd_tree_edges(&tree, &edges), CHD_OK);
    assert_int_equal(chd_tree_assign(&copy, &edges), CHD_OK);
    assert_int_equal(copy.live_cliques.count, 2);
    require(chd_tree_locate(&copy, 0, CHD_CLIQUE_CAPACITY - 1, &site) && site.is_edge);
    chd_tree_flip(&copy, &site);
    assert_true(chd_tree_is_sound(&copy));

    for (int v = 0; v < CHD_CLIQUE_CAPACITY; v++) {
        assert_int_equal(chd_edges_add(&edges, v, CHD_CLIQUE_CAPACITY), CHD_OK);
    }
    assert_int_equal(chd_tree_assign(&copy, &edges), CHD_ERROR_LIMIT);
    chd_edges_clear(&edges);
    chd_tree_clear(&tree);
    chd_tree_clear(&copy);
}

static void a_broken_running_intersection_is_noticed(void **state) {
    (void)state;
    chd_tree tree;
    chd_edges path = {(chd_edge[]){{0, 1}, {1, 2}, {2, 3}, {3, 4}}, 4, 4};
    require(!chd_tree_init(&tree, 6) && !chd_tree_assign(&tree, &path));
    assert_true(chd_tree_is_sound(&tree));
    chd_clique *last = &tree.cliques[tree.home[4]];
    last->members[last->size++] = 5; /* which also has a clique of its own */
    tree.edge_count += 2;
    assert_false(chd_tree_is_sound(&tree));
    chd_tree_clear(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_and_undos_agree_with_igraph),
        cmocka_unit_test(legal_flips_reach_every_chordal_graph),
        cmocka_unit_test(a_clique_can_fill_its_capacity),
        cmocka_unit_test(a_broken_running_intersection_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
