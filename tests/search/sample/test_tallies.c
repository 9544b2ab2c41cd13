/* Errors and diagnoses, on draws whose law is known. */
#include "base/random.h"
#include "search/sample/estimates.h"
#include "search/sample/sample_store.h"
#include "tests/support/testing.h"

enum {
    CHAINS = 4
};

/* Chain c has the edge 0–1 a proportion proportions[c] of the time, and draws afresh with chance
 * `renewal`.
 */
static chd_distribution estimate(const double *proportions, double renewal, int draws,
                                 uint64_t seed) {
    chd_tally tallies[CHAINS] = {0};
    chd_random random = chd_random_stream(seed, 0);
    for (int c = 0; c < CHAINS; c++) {
        chd_edges edges = {&(chd_edge){0, 1}, 0, 0};
        for (int i = 0; i < draws; i++) {
            if (i == 0 || chd_random_unit(&random) < renewal) {
                edges.count = chd_random_unit(&random) < proportions[c];
            }
            require(!chd_tally_add(&tallies[c], &edges, -1e9 + (double)edges.count));
        }
    }
    chd_distribution found = {0};
    require(!chd_estimate(tallies, CHAINS, &found) && found.pair_count == 1);
    for (int c = 0; c < CHAINS; c++) {
        chd_tally_clear(&tallies[c]);
    }
    return found;
}

/* Such a chain is worth renewal / (2 − renewal) independent draws for each of its own. */
static void errors_allow_for_autocorrelation(void **state) {
    (void)state;
    const double effective = CHAINS * 10000 * 0.1 / 1.9;
    double error = 0, ess = 0;
    for (int seed = 0; seed < 20; seed++) {
        chd_distribution found = estimate((double[]){0.3, 0.3, 0.3, 0.3}, 0.1, 10000, seed);
        error += found.pairs->error / 20;
        ess += found.diagnosis.score_ess / 20;
        assert_true(found.diagnosis.agree);
        assert_near(found.sizes[1], found.pairs->probability, 1e-12);
        chd_distribution_clear(&found);
    }
    assert_near(error / sqrt(0.21 / effective), 1.05, 0.15);
    assert_near(ess / effective, 0.9, 0.25);
}

/* The four chains' means have variance 0.04, and the eight halves' 0.24/7. The variance within
 * them is 0.21. */
static void one_stray_chain_is_caught(void **state) {
    (void)state;
    chd_distribution found = estimate((double[]){0.3, 0.3, 0.7, 0.3}, 1, 16384, 1);
    assert_false(found.diagnosis.agree);
    assert_near(found.diagnosis.disagreement, 0.4, 0.02);
    assert_near(found.diagnosis.r_hat, sqrt(1 + 0.24 / 7 / 0.21), 0.01);
    assert_near(found.pairs->error, sqrt(0.04 / CHAINS), 0.005);
    chd_distribution_clear(&found);
}

static void a_chain_that_never_moves_is_worth_one_draw_at_most(void **state) {
    (void)state;
    chd_distribution found = estimate((double[]){0, 1, 0, 1}, 0, 1024, 1);
    assert_near(found.pairs->error, sqrt(1.0 / 3 / CHAINS), 1e-12);
    assert_true(found.diagnosis.min_edge_ess <= CHAINS && found.diagnosis.score_ess <= CHAINS);
    chd_distribution_clear(&found);
}

static void a_stream_of_chance_edges_does_not_grow_the_tally(void **state) {
    (void)state;
    chd_tally tally = {0};
    chd_edge items[500] = {{0, 1}};
    for (int draw = 0; draw < 1300; draw++) {
        for (int i = 1; i < 500; i++) {
            items[i] = (chd_edge){(uint16_t)i, (uint16_t)(500 + draw)};
        }
        require(!chd_tally_add(&tally, &(chd_edges){items, 500, 0}, 0));
    }
    assert_true(tally.pair_count <= 1 << 19);
    chd_distribution found = {0};
    require(!chd_estimate(&tally, 1, &found));
    assert_int_equal(found.pair_count, 1);
    assert_near(found.pairs->probability, 1, 0);
    chd_distribution_clear(&found);
    chd_tally_clear(&tally);
}

static void kept_draws_span_the_run(void **state) {
    (void)state;
    static chd_sample_store sample_store;
    chd_sampling_plan plan = {.top = 1, .draws = 10};
    require(!chd_sample_store_init(&sample_store, &plan, 1));
    for (int i = 1; i <= 100000; i++) {
        chd_edges edges = {&(chd_edge){0, (uint16_t)(1 + i % 60000)}, 1, 0};
        require(!chd_sample_store_add(&sample_store, &edges, (chd_trace_mark){.score = -i}));
    }
    chd_distribution found = {0};
    require(!chd_sample_stores_publish(&sample_store, 1, &plan, &found));
    assert_int_equal(found.draw_count, 10);
    for (int i = 0; i < 10; i++) {
        assert_near(-found.draws[i].score, 10000 * (i + 1), 10000);
    }
    assert_true(found.probabilities_are_bounds);
    assert_in_range(found.trace_count, CHD_TRACE_ROOM / 2, CHD_TRACE_ROOM);
    chd_distribution_clear(&found);
    chd_sample_store_clear(&sample_store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_allow_for_autocorrelation),
        cmocka_unit_test(one_stray_chain_is_caught),
        cmocka_unit_test(a_chain_that_never_moves_is_worth_one_draw_at_most),
        cmocka_unit_test(a_stream_of_chance_edges_does_not_grow_the_tally),
        cmocka_unit_test(kept_draws_span_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
