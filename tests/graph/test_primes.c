/* Prime components against their definition, and chordal covers. */
#include "base/random.h"
#include "graph/elimination.h"
#include "graph/plain.h"
#include "graph/primes.h"
#include "tests/support/testing.h"

enum {
    VERTICES = 8,
    SUBSETS = 1 << VERTICES
};

static chd_edges draw_graph(chd_random *random, unsigned *rows) {
    chd_plain_graph graph;
    chd_edges edges = {0};
    require(chd_plain_init(&graph, VERTICES) == CHD_OK);
    memset(rows, 0, VERTICES * sizeof *rows);
    for (int flips = chd_random_below(random, 40); flips > 0; flips--) {
        int u = chd_random_below(random, VERTICES), v = chd_random_below(random, VERTICES);
        if (u != v) {
            require(chd_plain_flip(&graph, u, v) == CHD_OK);
            rows[u] ^= 1U << v;
            rows[v] ^= 1U << u;
            assert_int_equal(chd_plain_has(&graph, v, u), rows[u] >> v & 1);
        }
    }
    require(chd_plain_edges(&graph, &edges) == CHD_OK);
    chd_plain_clear(&graph);
    return edges;
}

static bool is_complete(const unsigned *rows, unsigned set) {
    bool complete = true;
    for (int v = 0; v < VERTICES; v++) {
        complete &= !(set >> v & 1) || (set & ~rows[v]) == 1U << v;
    }
    return complete;
}

static bool is_connected(const unsigned *rows, unsigned set) {
    unsigned reached = set & -set;
    for (int step = 0; step < VERTICES * VERTICES; step++) {
        reached |= reached >> step % VERTICES & 1 ? rows[step % VERTICES] & set : 0;
    }
    return reached == set;
}

static bool is_prime(const unsigned *rows, unsigned set) {
    for (unsigned cut = set;; cut = (cut - 1) & set) {
        if (is_complete(rows, cut) && !is_connected(rows, set & ~cut)) {
            return false;
        }
        if (cut == 0) {
            return true;
        }
    }
}

static unsigned mask_of(const uint16_t *set, int size) {
    unsigned mask = 0;
    for (int i = 0; i < size; i++) {
        mask |= 1U << set[i];
    }
    return mask;
}

static void check_components(const unsigned *rows, const chd_decomposition *primes) {
    bool is_found[SUBSETS] = {0}, prime[SUBSETS];
    unsigned earlier = 0;
    for (const chd_part *part = primes->parts; part < primes->parts + primes->count; part++) {
        unsigned set = mask_of(part->clique, part->clique_size);
        unsigned separator = mask_of(part->separator, part->separator_size);
        assert_int_equal(separator, set & earlier);
        assert_true(is_complete(rows, separator));
        if (separator) {
            const chd_part *parent = &primes->parts[part->parent];
            assert_true(parent < part &&
                        !(separator & ~mask_of(parent->clique, parent->clique_size)));
        }
        earlier |= set;
        is_found[set] = true;
    }
    for (unsigned set = SUBSETS - 1; set > 0; set--) {
        bool is_maximal = prime[set] = is_prime(rows, set);
        for (unsigned larger = (set + 1) | set; larger < SUBSETS; larger = (larger + 1) | set) {
            is_maximal &= !prime[larger];
        }
        assert_int_equal(is_found[set], is_maximal);
    }
}

static void components_are_the_maximal_prime_subgraphs(void **state) {
    (void)state;
    chd_random random = chd_random_stream(1, 0);
    for (int trial = 0; trial < 300; trial++) {
        unsigned rows[VERTICES];
        chd_edges edges = draw_graph(&random, rows);
        chd_adjacency graph;
        chd_decomposition primes;
        require(chd_adjacency_init(&graph, VERTICES, &edges) == CHD_OK);
        require(chd_prime_components(&graph, &primes) == CHD_OK);
        check_components(rows, &primes);
        chd_decomposition_clear(&primes);
        chd_adjacency_clear(&graph);
        chd_edges_clear(&edges);
    }
}

static void a_cover_is_chordal_and_adds_nothing_to_a_chordal_graph(void **state) {
    (void)state;
    chd_random random = chd_random_stream(2, 0);
    for (int trial = 0; trial < 300; trial++) {
        unsigned rows[VERTICES];
        chd_edges edges = draw_graph(&random, rows), cover = {0};
        chd_decomposition parts;
        require(chd_chordal_cover(VERTICES, &edges, &cover) == CHD_OK);
        assert_int_equal(chd_decompose(VERTICES, &cover, &parts), CHD_OK);
        chd_decomposition_clear(&parts);
        assert_int_equal(chd_decompose(VERTICES, &edges, &parts) == CHD_OK,
                         cover.count == edges.count);
        chd_decomposition_clear(&parts);
        for (size_t e = 0; e < edges.count; e++) {
            assert_true(chd_edges_find(&cover, edges.items[e].u, edges.items[e].v) >= 0);
        }
        chd_edges_clear(&edges);
        chd_edges_clear(&cover);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(components_are_the_maximal_prime_subgraphs),
        cmocka_unit_test(a_cover_is_chordal_and_adds_nothing_to_a_chordal_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
