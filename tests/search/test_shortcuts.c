/* The quick ways with large cliques, hubs and fractional weights, against plain evaluation. */
#include <stdlib.h>

#include "scoring/rounded.h"
#include "search/climb.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

enum {
    MAX_VARIABLES = 150,
    ROWS = 600
};

/* Every variable depends on the first, and on the `band` before it. */
typedef struct sample {
    int count;
    double values[MAX_VARIABLES][ROWS], weights[ROWS];
    uint16_t codes[MAX_VARIABLES][ROWS];
    chd_statistics *statistics;
    chd_scorer *scorer;
    chd_evaluator *evaluator;
} sample;

static sample *draw(int count, int band, double effect) {
    sample *s = calloc(1, sizeof *s);
    require(s);
    s->count = count;
    chd_random random = chd_random_stream(7, (uint64_t)count);
    for (int v = 0; v < count; v++) {
        for (int row = 0; row < ROWS; row++) {
            double x = random_normal(&random) + (v ? s->values[0][row] : 0);
            for (int u = v > band ? v - band : 1; u < v; u++) {
                x += (chd_scramble((uint64_t)u * count + v) & 1 ? effect : -effect) *
                     s->values[u][row];
            }
            s->values[v][row] = x;
            s->codes[v][row] = x > 0;
            s->weights[row] = 0.2 + 1.6 * chd_random_unit(&random);
        }
    }
    return s;
}

static chd_problem score_by(sample *s, const char *name, bool is_discrete, bool is_weighted) {
    chd_variable variables[MAX_VARIABLES];
    for (int v = 0; v < s->count; v++) {
        variables[v] = is_discrete ? (chd_variable){.codes = s->codes[v], .levels = 2}
                                   : (chd_variable){.values = s->values[v]};
    }
    chd_score_settings settings = {name, NAN, NAN, .edge_probability = NAN};
    require(!chd_statistics_from_rows(variables, s->count, ROWS, is_weighted ? s->weights : NULL,
                                      &s->statistics));
    require(!chd_scorer_new(s->statistics, &settings, &s->scorer));
    require(!chd_evaluator_new(s->scorer, CHD_CLIQUE_CAPACITY + 1, &s->evaluator));
    return (chd_problem){.scorer = s->scorer, .max_clique = CHD_SEARCH_MAX_CLIQUE};
}

static void discard(sample *s) {
    chd_evaluator_free(s->evaluator);
    chd_scorer_free(s->scorer);
    chd_statistics_free(s->statistics);
    free(s);
}

/* Returns whether the update gave a score. */
static bool check_nearby(sample *s, chd_random *random) {
    uint16_t clique[CHD_CLIQUE_CAPACITY], whole[CHD_CLIQUE_CAPACITY + 1];
    int first = 1 + chd_random_below(random, 3), size = 0;
    chd_nearby_set set = {clique, 4 + chd_random_below(random, 61),
                          .gained = chd_random_below(random, 2) - 1};
    whole[0] = 0;
    size += set.gained == 0;
    for (int i = 0; i < set.size; i++) {
        whole[size] = clique[i] = (uint16_t)(first + i);
        bool is_lost = i > 0 && chd_random_below(random, set.size) < 2;
        set.lost |= (uint64_t)is_lost << i;
        size += !is_lost;
    }
    double updated = chd_nearby_score(s->evaluator, &set, size);
    if (!isnan(updated)) {
        assert_near(updated, chd_set_score(s->evaluator, whole, size), 1e-7);
    }
    return !isnan(updated);
}

static void an_updated_score_is_that_of_the_set_or_is_withheld(void **state) {
    (void)state;
    const char *scores[] = {"ebec", "bic", "bayes"};
    for (int trial = 0; trial < 6; trial++) {
        sample *s = draw(70, 5, 0.2);
        bool has_copy = trial >= 3;
        for (int row = 0; row < ROWS && has_copy; row++) {
            s->values[30][row] = s->values[20][row] - s->values[0][row];
            s->values[50][row] = s->values[40][row];
        }
        score_by(s, scores[trial % 3], false, false);
        require(!chd_evaluator_keep_inverses(s->evaluator, CHD_CLIQUE_CAPACITY, 100000));
        chd_random random = chd_random_stream(1, trial);
        int given = 0;
        for (int i = 0; i < 200; i++) {
            given += check_nearby(s, &random);
        }
        assert_in_range(given, has_copy ? 50 : 200, has_copy ? 180 : 200);
        discard(s);
    }
}

static void large_cliques_give_one_path_whatever_the_threads_and_the_memory(void **state) {
    (void)state;
    sample *s = draw(30, 20, 0.2);
    chd_plan plan = {score_by(s, "aic", false, false), "anneal", .chains = 3, .steps = 60000};
    chd_outcome roomy, cramped;
    require(!chd_search(&plan, &roomy));
    plan.threads = 3;
    plan.problem.cache_bytes = 3000;
    require(!chd_search(&plan, &cramped));
    assert_true(roomy.graphs->edges.count > 330);
    assert_int_equal(roomy.trace_count, cramped.trace_count);
    for (size_t i = 0; i < roomy.trace_count; i++) {
        assert_near(roomy.trace[i].score, cramped.trace[i].score, 0);
    }
    assert_near(roomy.trace[roomy.trace_count - 2].score, roomy.graphs->score, 1e-6);
    chd_outcome_clear(&roomy);
    chd_outcome_clear(&cramped);
    discard(s);
}

/* Tries every pair, with no screening. Returns the degree of the first variable. */
static int assert_no_flip_gains(const chd_problem *problem, const chd_scored_graph *graph) {
    chd_space space;
    chd_cache cache;
    chd_climb climb;
    require(!chd_space_init(&space, problem) && !chd_space_cache(&space, 1, &cache));
    chd_chain *chain = chd_chains_new(&space, 1, 1);
    require(chain);
    chain->cache = &cache;
    chd_chain_assign(chain, &graph->edges);
    assert_near(chain->score, graph->score, 1e-7);
    require(!chd_climb_init(&climb, chain, CHD_CLIMB_BOTH_WAYS));
    int degree = 0;
    for (int v = 1; v < space.variables; v++) {
        degree += chd_edges_find(&graph->edges, 0, v) >= 0;
        for (int u = 0; u < v; u++) {
            assert_false(chd_climb_gain(&climb, u, v) > 1e-6);
        }
    }
    chd_climb_clear(&climb);
    chd_chains_free(chain, 1);
    chd_cache_clear(&cache);
    chd_space_clear(&space);
    return degree;
}

static void a_climb_misses_no_pair_of_a_hubs_neighbours(void **state) {
    (void)state;
    const char *scores[] = {"ebec", "bic", "bayes"};
    for (int trial = 0; trial < 6; trial++) {
        sample *s = draw(MAX_VARIABLES, 1, 0.08);
        chd_plan plan = {score_by(s, scores[trial % 3], trial >= 3, false), .strategy = "greedy"};
        chd_outcome outcome;
        require(!chd_search(&plan, &outcome));
        assert_true(assert_no_flip_gains(&plan.problem, outcome.graphs) >= 128);
        assert_true(outcome.graphs->edges.count >= MAX_VARIABLES);
        chd_outcome_clear(&outcome);
        discard(s);
    }
}

static void a_search_under_rounded_weights_ends_at_the_true_optimum(void **state) {
    (void)state;
    sample *s = draw(10, 3, 0.5);
    chd_plan plan = {score_by(s, "bic", true, true), .strategy = "exact"};
    chd_rounded rounded;
    require(!chd_round_weights(s->scorer, &rounded) && rounded.scorer);
    assert_near(chd_statistics_n(rounded.statistics), chd_statistics_n(s->statistics), 0.07);
    chd_rounded_clear(&rounded);

    chd_outcome proven, annealed;
    require(!chd_search(&plan, &proven));
    plan.strategy = "anneal";
    plan.steps = 100000;
    require(!chd_search(&plan, &annealed));
    assert_near(annealed.graphs->score, proven.graphs->score, 1e-8);
    assert_no_flip_gains(&plan.problem, annealed.graphs);
    chd_outcome_clear(&proven);
    chd_outcome_clear(&annealed);
    discard(s);
}

static void weights_that_rounding_would_spoil_are_kept(void **state) {
    (void)state;
    sample *s = draw(4, 1, 0.5);
    for (int row = 0; row < ROWS; row++) {
        s->weights[row] /= 10;
    }
    score_by(s, "bic", true, true);
    chd_rounded rounded;
    require(!chd_round_weights(s->scorer, &rounded));
    assert_null(rounded.scorer);
    chd_rounded_clear(&rounded);
    discard(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_updated_score_is_that_of_the_set_or_is_withheld),
        cmocka_unit_test(large_cliques_give_one_path_whatever_the_threads_and_the_memory),
        cmocka_unit_test(a_climb_misses_no_pair_of_a_hubs_neighbours),
        cmocka_unit_test(a_search_under_rounded_weights_ends_at_the_true_optimum),
        cmocka_unit_test(weights_that_rounding_would_spoil_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
