/* `learn` and `score` on graphs that are not chordal. */
#include <stdio.h>

#include "base/random.h"
#include "base/text.h"
#include "tests/support/job.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    MAX_VARIABLES = 101,
    SWEEPS = 12
};

static double draw_normal(chd_random *random) {
    return sqrt(-2 * log(chd_random_unit(random))) * cos(2 * M_PI * chd_random_unit(random));
}

static bool are_adjacent(int width, int u, int v) {
    return abs(u / width - v / width) + abs(u % width - v % width) == 1;
}

/* A square grid by Gibbs sampling. Every `period`-th variable is binary; none if that is 0. Each
 * edge is positive, but for the first. */
static void load_grid(job *j, int width, size_t rows, int period) {
    int count = width * width;
    double *columns = calloc(rows * count, sizeof *columns), x[MAX_VARIABLES] = {0};
    bool is_discrete[MAX_VARIABLES] = {0};
    chd_random random = chd_random_stream(1, 0);
    require(columns);
    for (size_t row = 0; row < rows; row++) {
        for (int step = 0; step < SWEEPS * count; step++) {
            int v = step % count;
            double field = 0;
            for (int u = 0; u < count; u++) {
                field += are_adjacent(width, u, v) ? (u + v == 1 ? -0.28 : 0.28) * x[u] : 0;
            }
            is_discrete[v] = period && v % period == 0;
            x[v] = !is_discrete[v] ? field + draw_normal(&random)
                   : chd_random_unit(&random) < 1 / (1 + exp(-2 * field)) ? 1
                                                                          : -1;
            columns[v * rows + row] = is_discrete[v] ? x[v] > 0 : x[v];
        }
    }
    job_load(j, columns, rows, count, is_discrete);
    free(columns);
}

static double edge_of(const job *j, int u, int v, const char *key) {
    return job_edge(j, CHD_FORMAT("x%d", u), CHD_FORMAT("x%d", v), key);
}

static void assert_grid(const job *j, int width) {
    for (int u = 0; u < width * width; u++) {
        for (int v = u + 1; v < width * width; v++) {
            assert_int_equal(edge_of(j, u, v, "support") > 0, are_adjacent(width, u, v));
        }
    }
}

/* The prior is strict enough that chance seldom adds an edge. */
static void a_cycle_and_a_grid_have_no_chords_in_any_kind_of_data(void **state) {
    job *j = *state;
    for (int period = 0; period < 3; period++) {
        for (int width = 2; width <= 3; width++) {
            load_grid(j, width, 2000, period);
            assert_int_equal(job_learn(j, "edge-prior=0.002;steps=600000"), CHD_OK);
            assert_grid(j, width);
            assert_true(job_number(j, "score") > job_number(j, "decomposable_score"));
            assert_true(edge_of(j, 0, 1, period ? "sign" : "strength") < 0);
            assert_true(edge_of(j, 0, width, period ? "sign" : "strength") > 0);
        }
    }
}

/* From ggm 2.5: fitConGraph(graph, cov(marks) * 87/88, 88, tol = 1e-13), its deviance and the
 * partial correlations of its estimate. The second graph has a complete separator, and the third is
 * a wheel. */
static void fits_agree_with_ggm(void **state) {
    static const char *const names[] = {"mechanics", "vectors", "algebra", "analysis",
                                        "statistics"};
    static const struct {
        const char *pairs;
        double deviance, df, strengths[8];
    } fits[] = {
        {"0112233404",
         20.2716531232,
         5,
         {0.4204531919, 0.4077577300, 0.5465473612, 0.4368659540, 0.2093608028}},
        {"011223032434",
         6.1410917662,
         4,
         {0.4096307930, 0.3712773135, 0.4373241704, 0.1556777265, 0.3810573671, 0.2525293613}},
        {"0113340402122324",
         0.0370648257,
         2,
         {0.3295516597, 0.0821731265, 0.2542566869, 0.0304923605, 0.2259199567, 0.2882637407,
          0.4280738817, 0.3622752113}},
    };
    job *j = *state;
    job_read(j, "examples/marks.csv", "");
    for (size_t i = 0; i < sizeof fits / sizeof *fits; i++) {
        chd_text *options = CHD_SHORT_TEXT;
        chd_text_add(options, "score=bic;graph=");
        for (const char *pair = fits[i].pairs; *pair; pair += 2) {
            chd_text_add(options, "[%s %s]", names[pair[0] - '0'], names[pair[1] - '0']);
        }
        assert_int_equal(job_score(j, options->bytes), CHD_OK);
        assert_near(job_number(j, "deviance"), fits[i].deviance, 1e-8);
        assert_near(job_number(j, "deviance_df"), fits[i].df, 0);
        assert_near(job_number(j, "score"),
                    job_number(j, "log_likelihood") - (15 - fits[i].df) * log(88) / 2, 1e-8);
        for (size_t e = 0; fits[i].pairs[2 * e]; e++) {
            const char *pair = fits[i].pairs + 2 * e;
            assert_near(job_edge(j, names[pair[0] - '0'], names[pair[1] - '0'], "strength"),
                        fits[i].strengths[e], 1e-7);
        }
    }
}

static void what_has_a_meaning_only_for_decomposable_graphs_keeps_to_them(void **state) {
    static const char *const options[] = {
        "decomposable=true", "strategy=exact", "max-clique=4", "top=2", "score=bec", "score=bayes"};
    job *j = *state;
    load_grid(j, 2, 2000, 0);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        assert_int_equal(job_learn(j, options[i]), CHD_OK);
        assert_true(job_number(j, "parameters") >= 4 + 5);
    }
    assert_refused(j, job_score(j, "decomposable=true;graph=[x0 x1][x1 x3][x2 x3][x0 x2]"),
                   CHD_ERROR_GRAPH, "--triangulate");
}

static void the_learned_prior_reproduces_the_run_on_any_threads(void **state) {
    job *j = *state;
    load_grid(j, 5, 150, 0);
    assert_int_equal(job_learn(j, "steps=200000;threads=1"), CHD_OK);
    double score = job_number(j, "score"), prior = job_number(j, "edge_prior");
    assert_true(prior > 0.05 && prior < 0.25); /* the grid has 40 of 300 pairs */
    assert_int_equal(job_learn(j, CHD_FORMAT("steps=200000;threads=3;edge-prior=%.3g", prior)),
                     CHD_OK);
    assert_near(job_number(j, "score"), score, 0);
    assert_int_equal(job_score(j, CHD_FORMAT("edge-prior=%.3g;graph=%s", prior, job_model(j))),
                     CHD_OK);
    assert_near(job_number(j, "score"), score, 1e-7);
}

/* A prior that expected an edge for every other variable would be about 0.1. */
static void a_chance_edge_does_not_raise_the_learned_prior(void **state) {
    enum {
        COLUMNS = 12,
        ROWS = 200,
        SETS = 20
    };
    static double values[COLUMNS * ROWS];
    double priors = 0;
    for (int set = 0; set < SETS; set++) {
        chd_random random = chd_random_stream(set, 0);
        for (int i = 0; i < COLUMNS * ROWS; i++) {
            values[i] = draw_normal(&random);
        }
        job_load(*state, values, ROWS, COLUMNS, NULL);
        assert_int_equal(job_learn(*state, "steps=10000"), CHD_OK);
        priors += job_number(*state, "edge_prior");
    }
    assert_true(priors / SETS < 0.05);
}

static void required_edges_need_not_be_chordal(void **state) {
    job *j = *state;
    load_grid(j, 3, 500, 0);
    assert_int_equal(
        job_learn(j,
                  "steps=100000;require=[x0 x2][x2 x8][x6 x8][x0 x6];forbid=[x0 x8][x2 x6][x1 x4]"),
        CHD_OK);
    assert_true(!isnan(edge_of(j, 0, 2, "support") + edge_of(j, 2, 8, "support") +
                       edge_of(j, 6, 8, "support") + edge_of(j, 0, 6, "support")));
    assert_true(isnan(edge_of(j, 0, 8, "support")) && isnan(edge_of(j, 2, 6, "support")) &&
                isnan(edge_of(j, 1, 4, "support")));
}

/* The hub has more neighbours than a regression on 120 rows can bear. */
static void a_hub_keeps_its_hundred_leaves(void **state) {
    enum {
        ROWS = 120
    };
    static double columns[MAX_VARIABLES][ROWS];
    chd_random random = chd_random_stream(2, 0);
    for (int v = 0; v < MAX_VARIABLES; v++) {
        for (int row = 0; row < ROWS; row++) {
            columns[v][row] = (v ? 1.5 * columns[0][row] : 0) + draw_normal(&random);
        }
    }
    job *j = *state;
    job_load(j, columns[0], ROWS, MAX_VARIABLES, NULL);
    assert_int_equal(job_learn(j, "steps=1000000"), CHD_OK);
    for (int v = 1; v < MAX_VARIABLES; v++) {
        assert_true(edge_of(j, 0, v, "support") > 0);
    }
}

static void missing_values_are_imputed_under_the_graph_that_is_reported(void **state) {
    job *j = *state;
    const char *path = scratch_path("cycle.csv");
    FILE *file = fopen(path, "w");
    require(file);
    chd_random random = chd_random_stream(3, 0);
    double x[4] = {0};
    fputs("x0,x1,x2,x3\n", file);
    for (int row = 0; row < 1500; row++) {
        for (int step = 0; step < 4 * SWEEPS; step++) {
            x[step % 4] = 0.4 * (x[step % 4 ^ 1] + x[step % 4 ^ 2]) + draw_normal(&random);
        }
        for (int v = 0; v < 4; v++) {
            fprintf(file, "%s%c", row % 10 == v ? "NA" : CHD_FORMAT("%.4f", x[v]),
                    v < 3 ? ',' : '\n');
        }
    }
    fclose(file);
    job_read(j, path, "missing=em");
    assert_int_equal(job_learn(j, "missing=em;edge-prior=0.002"), CHD_OK);
    assert_grid(j, 2);
    double log_likelihood = job_number(j, "log_likelihood");
    assert_int_equal(job_score(j, "missing=em;graph=[x0 x1][x1 x3][x2 x3][x0 x2]"), CHD_OK);
    assert_near(job_number(j, "log_likelihood"), log_likelihood, 0.01);
    assert_int_equal(job_score(j, "missing=em;graph=[x0 x1 x3][x0 x2 x3]"), CHD_OK);
    assert_true(job_number(j, "log_likelihood") > log_likelihood - 0.01);
}

static void the_bootstrap_counts_edges_and_not_chords(void **state) {
    job *j = *state;
    load_grid(j, 2, 2000, 0);
    const char *options =
        CHD_FORMAT("edge-prior=0.002;bootstrap=6;checkpoint=%s", scratch_path("resamples"));
    for (int run = 0; run < 2; run++) {
        assert_int_equal(job_learn(j, options), CHD_OK);
        assert_grid(j, 2);
        assert_near(edge_of(j, 0, 1, "frequency") + edge_of(j, 2, 3, "frequency"), 2, 0);
    }
    assert_contains(j->notes, "Resuming");
}

static bool stop_in_stage(void *user, const char *stage, double done, double best_score) {
    (void)done, (void)best_score;
    return strcmp(stage, user) != 0;
}

static void a_run_stopped_in_the_second_stage_resumes_to_the_same_end(void **state) {
    job *j = *state;
    load_grid(j, 5, 150, 0);
    assert_int_equal(job_learn(j, "steps=300000"), CHD_OK);
    double score = job_number(j, "score"), steps = job_number(j, "steps");
    const char *options = CHD_FORMAT("steps=300000;checkpoint=%s", scratch_path("stages"));
    chd_on_progress(j->context, stop_in_stage, (char[]){"searching all graphs"});
    assert_int_equal(job_learn(j, options), CHD_OK);
    assert_true(job_number(j, "score") < score);
    chd_on_progress(j->context, NULL, NULL);
    for (int run = 0; run < 2; run++) {
        assert_int_equal(job_learn(j, options), CHD_OK);
        assert_contains(j->notes, "Resuming");
        assert_near(job_number(j, "score"), score, 0);
        assert_near(job_number(j, "steps"), steps, 0);
    }
    assert_refused(j, job_learn(j, CHD_FORMAT("%s;decomposable=true", options)), CHD_ERROR_DATA,
                   "over all graphs");
}

static void a_checkpoint_of_decomposable_graphs_goes_on_as_such(void **state) {
    job *j = *state;
    load_grid(j, 2, 2000, 0);
    const char *options = CHD_FORMAT("checkpoint=%s", scratch_path("decomposable"));
    assert_int_equal(job_learn(j, CHD_FORMAT("%s;decomposable=true", options)), CHD_OK);
    double score = job_number(j, "score");
    assert_int_equal(job_learn(j, options), CHD_OK);
    assert_contains(j->notes, "continues as with --decomposable");
    assert_near(job_number(j, "score"), score, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        job_test(a_cycle_and_a_grid_have_no_chords_in_any_kind_of_data),
        job_test(fits_agree_with_ggm),
        job_test(what_has_a_meaning_only_for_decomposable_graphs_keeps_to_them),
        job_test(the_learned_prior_reproduces_the_run_on_any_threads),
        job_test(a_chance_edge_does_not_raise_the_learned_prior),
        job_test(required_edges_need_not_be_chordal),
        job_test(a_hub_keeps_its_hundred_leaves),
        job_test(missing_values_are_imputed_under_the_graph_that_is_reported),
        job_test(the_bootstrap_counts_edges_and_not_chords),
        job_test(a_run_stopped_in_the_second_stage_resumes_to_the_same_end),
        job_test(a_checkpoint_of_decomposable_graphs_goes_on_as_such),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
