/* `sample` through the public API: against published probabilities, and chains against enumeration.
 */
#include <stdio.h>

#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

static chd_status sample(job *j, const char *options) {
    return job_run(j, chd_sample, options);
}

static void load(job *j, int variables, unsigned discrete) {
    small_problem *small = small_problem_new(variables, discrete, "bic", 5);
    bool is_discrete[SMALL_MAX_VARIABLES];
    for (int v = 0; v < variables; v++) {
        is_discrete[v] = discrete >> v & 1;
        for (int row = 0; row < SMALL_ROWS && is_discrete[v]; row++) {
            small->values[v][row] = small->codes[v][row];
        }
    }
    job_load(j, small->values[0], SMALL_ROWS, variables, is_discrete);
    small_problem_free(small);
}

static double of_pair(const job *j, size_t u, size_t v, const char *key) {
    double value = job_edge(j, chd_data_name(j->data, u), chd_data_name(j->data, v), key);
    return isnan(value) ? 0 : value;
}

/* The caller frees it. */
static char *output(const job *j, const char *name) {
    char *text = NULL;
    require(!chd_result_text(j->context, j->result, name, &text));
    return text;
}

static void check_output(const job *j, const char *name, const char *part) {
    char *text = output(j, name);
    assert_contains(text, part);
    free(text);
}

/* The five best models of the vignette of the R package bayesloglin. */
static void reinis_has_its_published_probabilities(void **state) {
    static const double published[] = {0.2489, 0.1040, 0.1014, 0.0598, 0.0512};
    job *j = *state;
    job_read(j, "examples/reinis_counts.csv", "counts=Freq");
    const char *const methods[] = {"score=bayes", "score=bayes;method=chain;steps=5e5"};
    for (int m = 0; m < 2; m++) {
        assert_int_equal(sample(j, methods[m]), CHD_OK);
        for (size_t i = 0; i < 5; i++) {
            assert_near(chd_result_item_number(j->result, "graphs", i, "share"), published[i],
                        m ? 0.01 : 0.00005);
        }
        assert_near(job_number(j, "score"), -6732.4593, 0.00005);
        check_output(j, "summary", m ? "4 chains" : "exact, over all 18,154 allowed graphs");
    }
}

static void only_an_exact_likelihood_gives_a_posterior_probability(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    assert_int_equal(sample(j, "score=bayes"), CHD_OK);
    check_output(j, "summary", "Weight    posterior probability");
    assert_int_equal(sample(j, "decomposable=false"), CHD_OK);
    check_output(j, "summary", "Weight    pseudo-posterior probability");
}

static void enumeration_equals_brute_force(void **state) {
    job *j = *state;
    load(j, 5, 0);
    assert_int_equal(sample(j, "decomposable=true;score=bic;keep=4000"), CHD_OK);
    small_problem *small = small_problem_new(5, 0, "bic", 5);
    size_t count = 0;
    double best = 0, total = 0, size = 0, pairs[5][5] = {{0}};
    const small_graph *graphs = all_chordal_graphs(5, &count);
    const double *scores = small_problem_scores(small, &best);
    for (size_t g = 0; g < count; g++) {
        double weight = exp(scores[g] - best);
        total += weight;
        size += weight * __builtin_popcount(graphs[g]);
        for (int i = 0; i < 25; i++) {
            pairs[i / 5][i % 5] +=
                i / 5 < i % 5 && graphs[g] & small_edge(i / 5, i % 5) ? weight : 0;
        }
    }
    small_problem_free(small);
    for (int i = 0; i < 25; i++) {
        double expected = pairs[i / 5][i % 5] / total;
        if (i / 5 < i % 5) {
            assert_near(of_pair(j, i / 5, i % 5, "probability"), expected < 0.001 ? 0 : expected,
                        1e-9);
        }
    }
    assert_near(job_number(j, "mean_edges"), size / total, 1e-9);

    char *draws = output(j, "graphs");
    double hits = 0;
    for (const char *at = draws; (at = strstr(at + 1, job_model(j)));) {
        hits++;
    }
    free(draws);
    assert_near(hits / 4000, 1 / total, 0.03);
}

/* Each estimate lies within a few of its own stated errors of the truth. */
static void compare_with_enumeration(job *j, const char *options, int steps) {
    size_t count = chd_data_variables(j->data);
    double exact[7][7];
    assert_int_equal(sample(j, options), CHD_OK);
    double size = job_number(j, "mean_edges");
    for (size_t i = 0; i < count * count; i++) {
        exact[i / count][i % count] = of_pair(j, i / count, i % count, "probability");
    }
    char forced[256];
    snprintf(forced, sizeof forced, "%s;method=chain;steps=%d", options, steps);
    assert_int_equal(sample(j, forced), CHD_OK);
    assert_near(job_number(j, "converged"), 1, 0);
    assert_near(job_number(j, "steps"), steps, 0);
    assert_near(job_number(j, "mean_edges"), size, 0.1);
    for (size_t i = 0; i < count * count; i++) {
        double error = of_pair(j, i / count, i % count, "standard_error");
        assert_true(error < 0.02);
        assert_near(of_pair(j, i / count, i % count, "probability"), exact[i / count][i % count],
                    4 * error + 0.002);
    }
}

static void chains_match_enumeration_on_gaussian_data(void **state) {
    load(*state, 6, 0);
    compare_with_enumeration(*state, "score=bayes", 800000);
    compare_with_enumeration(*state, "max-clique=3;require=[x0 x5];forbid=[x1 x2]", 800000);
}

static void chains_match_enumeration_on_mixed_data(void **state) {
    load(*state, 6, 0x15);
    compare_with_enumeration(*state, "score=bayes", 800000);
}

/* Variables on a ring, with every rotation of each row, have equal peaks that are far apart. A few
 * more rows make them unequal, so a run must cross between them and weigh them. With this seed all
 * the searches for a start end on one lesser peak. */
static void a_tempered_run_matches_enumeration(void **state) {
    job *j = *state;
    enum {
        RING = 7,
        ROTATED = 100 * RING,
        ROWS = ROTATED + 3
    };
    static double columns[RING * ROWS];
    chd_random random = chd_random_stream(1, 0);
    double noise[RING];
    for (int row = 0; row < ROWS; row++) {
        for (int v = 0; v < RING && (row % RING == 0 || row >= ROTATED); v++) {
            noise[v] = random_normal(&random);
        }
        for (int v = 0; v < RING; v++) {
            columns[v * ROWS + row] = noise[(row + v) % RING] + 0.8 * noise[(row + v + 1) % RING];
        }
    }
    job_load(j, columns, ROWS, RING, NULL);
    const char *const problems[] = {"max-clique=3;seed=3",
                                    "max-clique=3;require=[x0 x1];forbid=[x2 x4];seed=3"};
    for (int i = 0; i < 2; i++) {
        compare_with_enumeration(j, problems[i], 5000000);
        assert_true(job_number(j, "levels") > 2);
        assert_true(job_number(j, "round_trips") > 100);
        assert_true(chd_result_item_number(j->result, "graphs", 0, "share") < 0.6);
    }
}

static void threads_do_not_change_a_tempered_run(void **state) {
    job *j = *state;
    enum {
        COPIES = 30,
        VARIABLES = 12,
        ROWS = COPIES * SMALL_ROWS
    };
    static double columns[VARIABLES * ROWS]; /* so many rows make the score rugged */
    small_problem *small = small_problem_new(VARIABLES, 0, "bic", 5);
    for (int i = 0; i < VARIABLES * ROWS; i++) {
        columns[i] = small->values[i / ROWS][i % SMALL_ROWS];
    }
    small_problem_free(small);
    job_load(j, columns, ROWS, VARIABLES, NULL);
    char *texts[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(
            sample(j, i ? "steps=2e6;max-clique=3;threads=3" : "steps=2e6;max-clique=3;threads=1"),
            CHD_OK);
        assert_true(job_number(j, "levels") > 1);
        texts[i] = output(j, "edges");
    }
    assert_string_equal(texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
}

static void disagreement_comes_first(void **state) {
    job *j = *state;
    load(j, 20, 0);
    const char *const budgets[] = {"steps=1", "steps=20000", "steps=20000;chains=1"};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(sample(j, budgets[i]), CHD_OK);
        assert_near(job_number(j, "converged"), 0, 0);
        assert_contains(j->notes, "warning: the chains do not agree");
        char *text = output(j, "summary");
        assert_memory_equal(text, "Warning", 7);
        assert_contains(text, "Run longer");
        free(text);
    }
    check_output(j, "dot", "chains that do not agree");
    check_output(j, "heat-map", "do not agree");
}

static bool refuse(void *user, const char *stage, double done, double best_score) {
    (void)done, (void)best_score;
    return strcmp(stage, user) != 0;
}

static void an_interrupted_run_has_a_result(void **state) {
    job *j = *state;
    load(j, 20, 0);
    char stages[][20] = {"screening pairs", "sampling"};
    for (int i = 0; i < 2; i++) {
        chd_on_progress(j->context, refuse, stages[i]);
        assert_int_equal(sample(j, "steps=1e12"), CHD_OK);
        assert_string_equal(chd_result_string(j->result, "ending"), "interrupted");
        assert_true(chd_result_length(j->result, "graphs") > 0);
    }
    chd_on_progress(j->context, NULL, NULL);
    assert_int_equal(sample(j, "seconds=0.02"), CHD_OK);
    assert_string_equal(chd_result_string(j->result, "ending"), "seconds");
}

static void a_required_cycle_is_enumerated_or_refused(void **state) {
    job *j = *state;
    load(j, 4, 0);
    assert_int_equal(sample(j, "max-clique=3;require=[x0 x1][x1 x2][x2 x3][x3 x0]"), CHD_OK);
    assert_near(job_number(j, "allowed_graphs"), 2, 0);
    assert_near(of_pair(j, 0, 2, "probability") + of_pair(j, 1, 3, "probability"), 1, 0.001);
    assert_refused(
        j,
        sample(
            j,
            "decomposable=true;method=chain;forbid=[x0 x2];require=[x0 x1][x1 x2][x2 x3][x3 x0]"),
        CHD_ERROR_GRAPH, "also require chords, such as x1 -- x3");
}

/* The matrix is that of a four-cycle whose partial correlations are 0.4. */
static void a_four_cycle_gets_no_chord(void **state) {
    job *j = *state;
    const char *matrix = "a,b,c,d\n1,0.588235294118,0.470588235294,0.588235294118\n"
                         "0.588235294118,1,0.588235294118,0.470588235294\n"
                         "0.470588235294,0.588235294118,1,0.588235294118\n"
                         "0.588235294118,0.470588235294,0.588235294118,1\n";
    job_read(j, scratch_file("cycle.csv", matrix), "matrix=1000");
    const char *const methods[] = {"", "method=chain;steps=200000"};
    for (int m = 0; m < 2; m++) {
        assert_int_equal(sample(j, methods[m]), CHD_OK);
        assert_int_equal(chd_result_length(j->result, "median_edges"), 4);
        assert_near(of_pair(j, 0, 2, "probability") + of_pair(j, 1, 3, "probability"), 0, 0.1);
        assert_near(of_pair(j, 0, 1, "strength"), 0.4, 0.001);
        assert_near(job_number(j, "expected_false_edges"), 0, 0.001);
        assert_string_equal(chd_result_item_string(j->result, "graphs", 0, "model"),
                            "[a b][a d][b c][c d]");
        check_output(j, "model", "chordata-model");
    }
    assert_int_equal(sample(j, "decomposable=true"), CHD_OK);
    assert_near(of_pair(j, 0, 2, "probability") + of_pair(j, 1, 3, "probability"), 1, 0.1);

    /* The JSON of a decomposable run has no strengths, but its table does. */
    const chd_member *edges = chd_result_member(j->result, "edges");
    const double *strengths = chd_array_numbers(chd_member_column(edges, "strength"));
    const double *weights = chd_array_numbers(chd_member_column(edges, "weight"));
    assert_near(strengths[0], 0.4, 0.001);
    for (size_t i = 0; i < chd_member_rows(edges); i++) {
        assert_near(weights[i], fabs(strengths[i]), 0);
    }
}

static void false_edges_are_expected_of_the_doubtful(void **state) {
    job *j = *state;
    load(j, 6, 7);
    assert_int_equal(sample(j, ""), CHD_OK);
    double expected = 0;
    for (size_t i = 0; i < chd_result_length(j->result, "edges"); i++) {
        double probability = chd_result_item_number(j->result, "edges", i, "probability");
        expected += probability > 0.5 ? 1 - probability : 0;
    }
    assert_true(expected > 0);
    assert_near(job_number(j, "expected_false_edges"), expected, 1e-12);
    check_output(j, "edges", "standard_error,strength,sign\n");
}

static void options_that_do_not_apply_are_refused(void **state) {
    job *j = *state;
    load(j, 8, 1);
    assert_refused(j, sample(j, "method=exact"), CHD_ERROR_LIMIT, "8 variables are too many");
    assert_refused(j, sample(j, "strategy=anneal"), CHD_ERROR_OPTION, "--strategy does not apply");
    assert_refused(j, sample(j, "score=bayes;phi=1"), CHD_ERROR_OPTION, "--phi applies only");
}

/* With Φ = φ I, the Bayes factor of the one edge between two variables, from its definition. */
static void a_fixed_phi_gives_its_bayes_factor(void **state) {
    job *j = *state;
    const double columns[] = {1, -1, 2, -2, 0, 0, /* A = 10, 9 and 24 */ 3, 0, 1, -2, -3, 1};
    const double phi = 2, nu = 5, a = 1.5, b = a + nu / 2;
    job_load(j, columns, 6, 2, NULL);
    assert_int_equal(sample(j, "score=bayes;phi=2;max-clique=2"), CHD_OK);
    double diagonal = (phi + 10) * (phi + 24);
    double log_factor = lgamma(b + 0.5) - lgamma(b) - lgamma(a + 0.5) + lgamma(a) + log(phi) -
                        (b + 0.5) * log(diagonal - 81) + b * log(diagonal);
    assert_near(of_pair(j, 0, 1, "probability"), 1 / (1 + exp(-log_factor)), 1e-12);
}

static void every_output_is_written(void **state) {
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    assert_int_equal(sample(j, "method=chain;steps=50000;keep=7"), CHD_OK);
    check_output(j, "edges", "from,to,probability,standard_error,strength\nmechanics,vectors,0.");
    check_output(j, "nodes", "\nalgebra,4,");
    check_output(j, "adjacency", "\nmechanics,0,0.");
    check_output(j, "graphs", "chain,score,edges,model\n1,");
    check_output(j, "trace", "chain,steps,edges,score\n1,");
    check_output(j, "dot", "probability");
    check_output(j, "heat-map", "statistics");
    check_output(j, "trace-plot", "chain 4");
    check_output(j, "model", "chordata-model");
    assert_int_equal(sample(j, ""), CHD_OK);
    assert_near(job_number(j, "median_is_chordal"), 1, 0);
    assert_int_equal(chd_result_length(j->result, "median_edges"), 6);
    char *text = NULL;
    assert_int_equal(chd_result_text(j->context, j->result, "trace", &text), CHD_ERROR_OPTION);
}

static void long_names_leave_the_heat_map_square(void **state) {
    job *j = *state;
    job_read(j, scratch_file("long.csv", "A_NAME_OF_MANY_LETTERS,b\n1.5,2\n2,1.5\n4,5\n3,3.5\n"),
             "");
    assert_int_equal(sample(j, ""), CHD_OK);
    require(!chd_result_write(j->context, j->result, "heat-map", scratch_path("heat.svg")));
    char *at = strstr(file_text(scratch_path("heat.svg")), "<polygon fill");
    require(at && (at = strstr(at, "points = '")));
    at += strlen("points = ");
    double corners[6];
    for (int i = 0; i < 6; i++) {
        corners[i] = strtod(at + 1, &at);
    }
    assert_near(corners[4] - corners[0], corners[1] - corners[5], 1);
    assert_true(corners[4] - corners[0] > 150);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(reinis_has_its_published_probabilities),
        job_test(only_an_exact_likelihood_gives_a_posterior_probability),
        job_test(enumeration_equals_brute_force),
        job_test(chains_match_enumeration_on_gaussian_data),
        job_test(chains_match_enumeration_on_mixed_data),
        job_test(a_tempered_run_matches_enumeration),
        job_test(threads_do_not_change_a_tempered_run),
        job_test(disagreement_comes_first),
        job_test(an_interrupted_run_has_a_result),
        job_test(a_required_cycle_is_enumerated_or_refused),
        job_test(a_four_cycle_gets_no_chord),
        job_test(false_edges_are_expected_of_the_doubtful),
        job_test(options_that_do_not_apply_are_refused),
        job_test(a_fixed_phi_gives_its_bayes_factor),
        job_test(every_output_is_written),
        job_test(long_names_leave_the_heat_map_square),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
