/* The summary of `sample`, for people. */
#include <math.h>
#include <stdlib.h>

#include "engine/sample/report.h"
#include "engine/write/about_data.h"
#include "engine/write/fit_outputs.h"
#include "engine/write/top_graphs.h"
#include "report/brackets.h"
#include "report/page.h"
#include "search/sample/estimates.h"

enum {
    NAME_COLUMNS = 27,
    MAX_EDGES = 12
};

static void name_pair(chd_page *page, const chd_data *data, chd_edge pair) {
    chd_page_text(page, data->columns[pair.u].name, NAME_COLUMNS);
    chd_page_text(page, " -- ", CHD_PAGE_WIDTH);
    chd_page_text(page, data->columns[pair.v].name, NAME_COLUMNS);
}

/* Errors shrink as the root of the run's length, but a chain that is stuck gives no such hint. */
static void advise(chd_page *page, const chd_distribution *found) {
    double excess = found->diagnosis.disagreement / CHD_MAX_DISAGREEMENT;
    double seconds = fmax(found->seconds * fmin(fmax(2 * excess * excess, 4), 20), 1);
    double unit = pow(10, floor(log10(seconds)));
    chd_page_heading(page, "");
    chd_page_words(page, "Run longer, as with --seconds~%.0f.", ceil(seconds / unit) * unit);
    if (found->diagnosis.disagreement > 0.5) {
        chd_page_words(page, "If they still disagree, choose fewer --columns or a smaller "
                             "--max-clique, or judge edges by learn~--bootstrap.");
    }
}

static void warn_of_disagreement(chd_page *page, const chd_sample_report *report) {
    const chd_distribution *found = &report->distribution;
    const chd_diagnosis *diagnosis = &found->diagnosis;
    const char *who = found->chains > 1 ? "The chains" : "The two halves of the chain";
    chd_page_heading(page, "Warning");
    if (isnan(diagnosis->disagreement)) {
        chd_page_words(page, "The run was too short to tell whether chains agree, so do not trust "
                             "the probabilities below.");
    } else if (diagnosis->disagreement > CHD_MAX_DISAGREEMENT) {
        chd_page_words(page,
                       "%s disagree, so do not trust the probabilities below. They differ by as "
                       "much as %.2f, on the edge",
                       who, diagnosis->disagreement);
        chd_page_heading(page, "");
        name_pair(page, report->data, diagnosis->disputed);
    } else {
        chd_page_words(page,
                       "%s disagree, so do not trust the probabilities below. They are still "
                       "drifting: R-hat is above %.2f.",
                       who, CHD_MAX_R_HAT);
    }
    advise(page, found);
}

static void describe_chains(chd_page *page, const chd_sample_report *report) {
    const chd_distribution *found = &report->distribution;
    const char *const endings[] = {
        [CHD_ENDED_FINISHED] = ", until they agreed",
        [CHD_ENDED_STEPS] = report->has_budget ? "" : ", the most without a budget",
        [CHD_ENDED_SECONDS] = ", stopped by the time limit",
        [CHD_ENDED_CANCELLED] = ", until interrupted",
    };
    chd_page_words(page, "%d chain%s", found->chains, chd_plural(found->chains));
    if (found->levels > 1) {
        chd_page_words(page, "tempered over %d levels", found->levels);
    }
    chd_page_words(page, "made %s step%s in %.2f~s%s.", CHD_FIGURE((double)found->steps, 0),
                   chd_plural(found->steps), found->seconds, endings[found->ending]);
    const chd_diagnosis *diagnosis = &found->diagnosis;
    if (isnan(diagnosis->disagreement)) {
        return;
    }
    chd_page_heading(page, "Checks");
    chd_page_words(page, "%s differ by at most %.3f on any edge; split R-hat",
                   found->chains > 1 ? "chains" : "its halves", diagnosis->disagreement);
    chd_page_words(page, diagnosis->r_hat < 10 ? "%.3f" : "over~10", diagnosis->r_hat);
    if (!isnan(diagnosis->score_ess)) {
        chd_page_words(page, "with an effective sample size of %s for the score",
                       CHD_FIGURE(diagnosis->score_ess, 0));
    }
    if (!isnan(diagnosis->min_edge_ess)) {
        chd_page_words(page, "and %s for the slowest edge", CHD_FIGURE(diagnosis->min_edge_ess, 0));
    }
}

static void describe_method(chd_page *page, const chd_sample_report *report) {
    double graphs = (double)report->distribution.graphs_seen;
    chd_page_heading(page, "Method");
    if (report->distribution.is_exact) {
        chd_page_words(page, "exact, over all %s allowed graph%s", CHD_FIGURE(graphs, 0),
                       chd_plural(graphs));
    } else {
        describe_chains(page, report);
    }
    const chd_score_traits *score = report->best->score_traits;
    chd_page_heading(page, "Score");
    chd_page_words(page, "%s: each graph counts by its %s", score->name,
                   score->is_posterior ? "posterior probability" : "relative utility, exp(score)");
}

static void describe_sizes(chd_page *page, const chd_sample_report *report) {
    const chd_distribution *found = &report->distribution;
    chd_page_heading(page, "Edges");
    chd_page_words(page, "%s on average, and from %s to %s with probability 0.95 or more",
                   CHD_FIGURE(chd_mean_size(found), 1),
                   CHD_FIGURE((double)chd_size_quantile(found, 0.025), 0),
                   CHD_FIGURE((double)chd_size_quantile(found, 0.975), 0));
    size_t sure = 0;
    for (size_t i = 0; i < found->pair_count; i++) {
        sure += found->pairs[i].probability >= 0.95;
    }
    chd_page_heading(page, "Median");
    chd_page_words(page, "%s edge%s probability above 0.5, %s of them above 0.95.",
                   CHD_FIGURE((double)report->median.count, 0),
                   report->median.count == 1 ? " has" : "s have", CHD_FIGURE((double)sure, 0));
    chd_page_words(page, "That graph is %schordal.", report->median_is_chordal ? "" : "not ");
    if (report->best->limit_binds) {
        chd_page_heading(page, "Limit");
        chd_page_words(page, "The limit on cliques binds.");
    }
}

static chd_status list_graphs(chd_page *page, const chd_sample_report *report) {
    const chd_distribution *found = &report->distribution;
    chd_fit rivals = *report->best;
    rivals.outcome = (chd_outcome){.graphs = found->graphs,
                                   .graph_count = found->graph_count,
                                   .log_total = found->shares_are_bounds ? NAN : 0};
    rivals.shares = found->shares;
    if (found->shares_are_bounds && found->shares[0] < 0.01) {
        chd_page_heading(page, "Graphs");
        chd_page_words(page, "No one graph stands out: the best drawn has a share below 0.01.");
        return CHD_OK;
    }
    if (found->graph_count == 1) {
        char *model = chd_brackets(report->data, &report->best->decomposition);
        if (!model) {
            return CHD_ERROR_MEMORY;
        }
        chd_page_heading(page, "Best");
        chd_page_text(page, model, CHD_PAGE_WIDTH - CHD_PAGE_MARGIN);
        chd_page_words(page, "with a share of %s%.4f", found->shares_are_bounds ? "at most " : "",
                       found->shares[0]);
        free(model);
        return CHD_OK;
    }
    return chd_summarise_rivals(page, &rivals);
}

/* A short list is shown from the most probable. Of a long one, the doubtful edges say most. */
static double interest(const chd_distribution *found, const chd_pair_estimate *estimate) {
    return found->pair_count <= 2 * (size_t)MAX_EDGES ? estimate->probability
                                                      : -fabs(estimate->probability - 0.5);
}

/* The pair that ranks after `previous`, which may be NULL. Ties go by position. */
static const chd_pair_estimate *next_pair(const chd_distribution *found,
                                          const chd_pair_estimate *previous) {
    double ceiling = previous ? interest(found, previous) : INFINITY;
    const chd_pair_estimate *next = NULL;
    for (const chd_pair_estimate *pair = found->pairs; pair < found->pairs + found->pair_count;
         pair++) {
        double value = interest(found, pair);
        if ((value < ceiling || (value == ceiling && pair > previous)) &&
            (!next || value > interest(found, next))) {
            next = pair;
        }
    }
    return next;
}

static void list_pairs(chd_page *page, const chd_sample_report *report) {
    const chd_distribution *found = &report->distribution;
    chd_page_break(page);
    chd_page_break(page);
    fprintf(page->stream, "probability%s  edge", found->is_exact ? "" : "   error");
    if (found->pair_count > MAX_EDGES) {
        fprintf(page->stream, " (the %d most %s; --edges writes all %s)", MAX_EDGES,
                found->pair_count <= 2 * (size_t)MAX_EDGES ? "probable" : "doubtful",
                CHD_FIGURE((double)found->pair_count, 0));
    }
    const chd_pair_estimate *estimate = NULL;
    for (int shown = 0; shown < MAX_EDGES && (estimate = next_pair(found, estimate)); shown++) {
        chd_page_break(page);
        page->column = fprintf(page->stream, "%11.3f  ", estimate->probability);
        if (!found->is_exact) {
            page->column += isnan(estimate->error)
                                ? fprintf(page->stream, "%6s  ", "?")
                                : fprintf(page->stream, "%6.3f  ", estimate->error);
        }
        name_pair(page, report->data, estimate->pair);
    }
}

chd_status chd_write_sample_summary(chd_context *context, const void *body, const char *path,
                                    FILE *stream) {
    (void)context, (void)path;
    const chd_sample_report *report = body;
    chd_page page = {.stream = stream};
    if (chd_is_in_doubt(&report->distribution)) {
        warn_of_disagreement(&page, report);
    }
    chd_summarise_data(&page, report->data);
    describe_method(&page, report);
    describe_sizes(&page, report);
    chd_status status = list_graphs(&page, report);
    if (report->distribution.pair_count) {
        list_pairs(&page, report);
    }
    chd_page_break(&page);
    return status;
}
