#include "search/exact/enumeration.h"
#include "search/exact/solver.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

/* In short stretches, whose steps must add up to the estimate. */
static chd_scored_graph solve(const small_problem *small) {
    chd_solver *solver = NULL;
    require(chd_solver_new(&small->problem, &solver) == CHD_OK);
    double steps = 0, total = chd_solver_steps(&small->problem);
    while (!chd_solver_finished(solver)) {
        uint64_t taken = chd_solver_advance(solver, small->evaluator, 100);
        assert_in_range(taken, 0, 300);
        steps += (double)taken;
        assert_near(chd_solver_progress(solver), steps / total, 1e-12);
    }
    assert_near(steps, total, 0);
    chd_scored_graph optimum;
    chd_status status = chd_solver_optimum(solver, &optimum);
    assert_int_equal(status, optimum.score > -INFINITY ? CHD_OK : CHD_ERROR_GRAPH);
    chd_solver_free(solver);
    return optimum;
}

/* Returns whether any graph is allowed. */
static bool check_against_brute_force(small_problem *small) {
    double best = 0;
    const double *scores = small_problem_scores(small, &best);
    chd_scored_graph optimum = solve(small);
    assert_near(optimum.score, best, 1e-9);
    assert_near(small_score_among(scores, small->variables, small_from_edges(&optimum.edges)), best,
                1e-9);
    chd_edges_clear(&optimum.edges);
    small_problem_free(small);
    return best > -INFINITY;
}

static void it_equals_brute_force_for_every_score_and_kind(void **state) {
    (void)state;
    const char *scores[] = {"qnml", "ebec", "bec", "bic", "ebic", "aic", "bayes"};
    const unsigned kinds[] = {077, 0, 052};
    for (int s = 0; s < 7; s++) {
        for (int k = 0; k < (s == 0 ? 1 : 3); k++) {
            assert_true(check_against_brute_force(small_problem_new(6, kinds[k], scores[s], s)));
        }
    }
    for (int variables = 1; variables < 6; variables++) {
        assert_true(check_against_brute_force(small_problem_new(variables, 2, "aic", variables)));
    }
}

static void it_equals_brute_force_under_constraints(void **state) {
    (void)state;
    chd_random random = chd_random_stream(2, 1);
    int feasible = 0;
    for (int trial = 0; trial < 200; trial++) {
        unsigned discrete = trial % 2 ? 0 : (unsigned)chd_random_below(&random, 64);
        small_problem *small = small_problem_new(6, discrete, trial % 3 ? "aic" : "ebic", trial);
        small_problem_constrain(small, &random);
        feasible += check_against_brute_force(small);
    }
    assert_in_range(feasible, 50, 190);
}

typedef struct comparison {
    const chd_edges *edges;
    double best, score_of_edges;
} comparison;

static chd_status compare_graph(void *user, const chd_edges *edges, double score) {
    comparison *c = user;
    c->best = fmax(c->best, score);
    if (small_from_edges(edges) == small_from_edges(c->edges)) {
        c->score_of_edges = score;
    }
    return CHD_OK;
}

/* Seven is the first size with splits between blocks. */
static void it_equals_enumeration_on_seven_variables(void **state) {
    (void)state;
    chd_random random = chd_random_stream(3, 1);
    for (int trial = 0; trial < 100; trial++) {
        unsigned discrete = trial % 2 ? 0 : (unsigned)chd_random_below(&random, 128);
        small_problem *small = small_problem_new(7, discrete, "bic", trial);
        if (trial >= 2) {
            small_problem_constrain(small, &random);
        }
        chd_scored_graph optimum = solve(small);
        comparison c = {&optimum.edges, -INFINITY, -INFINITY};
        assert_int_equal(chd_enumerate_graphs(&small->problem, compare_graph, &c), CHD_OK);
        assert_near(optimum.score, c.best, 1e-9);
        assert_near(c.score_of_edges, c.best, 1e-9);
        chd_edges_clear(&optimum.edges);
        small_problem_free(small);
    }
}

/* The best score of a group of six variables alone, by brute force. */
static double best_of_group(const small_problem *small, unsigned group) {
    uint16_t names[6], members[6];
    require(small_members(group, names) == 6);
    double f[64] = {0}, best = -INFINITY;
    for (unsigned set = 1; set < 64; set++) {
        int size = small_members(set, members);
        for (int i = 0; i < size; i++) {
            members[i] = names[members[i]];
        }
        f[set] = size > small->problem.max_clique ? -INFINITY
                                                  : chd_set_score(small->evaluator, members, size);
    }
    size_t count = 0;
    const small_graph *graphs = all_chordal_graphs(6, &count);
    for (size_t i = 0; i < count; i++) {
        best = fmax(best, small_score(graphs[i], 6, f));
    }
    return best;
}

/* Graphs that share one variable and no edge are chosen independently. */
static void two_groups_hinged_on_one_variable_add_up(void **state) {
    (void)state;
    const unsigned lefts[] = {00077, 02525, 03701, 01643};
    for (int trial = 0; trial < 4; trial++) {
        small_problem *small = small_problem_new(11, 0, "aic", trial);
        small->problem.max_clique = trial % 2 ? 3 : 11;
        unsigned left = lefts[trial];
        uint16_t hinge = (uint16_t)(31 - __builtin_clz(left));
        unsigned right = (03777 & ~left) | 1U << hinge;
        for (int u = 0; u < 11; u++) {
            for (int v = u + 1; v < 11; v++) {
                unsigned pair = 1U << u | 1U << v;
                require(!(pair & ~left && pair & ~right) ||
                        !chd_edges_add(&small->problem.forbidden, u, v));
            }
        }
        chd_scored_graph optimum = solve(small);
        assert_near(optimum.score,
                    best_of_group(small, left) + best_of_group(small, right) -
                        chd_set_score(small->evaluator, &hinge, 1),
                    1e-9);
        chd_edges_clear(&optimum.edges);
        small_problem_free(small);
    }
}

static void the_limit_is_as_documented(void **state) {
    (void)state;
    const int largest_clique[] = {17, 3, 2, 1}, unlimited = 17;
    for (int variables = unlimited; variables <= 20; variables++) {
        small_problem *small = small_problem_new(variables, 0, "bic", 1);
        for (int k = 1; k <= variables; k++) {
            small->problem.max_clique = k;
            assert_int_equal(isfinite(chd_solver_steps(&small->problem)) != 0,
                             k <= largest_clique[variables - unlimited]);
        }
        chd_solver *solver = NULL;
        assert_true(variables == unlimited ||
                    chd_solver_new(&small->problem, &solver) == CHD_ERROR_LIMIT);
        small_problem_free(small);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_equals_brute_force_for_every_score_and_kind),
        cmocka_unit_test(it_equals_brute_force_under_constraints),
        cmocka_unit_test(it_equals_enumeration_on_seven_variables),
        cmocka_unit_test(two_groups_hinged_on_one_variable_add_up),
        cmocka_unit_test(the_limit_is_as_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
