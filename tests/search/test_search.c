/* The driver: threads, budgets, stopping, and the best few graphs. */
#include <time.h>

#include "tests/support/testing.h"
#include "tests/support/walk.h"

static chd_outcome search(const small_problem *small, chd_plan plan) {
    chd_outcome outcome;
    plan.problem = small->problem;
    require(chd_search(&plan, &outcome) == CHD_OK);
    for (size_t i = 0; i < outcome.graph_count; i++) {
        assert_near(outcome.graphs[i].score, plain_score(small, &outcome.graphs[i].edges), 1e-8);
    }
    assert_near(outcome.trace[outcome.trace_count - 1].score, outcome.graphs[0].score, 0);
    return outcome;
}

static double best_score(const small_problem *small, chd_plan plan) {
    chd_outcome outcome = search(small, plan);
    double score = outcome.graphs[0].score;
    chd_outcome_clear(&outcome);
    return score;
}

/* The whole trace must agree, since easy problems end alike by any route. */
static void threads_change_nothing(void **state) {
    (void)state;
    small_problem *small = small_problem_new(20, 0x00a53, "aic", 1);
    const char *strategies[] = {"tabu", "anneal", "tempering"};
    for (int i = 0; i < 3; i++) {
        chd_plan plan = {
            .strategy = strategies[i], .seed = 5, .chains = 3, .threads = 1, .steps = 40001};
        chd_outcome alone = search(small, plan);
        plan.threads = 3;
        chd_outcome shared = search(small, plan);
        plan.seed++;
        chd_outcome reseeded = search(small, plan);
        assert_int_equal(alone.steps, 40001);
        assert_int_equal(alone.ending, CHD_ENDED_STEPS);
        assert_int_equal(alone.trace_count, shared.trace_count);
        for (size_t j = 0; j < alone.trace_count; j++) {
            assert_near(alone.trace[j].score, shared.trace[j].score, 0);
            assert_int_equal(alone.trace[j].steps, shared.trace[j].steps);
        }
        assert_true(alone.trace[1].score != reseeded.trace[1].score);
        chd_outcome_clear(&alone);
        chd_outcome_clear(&shared);
        chd_outcome_clear(&reseeded);
    }
    small_problem_free(small);
}

static void annealing_reaches_proven_optima_that_greedy_misses(void **state) {
    (void)state;
    int missed_by_greedy = 0;
    for (int trial = 0; trial < 6; trial++) {
        small_problem *small = small_problem_new(11, trial % 2 ? 0x111 : 0, "aic", (uint64_t)trial);
        double optimum = best_score(small, (chd_plan){.strategy = "exact"});
        assert_near(best_score(small, (chd_plan){.strategy = "anneal", .steps = 200000}), optimum,
                    1e-8);
        missed_by_greedy += best_score(small, (chd_plan){.strategy = "greedy"}) < optimum - 1e-6;
        small_problem_free(small);
    }
    assert_true(missed_by_greedy >= 3);
}

static void auto_proves_what_is_quick_to_prove(void **state) {
    (void)state;
    for (int variables = 1; variables <= 19; variables += 9) {
        small_problem *small = small_problem_new(variables, 0, "ebec", 1);
        chd_outcome outcome = search(small, (chd_plan){.strategy = "auto", .threads = 2});
        assert_string_equal(outcome.strategy, variables < 19 ? "exact" : "anneal");
        assert_int_equal(outcome.proven, variables < 19);
        assert_int_equal(outcome.ending, CHD_ENDED_FINISHED); /* by a proof, or by agreement */
        assert_int_equal(outcome.chains_at_best, outcome.chains);
        chd_outcome_clear(&outcome);
        small_problem_free(small);
    }
}

static bool stop_once_scored(void *user, const char *stage, double done, double best) {
    (void)stage, (void)done;
    *(double *)user = best;
    return isnan(best);
}

static void a_cancelled_search_returns_its_best_so_far(void **state) {
    (void)state;
    small_problem *small = small_problem_new(20, 0, "bic", 1);
    double reported = NAN;
    chd_outcome outcome = search(small, (chd_plan){.strategy = "anneal",
                                                   .threads = 2,
                                                   .steps = (uint64_t)1e15,
                                                   .progress = stop_once_scored,
                                                   .user = &reported});
    assert_int_equal(outcome.ending, CHD_ENDED_CANCELLED);
    assert_true(outcome.graphs[0].score >= reported - 1e-6);
    chd_outcome_clear(&outcome);
    small_problem_free(small);
}

/* The linker sends the library's readings of the clock here, so that a test can move it on. */
static _Atomic int seconds_skipped;
int read_real_clock(clockid_t clock, struct timespec *time) __asm__("__real_clock_gettime");
int read_moved_clock(clockid_t clock, struct timespec *time) __asm__("__wrap_clock_gettime");
int read_moved_clock(clockid_t clock, struct timespec *time) {
    int failure = read_real_clock(clock, time);
    time->tv_sec += seconds_skipped;
    return failure;
}

/* It outlasts the interval between reports, so that it is called at every chance. */
static bool stop_slowly_after(void *user, const char *stage, double done, double best_score) {
    (void)stage, (void)done, (void)best_score;
    seconds_skipped++;
    return --*(int *)user != 0;
}

static void a_stop_in_the_last_climb_is_reported(void **state) {
    (void)state;
    small_problem *small = small_problem_new(3, 0, "bic", 1);
    int left = 0;
    chd_plan plan = {
        .strategy = "anneal", .steps = 1, .progress = stop_slowly_after, .user = &left};
    chd_outcome outcome = search(small, plan);
    assert_int_equal(outcome.ending, CHD_ENDED_STEPS);
    chd_outcome_clear(&outcome);
    left = -left;
    outcome = search(small, plan);
    assert_int_equal(left, 0);
    assert_int_equal(outcome.ending, CHD_ENDED_CANCELLED);
    chd_outcome_clear(&outcome);
    small_problem_free(small);
}

static void a_search_never_ends_below_its_start(void **state) {
    (void)state;
    small_problem *small = small_problem_new(12, 0, "aic", 2);
    chd_outcome proven = search(small, (chd_plan){.strategy = "exact"});
    const chd_strategy_traits *strategy = NULL;
    for (size_t i = 0; (strategy = chd_strategy_at(i)); i++) {
        chd_plan plan = {.strategy = strategy->name,
                         .starts = &proven.graphs[0].edges,
                         .start_count = 1,
                         .keep_start = true,
                         .steps = 3000};
        assert_near(best_score(small, plan), proven.graphs[0].score, 1e-8);
    }
    chd_outcome_clear(&proven);
    small_problem_free(small);
}

static void a_scan_cut_short_still_gives_edges(void **state) {
    (void)state;
    small_problem *small = small_problem_new(20, 0, "bic", 1);
    chd_outcome outcome = search(small, (chd_plan){.strategy = "forward", .steps = 50});
    assert_int_equal(outcome.ending, CHD_ENDED_STEPS);
    assert_true(outcome.graphs[0].edges.count > 0);
    chd_outcome_clear(&outcome);
    small_problem_free(small);
}

/* Eight variables are too many to enumerate, but two are cut off, so brute force on six decides. */
static void the_best_few_graphs_are_those_of_brute_force(void **state) {
    (void)state;
    enum {
        TOP = 12
    };
    small_problem *small = small_problem_new(8, 0, "bic", 4);
    for (int u = 0; u < 7; u++) {
        for (int v = u < 6 ? 6 : 7; v < 8; v++) {
            require(!chd_edges_add(&small->problem.forbidden, u, v));
        }
    }
    chd_outcome outcome = search(small, (chd_plan){.strategy = "auto", .top = TOP});
    require(outcome.graph_count == TOP);
    size_t count = 0, above[TOP] = {0};
    const small_graph *graphs = all_chordal_graphs(6, &count);
    for (size_t i = 0; i < count; i++) {
        chd_edges edges = small_to_edges(graphs[i], 6);
        double score = plain_score(small, &edges);
        for (int k = 0; k < TOP; k++) {
            above[k] += score > outcome.graphs[k].score + 1e-8;
        }
        chd_edges_clear(&edges);
    }
    for (int k = 0; k < TOP; k++) {
        assert_int_equal(above[k], k);
    }
    chd_outcome_clear(&outcome);
    small_problem_free(small);
}

static void cliques_of_two_give_the_proven_forest_from_any_start(void **state) {
    (void)state;
    chd_random random = chd_random_stream(3, 1);
    int feasible = 0;
    for (int trial = 0; trial < 90; trial++) {
        unsigned discrete = trial % 3 ? (unsigned)chd_random_below(&random, 64) : 0;
        small_problem *small = small_problem_new(6, discrete, trial % 2 ? "aic" : "ebec", trial);
        small_problem_constrain(small, &random);
        small->problem.max_clique = 2;
        double best = 0;
        const double *scores = small_problem_scores(small, &best);
        size_t count = 0, drawn = 0;
        const small_graph *graphs = all_chordal_graphs(6, &count);
        for (size_t i = 0; i < count; i++) {
            drawn = scores[i] > -INFINITY ? i : drawn;
        }
        chd_edges start = small_to_edges(graphs[drawn], 6);
        if (best > -INFINITY) {
            chd_plan plan = {.strategy = "auto", .starts = &start, .start_count = 1, .steps = 1};
            chd_outcome outcome = search(small, plan);
            assert_string_equal(outcome.strategy, "forest");
            assert_true(outcome.proven);
            assert_near(outcome.graphs[0].score, best, 1e-8);
            chd_outcome_clear(&outcome);
            feasible++;
        }
        chd_edges_clear(&start);
        small_problem_free(small);
    }
    assert_true(feasible >= 30);
}

static bool is_listed(const chd_outcome *outcome, double score) {
    bool found = false;
    for (size_t i = 0; i < outcome->graph_count; i++) {
        found |= fabs(outcome->graphs[i].score - score) < 1e-6;
    }
    return found;
}

/* Most of the graphs are only searched near where they differ from another. */
static void no_flip_of_a_listed_graph_is_missing_from_the_list(void **state) {
    (void)state;
    for (int trial = 0; trial < 4; trial++) {
        small_problem *small = small_problem_new(20, trial % 2 ? 0x11111 : 0, "ebic", trial);
        small->problem.max_clique = 3;
        chd_outcome outcome =
            search(small, (chd_plan){.strategy = "anneal", .steps = 50000, .top = 25});
        require(outcome.graph_count == 25);
        for (int pair = 0; pair < 25 * 400; pair++) {
            int u = pair % 20, v = pair / 20 % 20;
            double score = u < v
                               ? plain_score_flipped(small, &outcome.graphs[pair / 400].edges, u, v)
                               : -INFINITY;
            assert_true(score < outcome.graphs[24].score + 1e-6 || is_listed(&outcome, score));
        }
        chd_outcome_clear(&outcome);
        small_problem_free(small);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(annealing_reaches_proven_optima_that_greedy_misses),
        cmocka_unit_test(auto_proves_what_is_quick_to_prove),
        cmocka_unit_test(a_cancelled_search_returns_its_best_so_far),
        cmocka_unit_test(a_stop_in_the_last_climb_is_reported),
        cmocka_unit_test(a_search_never_ends_below_its_start),
        cmocka_unit_test(a_scan_cut_short_still_gives_edges),
        cmocka_unit_test(cliques_of_two_give_the_proven_forest_from_any_start),
        cmocka_unit_test(no_flip_of_a_listed_graph_is_missing_from_the_list),
        cmocka_unit_test(the_best_few_graphs_are_those_of_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
