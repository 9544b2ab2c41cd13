/* Screening: against every pair's gain, with no time to do it in, and gone wholly wrong. */
#include <math.h>

#include "search/moves/moves.h"
#include "search/partners.h"
#include "search/sample/proposals.h"
#include "tests/support/small_problem.h"
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

enum {
    VARIABLES = 12
};

/* The timer starts with `spent` seconds of its `limit` gone. The caller clears the space. */
static chd_space screened(const chd_problem *problem, double spent, double limit) {
    chd_space space;
    chd_cache cache;
    chd_thread_pool *pool = NULL;
    chd_timer timer;
    require(!chd_space_init(&space, problem));
    require(!chd_space_cache(&space, 1, &cache));
    require(!chd_thread_pool_new(1, &pool));
    chd_timer_start(&timer, limit, NULL, NULL);
    timer.started -= spent;
    require(!chd_find_partners(&space, pool, &cache, 1, &timer));
    chd_thread_pool_free(pool);
    chd_cache_clear(&cache);
    return space;
}

static void partners_come_in_the_order_of_their_gains(void **state) {
    (void)state;
    small_problem *small = small_problem_new(VARIABLES, 0, "bic", 1);
    chd_space space = screened(&small->problem, 0, 0);
    assert_int_equal(space.partner_count, VARIABLES - 1);
    for (int u = 0; u < VARIABLES; u++) {
        double previous = INFINITY;
        for (int i = 0; i < space.partner_count; i++) {
            int v = space.partners[u * space.partner_count + i];
            double gain = chd_gain(small->evaluator, u, v, NULL, 0);
            assert_true(gain <= previous + 1e-4);
            previous = gain;
        }
    }
    chd_space_clear(&space);
    small_problem_free(small);
}

static void screening_leaves_half_the_time_and_usable_partners(void **state) {
    (void)state;
    small_problem *small = small_problem_new(VARIABLES, 0, "bic", 1);
    chd_space space = screened(&small->problem, 600, 1000);
    assert_int_equal(space.partner_count, VARIABLES - 1);
    for (int u = 0; u < VARIABLES; u++) {
        for (int i = 0; i < space.partner_count; i++) {
            assert_int_equal(space.partners[u * space.partner_count + i], (u + 1 + i) % VARIABLES);
        }
        assert_true(chd_max_gain_outside(&space, u, (int[VARIABLES]){0}) == INFINITY);
    }
    chd_space_clear(&space);
    small_problem_free(small);
}

/* A screening with no time left sees no pair, so only a kept one can give the right partners. */
static void only_a_complete_screening_is_kept_for_the_next(void **state) {
    (void)state;
    small_problem *small = small_problem_new(VARIABLES, 0, "bic", 1);
    chd_screened kept = {0};
    small->problem.screened = &kept;
    chd_space late = screened(&small->problem, 2, 1);
    assert_null(kept.partners);
    chd_space first = screened(&small->problem, 0, 0), second = screened(&small->problem, 2, 1);
    assert_int_equal(second.partner_count, first.partner_count);
    assert_memory_equal(second.partners, first.partners,
                        sizeof(uint16_t[VARIABLES][VARIABLES - 1]));
    chd_space_clear(&late);
    chd_space_clear(&first);
    chd_space_clear(&second);
    free(kept.partners);
    small_problem_free(small);
}

/* With one variable outside the main group, the others often have no partner there. */
static void partners_bound_the_gain_with_other_groups(void **state) {
    (void)state;
    enum {
        MANY = 90
    };
    synthetic *sample = synthetic_new(MANY, 200, (int[]){0, 2, 0, 3}, 4, NO_WEIGHTS);
    synthetic_score_with(sample, default_settings("bic"));
    chd_problem problem = {.scorer = sample->scorer, .max_clique = 4};
    chd_space space = screened(&problem, 0, 0);
    int tight = 0, loose = 0;
    for (int outside = 1; outside < MANY; outside *= 3) {
        int groups[MANY];
        for (int v = 0; v < MANY; v++) {
            groups[v] = v < outside ? 1 + v % 2 : 0;
        }
        for (int u = 0; u < MANY; u++) {
            double max = -INFINITY, bound = chd_max_gain_outside(&space, u, groups);
            for (int v = 0; v < MANY; v++) {
                max = groups[v] == groups[u]
                          ? max
                          : fmax(max, chd_gain(sample->evaluator, u, v, NULL, 0));
            }
            assert_true(max <= bound + 1e-9);
            *(bound - max < 1e-4 ? &tight : &loose) += 1;
        }
    }
    assert_true(tight > MANY && loose > 0);
    chd_space_clear(&space);
    synthetic_free(sample);
}

/* Each variable's every partner becomes variable 0, and that one's variable 1. */
static void spoil_partners(chd_space *space) {
    assert_true(space->partner_count > 0);
    for (int i = 0; i < space->variables * space->partner_count; i++) {
        space->partners[i] = i < space->partner_count;
    }
}

static int count_if_new(bool *seen, const chd_edges *edges) {
    small_graph graph = small_from_edges(edges);
    bool was_seen = seen[graph];
    seen[graph] = true;
    return !was_seen;
}

static void search_and_sampler_reach_every_graph_whatever_the_partners(void **state) {
    (void)state;
    size_t all = 0, searched = 0, sampled = 0;
    all_chordal_graphs(5, &all);
    bool seen[2][1 << 10] = {{false}};
    small_problem *small = small_problem_new(5, 0, "bic", 1);
    chd_space space = screened(&small->problem, 0, 0);
    spoil_partners(&space);
    space.dwell = 16; /* as on the largest problems */
    chd_cache cache;
    chd_replica replica;
    chd_edges edges = {0};
    chd_chain *chain = chd_chains_new(&space, 1, 1);
    require(chain && !chd_space_cache(&space, 1, &cache) && !chd_replica_init(&replica, &space, 1));
    chain->cache = replica.chain->cache = &cache;
    chd_chain_assign(chain, &edges);
    require(!chd_replica_assign(&replica, &edges));
    for (int step = 0; step < 1000000 && (searched < all || sampled < all); step++) {
        chd_move move;
        if (chd_propose(chain, (chd_demand){.min = -1e9}, &move)) {
            chd_make_move(chain, &move);
        }
        require(!chd_space_extract(&space, &chain->tree, &edges));
        searched += (size_t)count_if_new(seen[0], &edges);
        chd_metropolis(&replica, (chd_level){0, 0}, 1);
        chd_edges drawn = chd_replica_graph(&replica);
        sampled += (size_t)count_if_new(seen[1], &drawn);
    }
    assert_int_equal(searched, all);
    assert_int_equal(sampled, all);
    chd_edges_clear(&edges);
    chd_replica_clear(&replica);
    chd_chains_free(chain, 1);
    chd_cache_clear(&cache);
    chd_space_clear(&space);
    small_problem_free(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partners_come_in_the_order_of_their_gains),
        cmocka_unit_test(screening_leaves_half_the_time_and_usable_partners),
        cmocka_unit_test(only_a_complete_screening_is_kept_for_the_next),
        cmocka_unit_test(partners_bound_the_gain_with_other_groups),
        cmocka_unit_test(search_and_sampler_reach_every_graph_whatever_the_partners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
