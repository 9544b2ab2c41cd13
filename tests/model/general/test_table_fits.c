/* The fit of any graph to tables and mixed data. */
#include "data/data.h"
#include "model/general/tables.h"
#include "tests/support/enumerate.h"
#include "tests/support/table_samples.h"
#include "tests/support/testing.h"

static chd_general_fit fit_edges(const chd_scorer *scorer, const chd_edges *edges, bool measures) {
    chd_general_fit fit;
    chd_fit_request request = {scorer, .wants_strengths = measures, .wants_supports = measures};
    require(!chd_fit_general(&request, edges, &fit));
    return fit;
}

static void check_fit(const chd_scorer *scorer, const char *pairs, double log_likelihood,
                      double parameters, double cost) {
    chd_edges edges = edges_from_text(pairs);
    chd_general_fit fit = fit_edges(scorer, &edges, false);
    assert_null(fit.surrogate);
    assert_near(fit.log_likelihood, log_likelihood, 1e-6);
    assert_near(fit.parameters, parameters, 0);
    assert_near(fit.score, log_likelihood - cost * parameters, 1e-6);
    chd_general_fit_clear(&fit);
    chd_edges_clear(&edges);
}

/* The values are from loglin(table, cliques, eps = 1e-10, iter = 5000) in R 4.2.2. */
static void fits_to_the_reinis_table_are_those_of_loglin(void **state) {
    (void)state;
    chd_context *context = chd_context_new();
    chd_data *data = NULL;
    require(context && !chd_set(context, "counts", "Freq") &&
            !chd_data_read(context, "examples/reinis_counts.csv", &data));
    chd_variable variables[6];
    for (int v = 0; v < 6; v++) {
        variables[v] = (chd_variable){.codes = data->columns[v].codes, .levels = 2};
    }
    chd_statistics *statistics = NULL;
    chd_scorer *scorer = NULL;
    chd_score_settings settings = default_settings("bic");
    require(!chd_statistics_from_rows(variables, 6, data->rows, data->weights, &statistics) &&
            !chd_scorer_new(statistics, &settings, &scorer));
    check_fit(scorer, "01 12 23 03", -6711.6765200, 10, log(1841) / 2);
    check_fit(scorer, "02 04 24 12 03 13 15 45", -6679.5526623, 15, log(1841) / 2);
    check_fit(scorer, "03 04 05 13 14 15 23 24 25", -7030.3263746, 15, log(1841) / 2);
    chd_scorer_free(scorer);
    chd_statistics_free(statistics);
    chd_data_free(data);
    chd_context_free(context);
}

static void so_are_fits_with_many_levels_and_empty_cells(void **state) {
    (void)state;
    synthetic *sample = formula_table(5, "aic");
    check_fit(sample->scorer, "01 12 23 34 04", -4462.7669250, 34, 1);
    check_fit(sample->scorer, "01 12 23 03 04 14 24 34", -4411.0754296, 99, 1);
    synthetic_free(sample);
}

/* A wheel has four triangles, which share four edges, which share the hub. */
static void the_entropy_criterion_charges_by_inclusion_and_exclusion(void **state) {
    (void)state;
    static const unsigned sets[] = {19, 22, 28, 25, 16, 17, 18, 20, 24};
    synthetic *sample = formula_table(5, "bec");
    double charge = 0;
    for (int i = 0; i < 9; i++) {
        uint16_t set[5];
        int size = small_members(sets[i], set);
        charge += (i < 5 ? 1 : -1) * (chd_set_log_likelihood(sample->evaluator, set, size) -
                                      brute_force_score(sample, set, size));
    }
    check_fit(sample->scorer, "01 12 23 03 04 14 24 34", -4411.0754296, 99, charge / 99);
    synthetic_free(sample);
}

static void decomposable_graphs_keep_their_scores(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(4, 200, (const int[]){2, 0, 3, 0}, 4, FRACTIONAL_WEIGHTS);
    synthetic_score_with(sample, default_settings("bec"));
    double f[16];
    for (unsigned set = 0; set < 16; set++) {
        uint16_t members[4];
        f[set] = set ? brute_force_score(sample, members, small_members(set, members)) : 0;
    }
    for (small_graph graph = 0; graph < 64; graph++) {
        chd_edges edges = small_to_edges(graph, 4);
        chd_general_fit fit = fit_edges(sample->scorer, &edges, false);
        assert_int_equal(!fit.surrogate, small_is_admissible(graph, 4, 5));
        if (!fit.surrogate) {
            assert_near(fit.score, small_score(graph, 4, f), 1e-7);
        }
        chd_general_fit_clear(&fit);
        chd_edges_clear(&edges);
    }
    synthetic_free(sample);
}

static void check_supports(synthetic *sample, const char *pairs, bool is_exact) {
    synthetic_score_with(sample, default_settings("ebec"));
    chd_edges edges = edges_from_text(pairs);
    chd_general_fit fit = fit_edges(sample->scorer, &edges, true);
    assert_int_equal(!fit.surrogate, is_exact);
    for (size_t i = 0; i < edges.count; i++) {
        chd_edge edge = edges.items[i];
        require(!chd_edges_toggle(&edges, &edge, 1));
        chd_general_fit rest = fit_edges(sample->scorer, &edges, false);
        require(is_exact || !chd_pseudo_likelihood_score(sample->scorer, &edges, &rest.score));
        assert_near(fit.supports[i], fit.score - rest.score, 1e-5);
        if (is_exact) {
            assert_near(fit.strengths[i] * chd_statistics_n(sample->statistics),
                        fit.log_likelihood - rest.log_likelihood, 1e-5);
        }
        chd_general_fit_clear(&rest);
        require(!chd_edges_toggle(&edges, &edge, 1));
    }
    chd_general_fit_clear(&fit);
    chd_edges_clear(&edges);
    synthetic_free(sample);
}

/* The graph has a cycle, cliques that share an edge with it and with each other, and a leaf. */
static void support_is_what_the_score_loses_without_the_edge(void **state) {
    (void)state;
    const char *pairs = "01 12 23 03 24 34 35 45 56 57 67 47 78";
    check_supports(synthetic_new(9, 2000, (const int[]){2, 3}, 2, NO_WEIGHTS), pairs, true);
    check_supports(synthetic_new(9, 500, (const int[]){2, 0, 3}, 3, NO_WEIGHTS), pairs, false);
}

static void a_large_cover_gets_the_pseudo_likelihood(void **state) {
    (void)state;
    synthetic *sample = synthetic_new(121, 300, (const int[]){4}, 1, NO_WEIGHTS);
    synthetic_score_with(sample, default_settings("bic"));
    chd_edges edges = grid_edges(11, 11);
    chd_general_fit fit = fit_edges(sample->scorer, &edges, false);
    assert_string_equal(fit.surrogate, "pseudo-likelihood");
    assert_true(isfinite(fit.score) && isnan(fit.log_likelihood));
    chd_general_fit_clear(&fit);
    chd_edges_clear(&edges);
    synthetic_free(sample);
}

static void signs_are_those_of_the_couplings(void **state) {
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        synthetic *sample = synthetic_new(6, 2000, (const int[]){2, 2, 0, 2, 0, 0}, 6, NO_WEIGHTS);
        chd_edges edges = grid_edges(2, 3);
        draw_network(sample, &edges, 0.3 * sign);
        synthetic_score_with(sample, default_settings("bic"));
        int signs[7];
        require(!chd_edge_signs(sample->statistics, &edges, signs));
        for (int i = 0; i < 7; i++) {
            assert_int_equal(signs[i], sign);
        }
        chd_general_fit fit = fit_edges(sample->scorer, &edges, true);
        assert_near(fit.strengths[chd_edges_find(&edges, 4, 5)], 0.3 * sign, 0.08);
        chd_general_fit_clear(&fit);
        chd_edges_clear(&edges);
        synthetic_free(sample);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fits_to_the_reinis_table_are_those_of_loglin),
        cmocka_unit_test(so_are_fits_with_many_levels_and_empty_cells),
        cmocka_unit_test(the_entropy_criterion_charges_by_inclusion_and_exclusion),
        cmocka_unit_test(decomposable_graphs_keep_their_scores),
        cmocka_unit_test(support_is_what_the_score_loses_without_the_edge),
        cmocka_unit_test(a_large_cover_gets_the_pseudo_likelihood),
        cmocka_unit_test(signs_are_those_of_the_couplings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
