/* The descriptions behind the bonus of a nearly chordal graph, against enumeration. */
#include "search/general/near_chordal.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

enum {
    VERTICES = 6,
    PAIRS = VERTICES * (VERTICES - 1) / 2
};

/* Kraft's inequality: otherwise the lengths would not be those of a distribution, and the bonus
 * would be more than any prior can give. */
static void the_chordal_graphs_of_each_size_share_a_probability_of_at_most_one(void **state) {
    (void)state;
    small_problem *small = small_problem_new(VERTICES, 0, "ebec", 1);
    double totals[PAIRS + 1] = {0};
    size_t count = 0;
    const small_graph *graphs = all_chordal_graphs(VERTICES, &count);
    for (size_t g = 0; g < count; g++) {
        chd_edges edges = small_to_edges(graphs[g], VERTICES);
        chd_near_chordal prior = {&small->problem, .chordal = &edges};
        require(chd_near_chordal_init(&prior) == CHD_OK);
        totals[edges.count] += exp(-prior.length);
        chd_edges_clear(&edges);
    }
    for (int size = 0; size <= PAIRS; size++) {
        assert_true(totals[size] > 0 && totals[size] <= 1 + 1e-12);
    }
    small_problem_free(small);
}

/* A strip of triangles, which is a ladder with a chord across each square. */
static void the_bonus_falls_to_nothing_as_the_graph_leaves_the_chordal_one(void **state) {
    (void)state;
    small_problem *small = small_problem_new(SMALL_MAX_VARIABLES, 0, "ebec", 1);
    chd_edges strip = {0}, graph = {0};
    for (int v = 1; v < SMALL_MAX_VARIABLES; v++) {
        require(chd_edges_add(&strip, v - 1, v) == CHD_OK);
        require(v < 2 || chd_edges_add(&strip, v - 2, v) == CHD_OK);
    }
    chd_edges_sort(&strip);
    chd_near_chordal prior = {&small->problem, .chordal = &strip};
    require(chd_near_chordal_init(&prior) == CHD_OK && chd_edges_append(&graph, &strip) == CHD_OK);
    assert_near(prior.chords, SMALL_MAX_VARIABLES - 3, 0);
    double bonus = chd_near_chordal_bonus(&prior, &graph);
    assert_true(bonus > 0);
    for (uint16_t v = 1; v + 1 < SMALL_MAX_VARIABLES; v += 2) {
        chd_edge flips[] = {{v, v + 1}, {v / 2, v / 2 + SMALL_MAX_VARIABLES / 2}};
        require(chd_edges_toggle(&graph, flips, 2) == CHD_OK);
        double next = chd_near_chordal_bonus(&prior, &graph);
        assert_true(next < bonus || next == 0);
        bonus = next;
    }
    assert_near(bonus, 0, 0);
    chd_edges_clear(&strip);
    chd_edges_clear(&graph);
    small_problem_free(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_chordal_graphs_of_each_size_share_a_probability_of_at_most_one),
        cmocka_unit_test(the_bonus_falls_to_nothing_as_the_graph_leaves_the_chordal_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
