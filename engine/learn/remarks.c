/* The summary of a fit. */
#include <string.h>

#include "base/printing.h"
#include "engine/learn/describe.h"
#include "engine/learn/factors.h"
#include "search/learn/accuracy.h"

static bool is_random(const char *name) {
    const chd_strategy_traits *strategy = NULL;
    for (size_t i = 0; (strategy = chd_strategy_at(i)) && strcmp(strategy->name, name) != 0;) {
        i++;
    }
    return !strategy || strategy->is_random;
}

/* Chains agree on their starting graph too, so their count is evidence only after some work. */
static void remark_on_doubt(chd_report *report, const chd_outcome *outcome) {
    bool ran_out = outcome->ending != CHD_ENDED_FINISHED;
    chd_remark_more(report, "Not proven the best;");
    if (ran_out && (outcome->steps == 0 || !is_random(outcome->strategy))) {
        chd_remark_more(report, "the search was cut short, so give it more --steps or --seconds.");
    } else if (!is_random(outcome->strategy)) {
        chd_remark_more(
            report, "a greedy search stops at a local optimum, so --strategy~auto may beat it.");
    } else if (outcome->chains < 2) {
        chd_remark_more(report, "there was no second chain to confirm it.");
    } else if (outcome->chains_at_best == 0) {
        chd_remark_more(report, "none of %d chains reached this score alone, so search for longer.",
                        outcome->chains);
    } else {
        chd_remark_more(report, "%d of %d independent chains reached this score%s",
                        outcome->chains_at_best, outcome->chains,
                        outcome->chains_at_best < 2 ? ", so a longer search may beat it." : ".");
    }
}

static void remark_on_search(chd_report *report, const chd_fit *fit) {
    const chd_outcome *outcome = &fit->outcome;
    chd_remark_on(report, "Search", "%s, %s step%s in %.2f~s%s", outcome->strategy,
                  CHD_FIGURE(outcome->steps, 0), chd_plural(outcome->steps), outcome->seconds,
                  outcome->ending == CHD_ENDED_SECONDS ? ", stopped by the time limit." : ".");
    if (outcome->ending == CHD_ENDED_CANCELLED) {
        chd_remark_more(report, "Interrupted: this is the best graph so far.");
    } else if (fit->imputation) {
        chd_remark_more(report, "It started from the graph that EM imputed with.");
    } else if (outcome->proven) {
        chd_remark_more(report, "This graph is proven the best%s.",
                        !fit->allows_any_graph ? ""
                        : fit->score_forgone > 0
                            ? " decomposable one"
                            : " decomposable one, and no other was found to beat it");
    } else if (fit->is_general) {
        chd_remark_more(report, "Not proven the best of all graphs; if another --seed finds a "
                                "better one, search for longer.");
    } else {
        remark_on_doubt(report, outcome);
    }
}

static void remark_on_em(chd_report *report, const chd_fit *fit) {
    double missing = (double)fit->data->missing_cells;
    int rounds = fit->imputation->rounds;
    chd_remark_on(
        report, "Missing",
        "%s cell%s (%.2g%%), imputed by EM%s. The score is that of the imputed data, and "
        "overstates the evidence; support uses the rows in which both variables are observed%s.",
        CHD_FIGURE(missing, 0), chd_plural(missing),
        100 * missing / (double)fit->data->rows / fit->data->count,
        rounds ? CHD_FORMAT(" in %d round%s", rounds, chd_plural(rounds)) : "",
        isnan(fit->log_likelihood) ? "" : "; the log-likelihood is that of the observed values");
}

static void remark_on_score(chd_report *report, const chd_fit *fit) {
    double gain = fit->score - fit->empty_score;
    chd_remark_on(report, "Score",
                  "%s nats by %s (higher is better), %s %s the graph with no edges",
                  CHD_FIGURE(fit->score, 4), fit->score_traits->name, CHD_FIGURE(fabs(gain), 2),
                  gain < 0 ? "below" : "above");
    if (fit->surrogate) {
        chd_remark_on(report, "Fit",
                      "The exact likelihood of this graph is too costly to compute, so the %s is "
                      "used. The score is not comparable with exact ones.",
                      fit->surrogate);
        return;
    }
    if (isnan(fit->log_likelihood)) {
        chd_remark_on(report, "Fit", "%s parameter%s", CHD_FIGURE(fit->parameters, 0),
                      chd_plural(fit->parameters));
        return;
    }
    chd_remark_on(report, "Fit", "log-likelihood %s with %s parameter%s",
                  CHD_FIGURE(fit->log_likelihood, 2), CHD_FIGURE(fit->parameters, 0),
                  chd_plural(fit->parameters));
    if (isnan(fit->deviance)) {
        return;
    }
    chd_remark_on(report, "Deviance", "%s on %s degree%s of freedom against the saturated model",
                  CHD_FIGURE(fit->deviance, 4), CHD_FIGURE(fit->deviance_df, 0),
                  chd_plural(fit->deviance_df));
    if (!isnan(fit->deviance_p)) {
        chd_remark_more(report, "(p~%c~%.2g)", fit->deviance_p < 0.001 ? '<' : '=',
                        fmax(fit->deviance_p, 0.001));
    }
}

static void remark_on_choice(chd_report *report, const chd_fit *fit) {
    if (fit->score_forgone > 0) {
        chd_remark_more(
            report,
            "A graph with %schordless cycles scores %s more, which is too little to "
            "outweigh the prior for chordal graphs; a stated --score has no such prior.",
            fit->is_general ? "more " : "", CHD_FIGURE(fit->score_forgone, 2));
    }
}

static void remark_on_general_graph(chd_report *report, const chd_fit *fit) {
    chd_remark_on(report, "Graph", "%s edge%s; not decomposable.", CHD_FIGURE(fit->edge_count, 0),
                  chd_plural(fit->edge_count));
    if (fit->searched && !isnan(fit->decomposable_score)) {
        chd_remark_more(report,
                        "The best decomposable graph scores %s, which is %s less; this one drops "
                        "%s of its edges and adds %s.",
                        CHD_FIGURE(fit->decomposable_score, 4),
                        CHD_FIGURE(fit->score - fit->decomposable_score, 2),
                        CHD_FIGURE(fit->edges_dropped, 0), CHD_FIGURE(fit->edges_added, 0));
    }
    remark_on_choice(report, fit);
    chd_remark_more(report, "The cliques reported are those of a triangulation.");
}

static void remark_on_graph(chd_report *report, const chd_fit *fit) {
    const chd_decomposition *cliques = &fit->decomposition;
    int largest = chd_largest_clique(cliques);
    chd_remark_on(report, "Graph", "%s edge%s and %s clique%s, the largest of %d variable%s.",
                  CHD_FIGURE(fit->edge_count, 0), chd_plural(fit->edge_count),
                  CHD_FIGURE(cliques->count, 0), chd_plural(cliques->count), largest,
                  chd_plural(largest));
    if (fit->searched && !fit->allows_any_graph) {
        chd_remark_more(report, "Only decomposable graphs were searched, so an edge may be there "
                                "just to keep it chordal.");
    }
    remark_on_choice(report, fit);
    if (fit->fill_edges) {
        chd_remark_more(report, "Making it chordal added %zu of the edges.", fit->fill_edges);
    }
    if (fit->limit_binds && fit->clique_limit) {
        chd_remark_more(report, "The limit of %d per clique binds.", fit->clique_limit);
    } else if (fit->limit_binds) {
        chd_remark_more(report, "The limit on cliques binds.");
    }
    chd_remark_on(report, "Model", "%s", "");
    chd_remark_list(report, "", 3);
    for (int c = 0; c < cliques->count; c++) {
        chd_remark_item(report, "%s",
                        chd_add_brackets(CHD_SHORT_TEXT, fit->data, &cliques->parts[c], 1));
    }
}

static void remark_on_bootstrap(chd_report *report, const chd_fit *fit) {
    const chd_bootstrap *bootstrap = fit->bootstrap;
    size_t stable = 0, unstable = 0, passed_over = 0;
    for (size_t e = 0; e < fit->edge_count; e++) {
        double frequency = chd_stability_of(bootstrap, fit->edges[e].u, fit->edges[e].v).frequency;
        stable += frequency >= 0.9;
        unstable += frequency <= 0.5;
    }
    for (size_t e = 0; e < bootstrap->chosen.count; e++) {
        passed_over += chd_is_passed_over(fit, e);
    }
    chd_remark_on(report, "Bootstrap", "%s resample%s%s.", CHD_FIGURE(bootstrap->count, 0),
                  chd_plural(bootstrap->count),
                  bootstrap->count < bootstrap->asked ? ", before it was interrupted" : "");
    if (fit->edge_count) {
        chd_remark_more(report, "Edges chosen in at least 90%% of them: %s; in half or fewer: %s.",
                        CHD_FIGURE(stable, 0), CHD_FIGURE(unstable, 0));
    }
    chd_remark_more(report, "Pairs not in the graph but chosen in most: %s",
                    CHD_FIGURE(passed_over, 0));
    chd_remark_more(report, passed_over ? "(see --stability)." : ".");
}

static double magnitude_at(const void *edges, size_t e) {
    return chd_edge_magnitude((const chd_fitted_edge *)edges + e);
}

static void show_edges(chd_report *report, const chd_fit *fit) {
    chd_member *table = CHD_TABLE(report, NULL);
    CHD_COLUMN(table, NULL, .heading = "strength", .type = CHD_ARRAY_STRING);
    CHD_COLUMN(table, NULL, .heading = "support", .decimals = 1);
    if (chd_has_signs(fit)) {
        CHD_COLUMN(table, NULL, .heading = "sign", .type = CHD_ARRAY_STRING);
    }
    if (fit->bootstrap) {
        CHD_COLUMN(table, NULL, .heading = "chosen", .type = CHD_ARRAY_STRING);
        CHD_COLUMN(table, NULL, .heading = "  95% interval", .type = CHD_ARRAY_STRING);
    }
    CHD_COLUMN(table, NULL, .heading = "edge", .names = chd_variables(report));
    CHD_COLUMN(table, NULL, .joint = " -- ", .names = chd_variables(report));
    size_t top[CHD_MAX_SHOWN_ROWS];
    size_t count = chd_top_rows(fit->edges, fit->edge_count, magnitude_at, CHD_MAX_SHOWN_ROWS, top);
    for (size_t i = 0; i < count; i++) {
        const chd_fitted_edge *edge = &fit->edges[top[i]];
        chd_put_string(table,
                       CHD_FORMAT(edge->is_correlation ? "%+8.3f" : "%8.4f", edge->strength));
        chd_put(table, edge->support);
        if (chd_has_signs(fit)) {
            chd_put_string(table, edge->sign > 0 ? "   +" : edge->sign < 0 ? "   -" : "    ");
        }
        if (fit->bootstrap) {
            chd_stability found = chd_stability_of(fit->bootstrap, edge->u, edge->v);
            chd_put_string(table, CHD_FORMAT("%5.0f%%", floor(100 * found.frequency + 1e-9)));
            chd_put_string(table, CHD_FORMAT("%6.3f, %6.3f", found.low, found.high));
        }
        chd_put(table, edge->u);
        chd_put(table, edge->v);
    }
    CHD_SHOW(report, table, .total = fit->edge_count, .superlative = "strongest",
             .output = "edges");
}

static void explain_edges(chd_report *report, const chd_fit *fit) {
    static const char *const strengths[] = {
        [CHD_GAUSSIAN] = "partial correlation given all other variables, from -1 to +1",
        [CHD_DISCRETE] = "conditional mutual information, in nats",
        [CHD_MIXED] = "partial correlation if both are Gaussian, else information in nats",
    };
    chd_remark_on(report, "Strength", "%s", strengths[chd_statistics_kind(fit->statistics)]);
    chd_remark_on(report, "Support", "%s",
                  fit->is_general ? "the fall in score if the edge is removed"
                  : fit->allows_any_graph
                      ? "the edge's gain in score, in the clique where that is smallest"
                      : "the edge's gain in score; if negative, it may only keep chordality");
    if (fit->approximate_supports) {
        chd_remark_more(report, "(approximate for %s)", CHD_FIGURE(fit->approximate_supports, 0));
    }
    if (fit->bootstrap) {
        chd_remark_on(report, "Chosen",
                      "how often, in the resamples; this is not the edge's probability");
    }
}

void chd_remark_on_fit(chd_report *report, const chd_fit *fit) {
    if (fit->imputation) {
        remark_on_em(report, fit);
    }
    if (fit->searched) {
        remark_on_search(report, fit);
    }
    remark_on_score(report, fit);
    if (fit->edge_probability > 0) {
        chd_remark_on(report, "Prior", "--edge-prior~%s, the density estimated from the data",
                      chd_exact_digits(fit->edge_probability, (char[CHD_NUMBER_SIZE]){0}));
    }
    chd_remark_on_factors(report, fit);
    (fit->is_general ? remark_on_general_graph : remark_on_graph)(report, fit);
    if (fit->outcome.graph_count > 1) {
        chd_ranked_graphs top = chd_top_graphs_of(fit);
        chd_show_top_graphs(report, &top);
    }
    if (fit->bootstrap) {
        remark_on_bootstrap(report, fit);
    }
    if (fit->accuracy && fit->accuracy->subsamples) {
        chd_remark_on_case_dropping(report, fit);
    }
    if (fit->edge_count) {
        show_edges(report, fit);
        explain_edges(report, fit);
    }
}
