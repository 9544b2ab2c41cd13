/* Moves, records and recombination against scores computed from scratch. */
#include "search/moves/moves.h"
#include "search/recombine.h"
#include "tests/support/testing.h"
#include "tests/support/walk.h"

static const unsigned kinds[] = {0, 0xffff, 0x0a53}; /* continuous, discrete, mixed */

static small_problem *problem_for(int trial) {
    small_problem *small =
        small_problem_new(16, kinds[trial % 3], trial % 2 ? "ebec" : "bayes", (uint64_t)trial);
    if (trial % 4 >= 2) {
        small->problem.max_clique = 2 + trial / 4 % 3;
        require(!chd_edges_add(&small->problem.required, 0, 1));
        for (int v = 3; v < 16; v += 2) {
            require(!chd_edges_add(&small->problem.forbidden, 2, v));
        }
    }
    return small;
}

/* Returns the most flips in any move made. */
static int wander(const walk *w, chd_chain *chain, double temperature, int steps, bool check) {
    chd_edges edges = {0};
    chd_move move;
    int longest = 0;
    double best = chain->best.score;
    for (int step = 0; step < steps; step++) {
        chd_demand demand = {.min = temperature * log(chd_random_unit(&chain->random))};
        if (!chd_propose(chain, demand, &move)) {
            continue;
        }
        size_t before = chain->tree.edge_count;
        chd_make_move(chain, &move);
        longest = move.last - move.first > longest ? move.last - move.first : longest;
        best = fmax(best, chain->score);
        if (check) {
            require(chd_tree_is_sound(&chain->tree) &&
                    !chd_space_extract(&w->space, &chain->tree, &edges));
            assert_int_equal(chain->tree.edge_count, before + (size_t)move.edge_change);
            assert_near(chain->score, plain_score(w->small, &edges), 1e-7);
        }
    }
    assert_near(plain_score(w->small, chd_chain_best(chain)), best, 1e-6);
    chd_edges_clear(&edges);
    return longest;
}

static void the_running_score_is_that_of_an_allowed_graph(void **state) {
    (void)state;
    int longest = 0;
    for (int trial = 0; trial < 24; trial++) {
        small_problem *small = problem_for(trial);
        walk *w = walk_new(small, 1);
        for (int round = 0; round < 4; round++) {
            int flips = wander(w, w->chains, round % 2 ? 1 : 8, 700, true);
            longest = flips > longest ? flips : longest;
        }
        walk_free(w);
        small_problem_free(small);
    }
    assert_true(longest >= 12); /* whole branches did move */
}

/* On the path 0 – 1 – … – 15, joining u and v closes a cycle through all between them. */
static void an_exchange_deletes_the_weakest_edge_of_the_cycle(void **state) {
    (void)state;
    small_problem *small = small_problem_new(16, 0, "bic", 5);
    small->problem.max_clique = 2;
    walk *w = walk_new(small, 1);
    chd_edges path = {0};
    double strengths[15];
    for (int v = 0; v < 15; v++) {
        require(!chd_edges_add(&path, v, v + 1));
        strengths[v] = plain_score(small, &(chd_edges){.items = &path.items[v], .count = 1});
    }
    chd_chain_assign(w->chains, &path);
    int exchanges = 0;
    for (int step = 0; step < 5000; step++) {
        chd_move move;
        if (!chd_propose(w->chains, (chd_demand){.min = -1e9}, &move) ||
            move.last - move.first != 2) {
            continue;
        }
        chd_edge deleted = move.flips[move.first], added = move.flips[move.first + 1];
        int cut = (int)fmin(deleted.u, deleted.v);
        int low = (int)fmin(added.u, added.v), high = (int)fmax(added.u, added.v);
        if (low < cut && cut + 1 < high) { /* every other move deletes an edge at u or v */
            exchanges++;
            for (int v = low + 1; v + 1 < high; v++) {
                assert_true(strengths[cut] <= strengths[v]);
            }
        }
    }
    assert_true(exchanges > 50);
    chd_edges_clear(&path);
    walk_free(w);
    small_problem_free(small);
}

static void a_child_is_allowed_and_no_worse_than_its_parents(void **state) {
    (void)state;
    int better_than_both = 0;
    for (int trial = 0; trial < 24; trial++) {
        small_problem *small = problem_for(trial);
        walk *w = walk_new(small, 2);
        chd_edges own = {0}, other = {0};
        for (int round = 0; round < 40; round++) {
            wander(w, w->chains, 1, 200, false);
            chd_chain_copy(&w->chains[1], w->chains);
            wander(w, &w->chains[1], 1, 5 + round * round / 4, false);
            require(!chd_space_extract(&w->space, &w->chains[0].tree, &own) &&
                    !chd_space_extract(&w->space, &w->chains[1].tree, &other) &&
                    !chd_recombine(&w->space, &w->cache, &own, &other));
            double lead = plain_score(small, &own) - fmax(w->chains[0].score, w->chains[1].score);
            assert_true(lead > -1e-6);
            better_than_both += lead > 1e-6;
        }
        chd_edges_clear(&own);
        chd_edges_clear(&other);
        walk_free(w);
        small_problem_free(small);
    }
    assert_true(better_than_both > 100);
}

/* On either side of the separator {0, 1}, each parent has the better of two choices. */
static void a_child_takes_the_better_side_of_a_shared_separator(void **state) {
    (void)state;
    small_problem *small = small_problem_new(6, 0, "bic", 3);
    walk *w = walk_new(small, 1);
    const small_graph sides[2][2] = {
        {small_clique(007) | small_edge(2, 3), small_clique(013) | small_edge(0, 2)},
        {small_clique(063), small_edge(1, 4) | small_edge(4, 5)}};
    chd_edges graphs[4];
    double best = -INFINITY;
    for (int i = 0; i < 4; i++) {
        graphs[i] = small_to_edges(sides[0][i / 2] | sides[1][i % 2], 6);
        best = fmax(best, plain_score(small, &graphs[i]));
    }
    for (int i = 0; i < 2; i++) {
        require(!chd_recombine(&w->space, &w->cache, &graphs[i], &graphs[3 - i]));
        assert_true(plain_score(small, &graphs[i]) >= best - 1e-9);
    }
    for (int i = 0; i < 4; i++) {
        chd_edges_clear(&graphs[i]);
    }
    walk_free(w);
    small_problem_free(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_running_score_is_that_of_an_allowed_graph),
        cmocka_unit_test(an_exchange_deletes_the_weakest_edge_of_the_cycle),
        cmocka_unit_test(a_child_is_allowed_and_no_worse_than_its_parents),
        cmocka_unit_test(a_child_takes_the_better_side_of_a_shared_separator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
