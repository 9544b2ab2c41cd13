/* What the summary makes of each outcome that a search can have. */
#include "engine/learn/describe.h"
#include "engine/result.h"
#include "report/render.h"
#include "tests/support/chain_data.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

/* The text lasts until the program exits. */
static const char *summarise(const fitted_chain *chain, chd_outcome outcome,
                             double *probabilities) {
    chd_fit fit = *(const chd_fit *)chain->result->body;
    fit.searched = true;
    fit.outcome = outcome;
    fit.outcome.strategy = outcome.strategy ? outcome.strategy : "anneal";
    fit.probabilities = probabilities;
    chd_report *report = chd_report_new();
    chd_describe_fit(report, &fit);
    require(!chd_report_status(report));
    chd_text summary = {0};
    chd_render_summary(&summary, report);
    chd_report_free(report);
    char *text = chd_text_take(&summary);
    const char *kept = file_text(scratch_file("summary", text));
    free(text);
    return kept;
}

static void the_summary_says_how_far_to_trust_the_search(void **state) {
    (void)state;
    const struct {
        chd_outcome outcome;
        const char *said, *unsaid;
    } cases[] = {
        {{.proven = true, .chains = 1, .chains_at_best = 1}, "is proven the best", "chain"},
        {{.chains = 1, .chains_at_best = 1}, "Not proven", "independent"},
        {{.chains = 4, .chains_at_best = 3}, "3 of 4", "longer"},
        {{.chains = 4, .chains_at_best = 1}, "longer", "limit"},
        {{.chains = 4, .chains_at_best = 0}, "none of 4", "0 of"},
        {{.chains = 2, .ending = CHD_ENDED_SECONDS}, "time limit", "Interrupted"},
        {{.chains = 2, .chains_at_best = 2, .ending = CHD_ENDED_SECONDS}, "--seconds", "2 of 2"},
        {{.steps = 9, .chains = 2, .chains_at_best = 2, .ending = CHD_ENDED_STEPS},
         "2 of 2",
         "--seconds"},
        {{.strategy = "exact", .steps = 9, .ending = CHD_ENDED_STEPS}, "--seconds", "chain"},
        {{.strategy = "greedy", .chains = 2, .chains_at_best = 2}, "--strategy auto", "chain"},
        {{.chains = 2, .ending = CHD_ENDED_CANCELLED}, "Interrupted", "proven"},
    };
    fitted_chain chain = fit_chain(NULL, 3, 0);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const char *summary = summarise(&chain, cases[i].outcome, NULL);
        assert_contains(summary, cases[i].said);
        assert_null(strstr(summary, cases[i].unsaid));
    }
    free_chain(&chain);
}

/* The runner-up has v0–v2 where the best has v0–v1. */
static const char *summarise_two_graphs(int variables, double log_total) {
    fitted_chain chain = fit_chain(NULL, variables, 0);
    chd_scored_graph graphs[2] = {{.score = -10}, {.score = -11.25}};
    for (int v = 1; v < variables; v++) {
        require(!chd_edges_add(&graphs[0].edges, v - 1, v));
        require(!chd_edges_add(&graphs[1].edges, v - 1, v == 1 ? 2 : v));
    }
    chd_outcome outcome = {.graphs = graphs, .graph_count = 2, .log_total = log_total};
    const char *summary = summarise(&chain, outcome, (double[]){0.5, 0.125});
    chd_edges_clear(&graphs[0].edges);
    chd_edges_clear(&graphs[1].edges);
    free_chain(&chain);
    return summary;
}

static void top_graphs_are_shown_whole_or_by_their_differences(void **state) {
    (void)state;
    const char *small = summarise_two_graphs(3, -9), *large = summarise_two_graphs(30, NAN);
    assert_contains(small, "0.5000      0.00  [v0 v1][v1 v2]\n");
    assert_contains(small, "0.1250     -1.25  [v0 v2][v1 v2]\n");
    assert_contains(small, "Weight    relative utility");
    assert_contains(large, "0.1250     -1.25  with v0 -- v2, without v0 -- v1\n");
    assert_contains(large, "Weight    upper bound on the relative utility");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_says_how_far_to_trust_the_search),
        cmocka_unit_test(top_graphs_are_shown_whole_or_by_their_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
