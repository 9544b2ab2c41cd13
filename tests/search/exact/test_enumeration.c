#include "search/exact/enumeration.h"
#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

typedef struct tally {
    const double *scores; /* by brute force, or NULL */
    int vertices;
    size_t count, stop_at;
    bool seen[1 << 15];
} tally;

static chd_status check_graph(void *user, const chd_edges *edges, double score) {
    tally *t = user;
    if (t->scores) {
        small_graph graph = small_from_edges(edges);
        assert_near(score, small_score_among(t->scores, t->vertices, graph), 1e-9);
        assert_false(t->seen[graph]);
        t->seen[graph] = true;
        for (size_t i = 0; i < edges->count; i++) {
            assert_int_equal(chd_edges_find(edges, edges->items[i].u, edges->items[i].v), i);
        }
    }
    return ++t->count == t->stop_at ? CHD_ERROR_CANCELLED : CHD_OK;
}

static void it_visits_just_the_graphs_that_brute_force_allows(void **state) {
    (void)state;
    chd_random random = chd_random_stream(1, 1);
    for (int trial = 0; trial < 36; trial++) {
        int vertices = trial < 6 ? trial + 1 : 6;
        unsigned discrete = trial % 3 == 0 ? 0 : (unsigned)chd_random_below(&random, 64);
        small_problem *small = small_problem_new(vertices, discrete, "ebic", trial);
        if (trial >= 10) {
            small_problem_constrain(small, &random);
        }
        double best = 0;
        tally t = {.scores = small_problem_scores(small, &best), .vertices = vertices};
        assert_int_equal(chd_enumerate_graphs(&small->problem, check_graph, &t), CHD_OK);
        size_t count = 0, allowed = 0;
        all_chordal_graphs(vertices, &count);
        for (size_t i = 0; i < count; i++) {
            allowed += t.scores[i] > -INFINITY;
        }
        assert_int_equal(t.count, allowed);
        small_problem_free(small);
    }
}

/* Sequence A058862 of the On-Line Encyclopedia of Integer Sequences. */
static void seven_variables_have_the_published_number_of_graphs(void **state) {
    (void)state;
    small_problem *small = small_problem_new(7, 0, "bic", 1);
    tally all = {0}, some = {.stop_at = 1000};
    assert_int_equal(chd_enumerate_graphs(&small->problem, check_graph, &all), CHD_OK);
    assert_int_equal(all.count, 617675);
    assert_int_equal(chd_enumerate_graphs(&small->problem, check_graph, &some),
                     CHD_ERROR_CANCELLED);
    assert_int_equal(some.count, 1000);
    small_problem_free(small);
}

static void eight_variables_are_refused(void **state) {
    (void)state;
    small_problem *small = small_problem_new(8, 0, "bic", 1);
    tally t = {0};
    assert_int_equal(chd_enumerate_graphs(&small->problem, check_graph, &t), CHD_ERROR_LIMIT);
    small_problem_free(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_visits_just_the_graphs_that_brute_force_allows),
        cmocka_unit_test(seven_variables_have_the_published_number_of_graphs),
        cmocka_unit_test(eight_variables_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
