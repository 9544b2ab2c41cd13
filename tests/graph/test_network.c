#include "graph/network.h"
#include "tests/support/testing.h"

enum {
    COUNT = 7, /* the last has no edge */
    RING = 1200
};

static chd_edge edges[] = {{0, 1}, {0, 2}, {1, 2}, {1, 4}, {2, 3}, {3, 4}, {4, 5}};
static double weights[] = {0.4, -0.25, 0.1, 0.15, 0.3, -0.35, 0.2};

/* The first three rows are what qgraph 1.9.3's centrality_auto gives for that matrix, with 0 for
 * its NA. The bridges are the edges 1–4, 2–3 and 4–5. */
static void centralities_are_those_of_qgraph(void **state) {
    (void)state;
    static const double expected[CHD_CENTRALITY_COUNT][COUNT] = {
        {0.65, 0.65, 0.65, 0.65, 0.7, 0.2, 0},
        {0.15, 0.65, 0.15, -0.05, 0, 0.2, 0},
        {0.0269058295964, 0.0271317829457, 0.0320366132723, 0.0323574730354, 0.0334661354582,
         0.0200477326969, 0},
        {0, 0.15, 0.3, 0.3, 0.35, 0.2, 0},
        {0, 0.15, 0.3, 0.3, 0.35, 0.2, 0}};
    chd_network network = {COUNT, {edges, 7, 7}, weights};
    double values[CHD_CENTRALITY_COUNT * COUNT];
    require(!chd_measure_centralities(&(chd_reporter){0}, &network, (int[]){0, 0, 0, 1, 1, -1, -1},
                                      values));
    for (int i = 0; i < CHD_CENTRALITY_COUNT * COUNT; i++) {
        assert_near(values[i], expected[i / COUNT][i % COUNT], 1e-12);
    }
    require(!chd_measure_centralities(&(chd_reporter){0}, &network,
                                      (int[]){-1, -1, -1, -1, -1, -1, -1}, values));
    for (int v = 0; v < COUNT; v++) {
        assert_near(values[CHD_BRIDGE_EXPECTED_INFLUENCE * COUNT + v], expected[1][v], 1e-12);
    }
}

/* In a ring of p vertices, the distances from any one add up to p² / 4 lengths. */
static void closeness_of_many_vertices_is_estimated(void **state) {
    (void)state;
    static double halves[RING], values[CHD_CENTRALITY_COUNT * RING];
    static int communities[RING];
    chd_network ring = {RING, .weights = halves};
    for (int v = 0; v < RING; v++) {
        halves[v] = 0.5;
        require(!chd_edges_add(&ring.edges, v, (v + 1) % RING));
    }
    chd_edges_sort(&ring.edges);
    require(!chd_measure_centralities(&(chd_reporter){0}, &ring, communities, values));
    for (int v = 0; v < RING; v++) {
        assert_near(values[CHD_CLOSENESS * RING + v] * RING * RING / 2, 1, 0.01);
    }
    chd_edges_clear(&ring.edges);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(centralities_are_those_of_qgraph),
                                       cmocka_unit_test(closeness_of_many_vertices_is_estimated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
