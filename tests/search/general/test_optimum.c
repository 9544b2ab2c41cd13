/* The second stage against every graph on five and six Gaussian variables. */
#include "search/general/general.h"
#include "tests/support/synthetic.h"
#include "tests/support/testing.h"

/* Each variable is a random mixture of a few common factors and its own noise, so that many graphs
 * come close to the best. */
static synthetic *draw_sample(int count, size_t rows, const char *score, uint64_t seed) {
    synthetic *sample = synthetic_new(count, rows, (int[]){0}, 1, NO_WEIGHTS);
    chd_random random = chd_random_stream(seed, 0);
    double loadings[6][3];
    for (int i = 0; i < 18; i++) {
        loadings[i / 3][i % 3] = 3 * chd_random_unit(&random) - 1.5;
    }
    for (size_t row = 0; row < rows; row++) {
        double factors[] = {chd_random_unit(&random), chd_random_unit(&random),
                            chd_random_unit(&random)};
        for (int v = 0; v < count; v++) {
            sample->values[v][row] = chd_random_unit(&random) + loadings[v][0] * factors[0] +
                                     loadings[v][1] * factors[1] + loadings[v][2] * factors[2];
        }
    }
    synthetic_score_with(sample, default_settings(score));
    return sample;
}

static double best_of_all_graphs(const synthetic *sample) {
    int pairs = sample->count * (sample->count - 1) / 2;
    double best = -INFINITY;
    for (unsigned graph = 0; graph < 1U << pairs; graph++) {
        chd_edge items[15];
        chd_edges edges = {items, 0, 15};
        for (int u = 0, pair = 0; u < sample->count; u++) {
            for (int v = u + 1; v < sample->count; v++, pair++) {
                require(!(graph >> pair & 1) || chd_edges_add(&edges, u, v) == CHD_OK);
            }
        }
        chd_general_fit fit;
        require(chd_fit_general(&(chd_fit_request){.scorer = sample->scorer}, &edges, &fit) ==
                CHD_OK);
        best = fmax(best, fit.score);
        chd_general_fit_clear(&fit);
    }
    return best;
}

/* It starts from no edges, and so has no help from a first stage. */
static void check_optimum(int count, size_t rows, const char *score, uint64_t seed) {
    synthetic *sample = draw_sample(count, rows, score, seed);
    chd_problem problem = {sample->scorer, .max_clique = count};
    chd_general_outcome outcome;
    require(chd_search_general(
                &(chd_general_plan){&problem, &(chd_edges){0}, .run = {.seed = seed, .threads = 1}},
                &outcome) == CHD_OK);
    assert_near(outcome.fit.score, best_of_all_graphs(sample), 1e-7);
    chd_general_outcome_clear(&outcome);
    synthetic_free(sample);
}

static void five_variables(void **state) {
    (void)state;
    for (int trial = 0; trial < 24; trial++) {
        check_optimum(5, (size_t[]){20, 50, 200, 2000}[trial % 4],
                      (const char *[]){"ebec", "bic", "aic"}[trial % 3], trial);
    }
}

static void six_variables(void **state) {
    (void)state;
    check_optimum(6, 60, "ebec", 1);
    check_optimum(6, 30, "bic", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(five_variables),
                                       cmocka_unit_test(six_variables)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
