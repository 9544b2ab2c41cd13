/* Both stages of the search, on discrete and mixed data. */
#include "search/general/general.h"
#include "tests/support/small_problem.h"
#include "tests/support/table_samples.h"
#include "tests/support/testing.h"

static chd_general_outcome search(const chd_scorer *scorer) {
    chd_plan plan = {{scorer, .max_clique = 8}, "anneal", .seed = 1, .threads = 1, .steps = 200000};
    chd_outcome first;
    require(!chd_search(&plan, &first));
    chd_general_plan second = {&plan.problem, &first.graphs->edges,
                               .run = {.seed = 1, .threads = 1}};
    chd_general_outcome outcome;
    require(!chd_search_general(&second, &outcome));
    chd_outcome_clear(&first);
    return outcome;
}

/* Under so strict a prior, a chance edge comes into fewer than one sample in a thousand. */
static void assert_recovered(synthetic *sample, chd_edges *truth) {
    chd_score_settings settings = default_settings("bic");
    settings.edge_probability = 1e-4;
    settings.limit_sets = true;
    synthetic_score_with(sample, settings);
    chd_edges_sort(truth);
    chd_general_outcome outcome = search(sample->scorer);
    assert_int_equal(outcome.edges.count, truth->count);
    assert_memory_equal(outcome.edges.items, truth->items, truth->count * sizeof *truth->items);
    chd_general_outcome_clear(&outcome);
    chd_edges_clear(truth);
    synthetic_free(sample);
}

static void cycles_and_grids_come_back_without_chords(void **state) {
    (void)state;
    for (int side = 2; side <= 4; side += 2) {
        for (int period = 1; period <= 3; period++) {
            synthetic *sample =
                synthetic_new(side * side, 2500, (const int[]){2, 0, 0}, period, NO_WEIGHTS);
            chd_edges truth = grid_edges(side, side);
            draw_network(sample, &truth, 0.24);
            assert_recovered(sample, &truth);
        }
    }
}

/* Variable 5 is mostly the sum, modulo 2, of a corner of a four-cycle and of variable 4. */
static void an_interaction_with_no_pairwise_trace_survives(void **state) {
    (void)state;
    for (int levels = 0; levels <= 2; levels += 2) {
        synthetic *sample =
            synthetic_new(6, 2500, (const int[]){2, levels, 2, 2, 2, 2}, 6, NO_WEIGHTS);
        chd_edges truth = grid_edges(2, 2);
        draw_network(sample, &truth, 0.4);
        for (size_t row = 0; row < sample->rows; row++) {
            sample->codes[5][row] = (sample->codes[3][row] ^ sample->codes[4][row]) ^
                                    (chd_random_unit(&sample->random) < 0.2);
        }
        require(!chd_edges_add(&truth, 3, 4) && !chd_edges_add(&truth, 3, 5) &&
                !chd_edges_add(&truth, 4, 5));
        assert_recovered(sample, &truth);
    }
}

/* The four-cycle makes the general graph the better one. */
static void a_hub_with_a_hundred_leaves_survives(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(104, 1000, (const int[]){2}, 1, NO_WEIGHTS);
    chd_edges truth = grid_edges(2, 2);
    draw_network(sample, &truth, 0.5);
    for (int leaf = 4; leaf < 104; leaf++) {
        for (size_t row = 0; row < sample->rows; row++) {
            sample->codes[leaf][row] =
                sample->codes[0][row] ^ (chd_random_unit(&sample->random) < 0.3);
        }
        require(!chd_edges_add(&truth, 0, leaf));
    }
    assert_recovered(sample, &truth);
}

static void the_search_reaches_the_best_of_all_graphs(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        small_problem *small = small_problem_new(5, ~0U, seed % 2 ? "aic" : "ebec", seed);
        double best = -INFINITY;
        for (small_graph graph = 0; graph < 1024; graph++) {
            chd_edges edges = small_to_edges(graph, 5);
            chd_general_fit fit;
            require(!chd_fit_general(&(chd_fit_request){.scorer = small->scorer}, &edges, &fit));
            best = fmax(best, fit.score);
            chd_general_fit_clear(&fit);
            chd_edges_clear(&edges);
        }
        chd_general_outcome outcome = search(small->scorer);
        assert_near(outcome.fit.score, best, 1e-6);
        chd_general_outcome_clear(&outcome);
        small_problem_free(small);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_and_grids_come_back_without_chords),
        cmocka_unit_test(an_interaction_with_no_pairwise_trace_survives),
        cmocka_unit_test(a_hub_with_a_hundred_leaves_survives),
        cmocka_unit_test(the_search_reaches_the_best_of_all_graphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
