/* The sampler over all graphs, against its formula and against enumeration. */
#include "search/posterior/posterior.h"
#include "search/posterior/strengths.h"
#include "tests/support/residuals.h"
#include "tests/support/small_problem.h"
#include "tests/support/table_samples.h"
#include "tests/support/testing.h"

static const chd_target_settings learning = {CHD_NODEWISE_MARGINAL, .learns_prior = true};

/* For u < v. A pair that is not listed has none. */
static double probability_of(const chd_distribution *found, int u, int v) {
    for (size_t i = 0; i < found->pair_count; i++) {
        if (found->pairs[i].pair.u == u && found->pairs[i].pair.v == v) {
            return found->pairs[i].probability;
        }
    }
    return 0;
}

static chd_sampling_plan plan_for(chd_problem problem, uint64_t steps) {
    return (chd_sampling_plan){problem,        .seed = 1, .threads = 1,
                               .steps = steps, .top = 1,  .draws = 16};
}

/* Leppä-aho and others 2017, by least squares. */
static double marginal_term(const small_problem *small, int v, small_graph graph) {
    const double *columns[SMALL_MAX_VARIABLES];
    double residuals[SMALL_ROWS], squares = 0, n = SMALL_ROWS;
    int k = 0;
    for (int u = 0; u < small->variables; u++) {
        columns[k] = small->values[u];
        k += u != v && (graph & small_edge(u, v));
    }
    least_squares_residuals(columns, k, small->values[v], SMALL_ROWS, residuals);
    for (int row = 0; row < SMALL_ROWS; row++) {
        squares += residuals[row] * residuals[row];
    }
    return lgamma((n + k) / 2) - lgamma((k + 1) / 2.0) - k * log(n) - (n - 1) / 2 * log(squares);
}

static void enumeration_follows_the_formula(void **state) {
    (void)state;
    small_problem *small = small_problem_new(4, 0, "ebec", 3);
    double weights[64], total = 0;
    for (small_graph graph = 0; graph < 64; graph++) {
        int edges = __builtin_popcount(graph);
        double score =
            lgamma(edges + 1) + lgamma(6 - edges + 1) + 2 * edges * log(4) - lgamma(8 + 2 * edges);
        for (int v = 0; v < 4; v++) {
            int degree = __builtin_popcount(graph & ~small_clique(15U ^ 1U << v));
            score += lgamma(2 + degree) +
                     0.75 * (marginal_term(small, v, graph) - marginal_term(small, v, 0));
        }
        total += weights[graph] = exp(score);
    }
    chd_sampling_plan plan = plan_for(small->problem, 0);
    chd_distribution found;
    require(!chd_posterior_exactly(&plan, learning, &found));
    assert_int_equal(found.graphs_seen, 64);
    for (int u = 0; u < 4; u++) {
        for (int v = u + 1; v < 4; v++) {
            double expected = 0;
            for (small_graph graph = 0; graph < 64; graph++) {
                expected += graph & small_edge(u, v) ? weights[graph] / total : 0;
            }
            assert_near(probability_of(&found, u, v), expected < CHD_MIN_PROBABILITY ? 0 : expected,
                        1e-8);
        }
    }
    chd_distribution_clear(&found);
    small_problem_free(small);
}

static void assert_chains_match(const chd_sampling_plan *plan, chd_target_settings settings) {
    chd_distribution exact, found;
    require(!chd_posterior_exactly(plan, settings, &exact));
    require(!chd_posterior_by_chains(plan, settings, &found));
    for (int u = 0; u < 6; u++) {
        for (int v = u + 1; v < 6; v++) {
            double expected = probability_of(&exact, u, v);
            bool is_fixed = chd_edges_find(&plan->problem.required, u, v) >= 0 ||
                            chd_edges_find(&plan->problem.forbidden, u, v) >= 0;
            assert_near(probability_of(&found, u, v), expected, is_fixed ? 0 : 0.025);
        }
    }
    assert_near(found.graphs->score, exact.graphs->score, 1e-6);
    chd_distribution_clear(&exact);
    chd_distribution_clear(&found);
}

/* The required edges of the last runs are a chordless cycle. */
static void chains_match_enumeration(void **state) {
    (void)state;
    static const unsigned discrete[] = {0, 63, 21};
    for (int run = 0; run < 9; run++) {
        small_problem *small = small_problem_new(6, discrete[run % 3], "ebec", (uint64_t)run);
        chd_sampling_plan plan = plan_for(small->problem, 1000000);
        if (run >= 6) {
            plan.problem.required = edges_from_text("01 12 23 03");
            plan.problem.forbidden = edges_from_text("02 45");
        }
        assert_chains_match(
            &plan, run / 3 == 1 ? (chd_target_settings){CHD_NODEWISE_CRITERION, false} : learning);
        chd_edges_clear(&plan.problem.required);
        chd_edges_clear(&plan.problem.forbidden);
        small_problem_free(small);
    }
}

static void threads_change_nothing(void **state) {
    (void)state;
    for (unsigned discrete = 0; discrete <= 0x555; discrete += 0x555) {
        small_problem *small = small_problem_new(12, discrete, "ebec", 5);
        chd_sampling_plan plan = plan_for(small->problem, 50000);
        chd_distribution one, three;
        require(!chd_posterior_by_chains(&plan, learning, &one));
        plan.threads = 3;
        require(!chd_posterior_by_chains(&plan, learning, &three));
        assert_int_equal(one.pair_count, three.pair_count);
        for (size_t i = 0; i < one.pair_count; i++) {
            assert_near(one.pairs[i].probability, three.pairs[i].probability, 0);
        }
        assert_near(one.graphs->score, three.graphs->score, 0);
        chd_distribution_clear(&one);
        chd_distribution_clear(&three);
        small_problem_free(small);
    }
}

/* Every partial correlation of this network is its coupling, or 0. */
static void averaged_strengths_are_near_the_truth(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(9, 4000, (const int[]){0}, 1, NO_WEIGHTS);
    chd_edges truth = grid_edges(3, 3);
    draw_network(sample, &truth, -0.25);
    synthetic_score_with(sample, default_settings("ebec"));
    chd_sampling_plan plan = plan_for((chd_problem){sample->scorer, .max_clique = 9}, 200000);
    chd_distribution found;
    chd_averaged_strength averages[36];
    require(!chd_posterior_by_chains(&plan, learning, &found) && found.pair_count >= truth.count);
    require(!chd_average_strengths(sample->statistics, &found, &(chd_limits){0}, averages));
    for (size_t i = 0; i < found.pair_count; i++) {
        bool is_edge = chd_edges_find(&truth, found.pairs[i].pair.u, found.pairs[i].pair.v) >= 0;
        assert_near(averages[i].strength, is_edge ? -0.25 : 0, 0.07);
    }
    chd_distribution_clear(&found);
    chd_edges_clear(&truth);
    synthetic_free(sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enumeration_follows_the_formula),
        cmocka_unit_test(chains_match_enumeration),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(averaged_strengths_are_near_the_truth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
