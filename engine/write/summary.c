/* The summary of a fit, for people. */
#include <stdlib.h>
#include <string.h>

#include "base/printing.h"
#include "engine/write/about_data.h"
#include "engine/write/fit_outputs.h"
#include "engine/write/stability.h"
#include "engine/write/top_graphs.h"
#include "model/fit/strength.h"
#include "report/brackets.h"
#include "report/page.h"

enum {
    MODEL_LINES = 3,
    MIN_EDGES = 5
};

static bool is_random(const char *name) {
    const chd_strategy_traits *strategy = NULL;
    for (size_t i = 0; (strategy = chd_strategy_at(i)) && strcmp(strategy->name, name) != 0;) {
        i++;
    }
    return !strategy || strategy->is_random;
}

/* Chains agree on their starting graph too, so their count is evidence only after some work. */
static void describe_doubt(chd_page *page, const chd_outcome *outcome) {
    bool ran_out = outcome->ending != CHD_ENDED_FINISHED;
    chd_page_words(page, "Not proven the best;");
    if (ran_out && (outcome->steps == 0 || !is_random(outcome->strategy))) {
        chd_page_words(page, "the budget ended before the search did, so allow it more.");
    } else if (!is_random(outcome->strategy)) {
        chd_page_words(page, "it only climbs, so --strategy~auto may beat it.");
    } else if (outcome->chains < 2) {
        chd_page_words(page, "there was no second chain to confirm it.");
    } else if (outcome->chains_at_best == 0) {
        chd_page_words(page, "none of %d chains reached this score alone, so search for longer.",
                       outcome->chains);
    } else {
        chd_page_words(page, "%d of %d independent chains reached this score%s",
                       outcome->chains_at_best, outcome->chains,
                       outcome->chains_at_best < 2 ? ", so a longer search may beat it." : ".");
    }
}

static void describe_search(chd_page *page, const chd_fit *fit) {
    const chd_outcome *outcome = &fit->outcome;
    chd_page_heading(page, "Search");
    chd_page_words(page, "%s, %s step%s in %.2f~s%s", outcome->strategy,
                   CHD_FIGURE((double)outcome->steps, 0), chd_plural(outcome->steps),
                   outcome->seconds,
                   outcome->ending == CHD_ENDED_SECONDS ? ", stopped by the time limit." : ".");
    if (outcome->ending == CHD_ENDED_CANCELLED) {
        chd_page_words(page, "Interrupted: this is the best graph so far.");
    } else if (fit->imputation) {
        chd_page_words(page, "It went on from the graph that filled the gaps.");
    } else if (outcome->proven) {
        chd_page_words(page, "This graph is proven the best.");
    } else {
        describe_doubt(page, outcome);
    }
}

static void describe_em(chd_page *page, const chd_fit *fit) {
    double missing_cells = (double)fit->data->missing_cells;
    chd_page_heading(page, "Gaps");
    chd_page_words(page, "%s cell%s (%.2g%%), filled by EM", CHD_FIGURE(missing_cells, 0),
                   chd_plural(missing_cells),
                   100 * missing_cells / (double)fit->data->rows / fit->data->count);
    if (fit->imputation->rounds) {
        chd_page_words(page, "in %d round%s", fit->imputation->rounds,
                       chd_plural(fit->imputation->rounds));
    }
    chd_page_text(page, ".", 1);
    chd_page_words(page, "Score and support are of the filled data, and overstate the evidence; "
                         "the log-likelihood is of the observed cells.");
}

static void describe_score(chd_page *page, const chd_fit *fit) {
    double gain = fit->score - fit->empty_score;
    chd_page_heading(page, "Score");
    chd_page_words(page, "%s nats by %s (higher is better), %s %s the graph with no edges",
                   CHD_FIGURE(fit->score, 4), fit->score_traits->name, CHD_FIGURE(fabs(gain), 2),
                   gain < 0 ? "below" : "above");
    chd_page_heading(page, "Fit");
    chd_page_words(page, "log-likelihood %s with %s parameter%s",
                   CHD_FIGURE(fit->log_likelihood, 2), CHD_FIGURE(fit->parameters, 0),
                   chd_plural(fit->parameters));
    if (!isnan(fit->deviance)) {
        chd_page_heading(page, "Deviance");
        chd_page_words(page, "%s on %s degree%s of freedom against the saturated model",
                       CHD_FIGURE(fit->deviance, 4), CHD_FIGURE(fit->deviance_df, 0),
                       chd_plural(fit->deviance_df));
        if (!isnan(fit->deviance_p)) {
            bool tiny = fit->deviance_p < 0.001;
            chd_page_words(page, "(p~%c~%.2g)", tiny ? '<' : '=', tiny ? 0.001 : fit->deviance_p);
        }
    }
}

static void describe_graph(chd_page *page, const chd_fit *fit) {
    int largest = chd_largest_clique(&fit->decomposition);
    chd_page_heading(page, "Graph");
    chd_page_words(page, "%s edge%s and %s clique%s, the largest of %d variable%s.",
                   CHD_FIGURE((double)fit->edge_count, 0), chd_plural(fit->edge_count),
                   CHD_FIGURE(fit->decomposition.count, 0), chd_plural(fit->decomposition.count),
                   largest, chd_plural(largest));
    if (fit->fill_edges) {
        chd_page_words(page, "Making it chordal added %zu of the edges.", fit->fill_edges);
    }
    if (fit->limit_binds && fit->clique_limit) {
        chd_page_words(page, "The limit of %d per clique binds.", fit->clique_limit);
    } else if (fit->limit_binds) {
        chd_page_words(page, "The limit on cliques binds.");
    }
}

static chd_status list_cliques(chd_page *page, const chd_fit *fit) {
    chd_page_heading(page, "Model");
    chd_page_list(page, MODEL_LINES);
    bool has_room = true;
    for (int c = 0; has_room && c < fit->decomposition.count; c++) {
        chd_decomposition one = {.parts = &fit->decomposition.parts[c], .count = 1};
        char *clique = chd_brackets(fit->data, &one);
        if (!clique) {
            return CHD_ERROR_MEMORY;
        }
        has_room = chd_page_item(page, "", clique, (size_t)(fit->decomposition.count - c));
        free(clique);
    }
    return CHD_OK;
}

/* The strongest edge that ranks after `previous`, which may be NULL. Ties go by position. */
static const chd_fitted_edge *next_strongest(const chd_fit *fit, const chd_fitted_edge *previous) {
    double ceiling = previous ? chd_edge_magnitude(previous) : INFINITY;
    const chd_fitted_edge *next = NULL;
    for (const chd_fitted_edge *edge = fit->edges; edge < fit->edges + fit->edge_count; edge++) {
        double magnitude = chd_edge_magnitude(edge);
        if ((magnitude < ceiling || (magnitude == ceiling && edge > previous)) &&
            (!next || magnitude > chd_edge_magnitude(next))) {
            next = edge;
        }
    }
    return next;
}

static void list_edges(chd_page *page, const chd_fit *fit) {
    static const char *const strengths[] = {
        [CHD_GAUSSIAN] = "partial correlation given all other variables, from -1 to +1",
        [CHD_DISCRETE] = "conditional mutual information, in nats",
        [CHD_MIXED] = "partial correlation if signed, else mutual information in nats",
    };
    int room = CHD_PAGE_HEIGHT - page->lines - 6; /* for the head and foot, and a prompt */
    size_t shown = room > MIN_EDGES ? (size_t)room : MIN_EDGES;
    chd_page_break(page);
    chd_page_break(page);
    fprintf(page->stream, " strength   support  %sedge",
            fit->bootstrap ? "chosen    95% interval  " : "");
    if (shown < fit->edge_count) {
        fprintf(page->stream, " (the %zu strongest%s)", shown,
                fit->bootstrap ? "" : "; --edges writes them all");
    }
    for (const chd_fitted_edge *edge = NULL; shown-- && (edge = next_strongest(fit, edge));) {
        chd_page_break(page);
        page->column =
            fprintf(page->stream, edge->is_correlation ? "%+9.3f %9s  " : "%9.4f %9s  ",
                    edge->strength, CHD_FIGURE(edge->support, fabs(edge->support) < 1e5 ? 1 : 0));
        if (fit->bootstrap) {
            chd_stability found = chd_stability_of(fit->bootstrap, edge->u, edge->v);
            page->column += fprintf(page->stream, "%5.0f%%  %6.3f, %6.3f  ",
                                    floor(100 * found.frequency + 1e-9), found.low, found.high);
        }
        chd_page_text(page, fit->data->columns[edge->u].name,
                      (CHD_PAGE_WIDTH - page->column - 3) / 2);
        chd_page_text(page, " -- ", CHD_PAGE_WIDTH);
        chd_page_text(page, fit->data->columns[edge->v].name, CHD_PAGE_WIDTH - page->column);
    }
    chd_page_heading(page, "Strength");
    chd_page_words(page, "%s", strengths[chd_statistics_kind(fit->statistics)]);
    chd_page_heading(page, "Support");
    chd_page_words(page, "nats of score the edge earns; below 0 it may only keep chordality");
    if (fit->bootstrap) {
        chd_page_heading(page, "Chosen");
        chd_page_words(page, "share of the resamples, which inflate weak edges; not a probability");
    }
}

chd_status chd_write_summary(chd_context *context, const void *body, const char *path,
                             FILE *stream) {
    (void)context, (void)path;
    const chd_fit *fit = body;
    chd_page page = {.stream = stream};
    chd_summarise_data(&page, fit->data);
    if (fit->imputation) {
        describe_em(&page, fit);
    }
    if (fit->searched) {
        describe_search(&page, fit);
    }
    describe_score(&page, fit);
    describe_graph(&page, fit);
    chd_status status = list_cliques(&page, fit);
    if (!status && fit->outcome.graph_count > 1) {
        status = chd_summarise_rivals(&page, fit);
    }
    if (fit->bootstrap) {
        chd_summarise_bootstrap(&page, fit);
    }
    if (fit->edge_count) {
        list_edges(&page, fit);
    }
    chd_page_break(&page);
    return status;
}
