/* Every kind of proposal keeps the target: replicas that start from independent exact draws are
 * still distributed so after a few steps. The exact law comes from brute force. */
#include <gsl/gsl_cdf.h>

#include "search/partners.h"
#include "search/sample/tempered_chain.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

enum {
    VARIABLES = 5,
    GRAPHS = 822,
    PAIR_SETS = 1 << 10,
    DRAWS = 12000,
    STEPS = 12
};

/* The tests are seeded, and number about a hundred. */
static const double significance = 1e-4;

typedef struct trial {
    small_problem *small;
    chd_space space;
    chd_cache cache;
    chd_replica replica;
    chd_level level;
    const small_graph *graphs;
    const double *scores;
    double cumulative[GRAPHS];
} trial;

/* A coldness of 0 is the constant score. */
static void begin(trial *t, small_problem *small, chd_level level) {
    *t = (trial){.small = small, .level = level};
    size_t count = 0;
    double best = 0, total = 0;
    t->graphs = all_chordal_graphs(VARIABLES, &count);
    t->scores = small_problem_scores(small, &best);
    for (int g = 0; g < GRAPHS; g++) {
        double weight = exp(level.coldness * (t->scores[g] - best) -
                            level.price * __builtin_popcount(t->graphs[g]));
        t->cumulative[g] = total += isfinite(t->scores[g]) ? weight : 0;
    }
    chd_timer timer;
    chd_thread_pool *pool = NULL;
    chd_timer_start(&timer, 0, NULL, NULL);
    require(!chd_space_init(&t->space, &small->problem) && !chd_thread_pool_new(1, &pool));
    require(!chd_space_cache(&t->space, 1, &t->cache));
    require(!chd_find_partners(&t->space, pool, &t->cache, 1, &timer));
    chd_thread_pool_free(pool);
    require(!chd_replica_init(&t->replica, &t->space, 1));
    t->replica.chain->cache = &t->cache;
}

static void end(trial *t) {
    chd_replica_clear(&t->replica);
    chd_cache_clear(&t->cache);
    chd_space_clear(&t->space);
    small_problem_free(t->small);
}

static void start_at(trial *t, int g) {
    chd_edges edges = small_to_edges(t->graphs[g], VARIABLES);
    require(!chd_replica_assign(&t->replica, &edges));
    chd_edges_clear(&edges);
}

static int draw_exactly(trial *t) {
    double point = chd_random_unit(&t->replica.chain->random) * t->cumulative[GRAPHS - 1];
    int g = 0;
    for (int step = 512; step > 0; step /= 2) {
        g += g + step < GRAPHS && t->cumulative[g + step - 1] < point ? step : 0;
    }
    return g;
}

/* Pearson's test. Graphs of one size are pooled until a cell expects enough of the draws. */
static double p_value(const trial *t, const double *counts, double cell_size) {
    double statistic = 0, cells = 0, expected = 0, observed = 0, left = DRAWS;
    for (int size = 0; size <= 10; size++) {
        for (int g = 0; g < GRAPHS; g++) {
            if (__builtin_popcount(t->graphs[g]) != size) {
                continue;
            }
            expected += DRAWS * (t->cumulative[g] - (g ? t->cumulative[g - 1] : 0)) /
                        t->cumulative[GRAPHS - 1];
            observed += counts[t->graphs[g]];
            if (expected >= cell_size && left - expected >= cell_size) {
                statistic += pow(observed - expected, 2) / expected;
                cells++;
                left -= expected;
                expected = observed = 0;
            }
        }
    }
    require(cells >= 2);
    return gsl_cdf_chisq_Q(fmin(statistic + pow(observed - expected, 2) / expected, 1e4), cells);
}

typedef void stepper(trial *t, const void *how);

/* The lesser p-value of a fine test and of a coarse one, which sees a small drift sooner. */
static double test_steps(trial *t, stepper *step, const void *how) {
    static double counts[PAIR_SETS];
    memset(counts, 0, sizeof counts);
    int moved = 0;
    for (int i = 0; i < DRAWS; i++) {
        int first = draw_exactly(t);
        start_at(t, first);
        step(t, how);
        chd_edges edges = chd_replica_graph(&t->replica);
        small_graph last = small_from_edges(&edges);
        assert_near(t->replica.chain->score, small_score_among(t->scores, VARIABLES, last), 1e-7);
        counts[last]++;
        moved += last != t->graphs[first];
    }
    assert_true(moved > 20); /* a replica that stands still keeps any law */
    return fmin(p_value(t, counts, 8), p_value(t, counts, DRAWS / 12.0));
}

static void take_steps(trial *t, const chd_proposal_kind *kind, bool corrected) {
    for (int i = 0; i < STEPS; i++) {
        chd_proposal proposal;
        proposal.level = t->level;
        if (kind->propose(&t->replica, &proposal)) {
            proposal.hastings = corrected ? proposal.hastings : 1;
            chd_decide(&t->replica, &proposal);
        }
    }
}

static void step_corrected(trial *t, const void *kind) {
    take_steps(t, kind, true);
}

static void step_uncorrected(trial *t, const void *kind) {
    take_steps(t, kind, false);
}

static void test_every_kind(trial *t) {
    for (size_t k = 0; k < CHD_PROPOSAL_KINDS; k++) {
        const chd_proposal_kind *kind = &chd_proposal_kinds[k];
        double p = test_steps(t, step_corrected, kind);
        if (p < significance) {
            fail_msg("'%s' changes the target: p = %g", kind->name, p);
        }
    }
}

static void check_every_kind(small_problem *small, chd_level level) {
    trial t;
    begin(&t, small, level);
    test_every_kind(&t);
    end(&t);
}

static small_problem *constrained(small_problem *small) {
    small->problem.max_clique = 3;
    require(!chd_edges_add(&small->problem.required, 0, 1));
    require(!chd_edges_add(&small->problem.forbidden, 2, 4));
    return small;
}

static void each_kind_keeps_a_constant_score(void **state) {
    (void)state;
    check_every_kind(small_problem_new(VARIABLES, 0, "bic", 1), (chd_level){0, 0});
    check_every_kind(constrained(small_problem_new(VARIABLES, 0, "bic", 1)), (chd_level){0, 0});
}

/* Discrete data are weak enough for the target itself to spread over many graphs. */
static void each_kind_keeps_a_real_score(void **state) {
    (void)state;
    check_every_kind(small_problem_new(VARIABLES, 31, "aic", 1), (chd_level){1, 0});
    check_every_kind(constrained(small_problem_new(VARIABLES, 31, "aic", 1)), (chd_level){1, 0});
}

static void each_kind_keeps_a_warm_level_on_mixed_data(void **state) {
    (void)state;
    check_every_kind(small_problem_new(VARIABLES, 9, "bayes", 2), (chd_level){0.08, 0.3});
}

/* A time limit can cut the screening short, and what fills up a list may then be in it already. */
static void each_kind_keeps_the_target_if_partners_repeat(void **state) {
    (void)state;
    trial t;
    begin(&t, small_problem_new(VARIABLES, 0, "bic", 1), (chd_level){0, 0});
    for (int i = 0; i < VARIABLES * t.space.partner_count; i++) {
        t.space.partners[i] = i < t.space.partner_count;
    }
    test_every_kind(&t);
    end(&t);
}

static void asymmetric_kinds_fail_without_their_correction(void **state) {
    (void)state;
    trial t;
    begin(&t, small_problem_new(VARIABLES, 0, "bic", 1), (chd_level){0, 0});
    for (size_t k = 0; k < CHD_PROPOSAL_KINDS; k++) {
        const chd_proposal_kind *kind = &chd_proposal_kinds[k];
        double p = kind->is_symmetric ? 0 : test_steps(&t, step_uncorrected, kind);
        if (p > significance / 100) {
            fail_msg("'%s' passes uncorrected: p = %g", kind->name, p);
        }
    }
    end(&t);
}

static void jump(trial *t, const void *mode_table) {
    require(!chd_mode_table_jump(mode_table, &t->replica));
}

static void jumps_keep_the_target(void **state) {
    (void)state;
    trial t;
    begin(&t, small_problem_new(VARIABLES, 31, "aic", 3), (chd_level){1, 0});
    chd_top_graphs found = {.capacity = 40};
    chd_mode_table mode_table = {.set.capacity = 30};
    for (int g = 0; g < GRAPHS; g += 2) {
        chd_edges edges = small_to_edges(t.graphs[g], VARIABLES);
        require(!chd_top_graphs_offer(&found, &edges, t.scores[g], 1));
        chd_edges_clear(&edges);
    }
    require(!chd_mode_table_extend(&mode_table, &found));
    assert_true(test_steps(&t, jump, &mode_table) > significance);
    chd_mode_table_clear(&mode_table);
    chd_top_graphs_clear(&found);
    end(&t);
}

typedef struct pair_of_levels {
    trial *warm;
    chd_tempered_chain *tempered;
} pair_of_levels;

/* Two sweeps offer one exchange. The trials' own replicas stand on the rungs meanwhile. */
static void sweep(trial *cold, const void *how) {
    const pair_of_levels *pair = how;
    chd_tempered_chain *tempered = pair->tempered;
    chd_ladder ladder = {
        .count = 2, .levels = {cold->level, pair->warm->level}, .stride = 8, .dwell = 1};
    start_at(pair->warm, draw_exactly(pair->warm));
    tempered->rungs[0].replica = cold->replica;
    tempered->rungs[1].replica = pair->warm->replica;
    for (int turn = 0; turn < 4; turn++) {
        bool has_draw = false;
        require(!chd_tempered_chain_advance(tempered, &ladder, 8, &has_draw));
    }
    cold->replica = tempered->rungs[0].replica;
    pair->warm->replica = tempered->rungs[1].replica;
}

static void exchanges_keep_the_target(void **state) {
    (void)state;
    trial cold, warm;
    begin(&cold, small_problem_new(VARIABLES, 31, "aic", 1), (chd_level){1, 0});
    begin(&warm, small_problem_new(VARIABLES, 31, "aic", 1), (chd_level){0.5, 0.4});
    warm.replica.chain->random = chd_random_stream(2, 0);
    chd_tempered_chain tempered = {.random = chd_random_stream(3, 0),
                                   .count = 2,
                                   .mode_table = &(chd_mode_table){.cumulative = NULL}};
    assert_true(test_steps(&cold, sweep, &(pair_of_levels){&warm, &tempered}) > significance);
    assert_true(tempered.round_trips > DRAWS / 10);
    end(&cold);
    end(&warm);
}

/* Larger graphs have the long branches and distant takers that five vertices lack. */
static void long_walks_stay_allowed_and_keep_their_score(void **state) {
    (void)state;
    for (unsigned round = 0; round < 4; round++) {
        small_problem *small = small_problem_new(20, round % 2 ? 0x1111 : 0, "bic", round);
        small->problem.max_clique = 5;
        chd_space space;
        chd_cache cache;
        chd_replica replica;
        require(!chd_space_init(&space, &small->problem) && !chd_space_cache(&space, 1, &cache));
        require(!chd_replica_init(&replica, &space, round));
        replica.chain->cache = &cache;
        require(!chd_replica_assign(&replica, &(chd_edges){0}));
        for (int i = 0; i < 200; i++) {
            chd_metropolis(&replica, (chd_level){0.05, round / 2 ? 1.5 : 0}, 200);
            chd_edges edges = chd_replica_graph(&replica);
            double score = NAN;
            require(!chd_space_score(&space, &cache, &edges, &score));
            assert_near(replica.chain->score, score, 1e-6);
            assert_true(chd_tree_is_sound(&replica.chain->tree));
            assert_int_equal(replica.chain->tree.edge_count, replica.edges.count);
        }
        chd_replica_clear(&replica);
        chd_cache_clear(&cache);
        chd_space_clear(&space);
        small_problem_free(small);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_keeps_a_constant_score),
        cmocka_unit_test(each_kind_keeps_a_real_score),
        cmocka_unit_test(each_kind_keeps_a_warm_level_on_mixed_data),
        cmocka_unit_test(each_kind_keeps_the_target_if_partners_repeat),
        cmocka_unit_test(asymmetric_kinds_fail_without_their_correction),
        cmocka_unit_test(jumps_keep_the_target),
        cmocka_unit_test(exchanges_keep_the_target),
        cmocka_unit_test(long_walks_stay_allowed_and_keep_their_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
