#include "base/random.h"
#include "graph/completion.h"
#include "graph/decomposition.h"
#include "tests/support/enumerate.h"
#include "tests/support/testing.h"

typedef struct puzzle {
    small_graph given, forbidden;
    unsigned discrete, singular; /* no clique may hold all of `singular` */
    int max;
} puzzle;

static bool admits(void *user, const uint16_t *set, int size) {
    const puzzle *p = user;
    unsigned mask = 0;
    for (int i = 0; i < size; i++) {
        assert_true(i == 0 || set[i - 1] < set[i]);
        mask |= set[i] < 32 ? 1U << set[i] : 0;
    }
    return size <= p->max && (p->singular & ~mask);
}

static bool solves(const puzzle *p, small_graph graph) {
    return !(p->given & ~graph) && !(p->forbidden & graph) &&
           (small_clique(p->singular) & ~graph) && small_largest_clique(graph, 6) <= p->max &&
           small_is_admissible(graph, 6, p->discrete);
}

static bool has_solution(const puzzle *p) {
    size_t count = 0;
    const small_graph *graphs = all_chordal_graphs(6, &count);
    while (count > 0 && !solves(p, graphs[count - 1])) {
        count--;
    }
    return count > 0;
}

static puzzle random_puzzle(chd_random *random) {
    puzzle p = {.max = 3 + chd_random_below(random, 2),
                .singular = 7U << chd_random_below(random, 4),
                .discrete = (unsigned)chd_random_below(random, 64) * chd_random_below(random, 2)};
    for (int pair = 0; pair < 15; pair++) {
        int lot = chd_random_below(random, 10);
        p.given |= (unsigned)(lot < 5) << pair;
        p.forbidden |= (unsigned)(lot == 5) << pair;
    }
    return p;
}

static void verdicts_agree_with_brute_force_and_no_chord_is_spare(void **state) {
    (void)state;
    chd_random random = chd_random_stream(1, 0);
    int solved = 0;
    for (int trial = 0; trial < 2000; trial++) {
        puzzle p = random_puzzle(&random);
        bool is_discrete[6];
        double bias[6];
        for (int v = 0; v < 6; v++) {
            is_discrete[v] = p.discrete >> v & 1;
            bias[v] = trial % 4 * chd_random_unit(&random);
        }
        chd_edges given = small_to_edges(p.given, 6), forbidden = small_to_edges(p.forbidden, 6);
        chd_completion_rules rules = {6, &forbidden, is_discrete, admits, &p};
        chd_completion completion;
        assert_int_equal(chd_complete(&rules, &given, bias, 100000, &completion), CHD_OK);
        assert_int_equal(completion.verdict, has_solution(&p) ? CHD_COMPLETED : CHD_IMPOSSIBLE);
        if (completion.verdict == CHD_COMPLETED) {
            solved++;
            assert_true(solves(&p, small_from_edges(&completion.edges)));
            assert_int_equal(chd_drop_spare_chords(&rules, &given, &completion.edges), CHD_OK);
            small_graph thin = small_from_edges(&completion.edges);
            for (int pair = 0; pair < 15; pair++) {
                assert_int_equal(solves(&p, thin & ~(1U << pair)), !(thin >> pair & 1));
            }
        }
        chd_completion_clear(&completion);
        chd_edges_clear(&given);
        chd_edges_clear(&forbidden);
    }
    assert_in_range(solved, 500, 1500);
}

/* The grid starts at vertex 2; a spare edge 0–1 lies apart from it. */
static chd_verdict complete_grid(int side, int max, long effort) {
    static const bool is_discrete[200];
    static const double bias[200];
    chd_edges grid = {0};
    require(!chd_edges_add(&grid, 0, 1));
    for (int v = 0; v < side * side; v++) {
        require(v % side == 0 || !chd_edges_add(&grid, 2 + v - 1, 2 + v));
        require(v < side || !chd_edges_add(&grid, 2 + v - side, 2 + v));
    }
    puzzle p = {.max = max, .singular = 7};
    chd_completion_rules rules = {2 + side * side, &(chd_edges){0}, is_discrete, admits, &p};
    chd_completion completion;
    require(chd_complete(&rules, &grid, bias, effort, &completion) == CHD_OK);
    chd_verdict verdict = completion.verdict;
    if (verdict == CHD_COMPLETED) {
        chd_decomposition decomposition;
        assert_int_equal(chd_decompose(rules.vertices, &completion.edges, &decomposition), CHD_OK);
        assert_in_range(chd_largest_clique(&decomposition), side + 1, max);
        chd_decomposition_clear(&decomposition);
    } else {
        assert_int_equal(completion.knot_size, side * side);
        assert_int_equal(completion.knot[0], 2);
    }
    chd_completion_clear(&completion);
    chd_edges_clear(&grid);
    return verdict;
}

/* A k × k grid has treewidth k, so it needs a clique of k + 1. */
static void grids_need_cliques_of_their_treewidth(void **state) {
    (void)state;
    assert_int_equal(complete_grid(4, 5, 10000000), CHD_COMPLETED);
    assert_int_equal(complete_grid(4, 4, 10000000), CHD_IMPOSSIBLE);
    assert_int_equal(complete_grid(5, 6, 10000000), CHD_COMPLETED);
    assert_int_equal(complete_grid(12, 30, 0), CHD_COMPLETED);
    assert_int_equal(complete_grid(12, 12, 100000), CHD_NONE_FOUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_agree_with_brute_force_and_no_chord_is_spare),
        cmocka_unit_test(grids_need_cliques_of_their_treewidth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
