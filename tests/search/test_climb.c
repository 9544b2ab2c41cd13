/* Climbing from a queue, against rescoring every pair at every step. */
#include "search/climb.h"
#include "tests/support/testing.h"
#include "tests/support/walk.h"

/* The best flip's gain; `best` is that flip. */
static double best_flip(const small_problem *small, const chd_edges *edges, bool may_delete,
                        chd_edge *best) {
    double now = plain_score(small, edges), max = -INFINITY;
    for (int u = 0; u < small->variables; u++) {
        for (int v = u + 1; v < small->variables; v++) {
            double gain = plain_score_flipped(small, edges, u, v) - now;
            if (gain > max && (may_delete || chd_edges_find(edges, u, v) < 0)) {
                max = gain;
                *best = (chd_edge){(uint16_t)u, (uint16_t)v};
            }
        }
    }
    return max;
}

static double plain_forward(const small_problem *small) {
    chd_edges edges = {0};
    chd_edge next = {0};
    while (best_flip(small, &edges, false, &next) > 1e-7) {
        require(!chd_edges_toggle(&edges, &next, 1));
    }
    double score = plain_score(small, &edges);
    chd_edges_clear(&edges);
    return score;
}

/* In short turns, so that every pause is tried too. */
static walk *climb_with(const small_problem *small, chd_climb_rule rule, size_t max_queued) {
    walk *w = walk_new(small, 1);
    chd_climb climb;
    require(!chd_climb_init(&climb, w->chains, rule));
    climb.max_queued = max_queued;
    while (!climb.is_finished) {
        chd_climb_advance(&climb, &(chd_turn){.steps = 7, .timer = &w->timer});
        assert_true(climb.queue.count < max_queued);
    }
    chd_climb_clear(&climb);
    return w;
}

static small_problem *problem_for(int trial) {
    const unsigned kinds[] = {0, 0xfff, 0x853};
    return small_problem_new(12, kinds[trial % 3], trial % 2 ? "bic" : "ebec", (uint64_t)trial);
}

static void forward_takes_the_best_edge_each_time_however_short_its_queue(void **state) {
    (void)state;
    for (int trial = 0; trial < 12; trial++) {
        small_problem *small = problem_for(trial);
        walk *w = climb_with(small, CHD_CLIMB_FORWARD, trial < 6 ? 1000 : 6);
        assert_near(w->chains->score, plain_forward(small), 1e-7);
        walk_free(w);
        small_problem_free(small);
    }
}

static void a_forest_is_forward_selection_among_pairs(void **state) {
    (void)state;
    for (int trial = 0; trial < 6; trial++) {
        small_problem *small = problem_for(trial);
        walk *w = climb_with(small, CHD_CLIMB_FOREST, 1000);
        small->problem.max_clique = 2;
        assert_near(w->chains->score, plain_forward(small), 1e-7);
        walk_free(w);
        small_problem_free(small);
    }
}

static void greedy_ends_where_no_flip_gains(void **state) {
    (void)state;
    for (int trial = 0; trial < 60; trial++) {
        small_problem *small = problem_for(trial);
        walk *w = climb_with(small, CHD_CLIMB_BOTH_WAYS, 1000);
        chd_edge flip;
        assert_true(best_flip(small, chd_chain_best(w->chains), true, &flip) < 1e-6);
        walk_free(w);
        small_problem_free(small);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forward_takes_the_best_edge_each_time_however_short_its_queue),
        cmocka_unit_test(a_forest_is_forward_selection_among_pairs),
        cmocka_unit_test(greedy_ends_where_no_flip_gains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
