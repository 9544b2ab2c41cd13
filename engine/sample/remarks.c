/* The summary of `sample`. */
#include "engine/sample/report.h"
#include "search/sample/estimates.h"

enum {
    SHOWN_EDGES = 12
};

/* Errors shrink as the root of the run's length, but a chain that is stuck gives no such hint. */
static void advise(chd_report *report, const chd_distribution *found) {
    double excess = found->diagnosis.disagreement / CHD_MAX_DISAGREEMENT;
    double seconds = fmax(found->seconds * fmin(fmax(2 * excess * excess, 4), 20), 1);
    double unit = pow(10, floor(log10(seconds)));
    chd_remark_on(report, "", "Run longer, as with --seconds~%.0f.", ceil(seconds / unit) * unit);
    if (found->diagnosis.disagreement > 0.5) {
        chd_remark_more(report, "If they still disagree, choose fewer --columns, or assess the "
                                "edges with --bootstrap in learn.");
    }
}

void chd_warn_of_disagreement(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    const chd_diagnosis *diagnosis = &found->diagnosis;
    if (!chd_is_in_doubt(found)) {
        return;
    }
    chd_remark_on(report, "Warning", "%s, so do not trust the probabilities below.",
                  isnan(diagnosis->disagreement)
                      ? "The run was too short to tell whether chains agree"
                  : found->chains > 1 ? "The chains disagree"
                                      : "The two halves of the chain disagree");
    if (diagnosis->disagreement > CHD_MAX_DISAGREEMENT) {
        chd_remark_more(report, "They differ by as much as %.2f, on the edge",
                        diagnosis->disagreement);
        chd_remark_on(report, "", "%s -- %s",
                      CHD_NAME(sample->data->columns[diagnosis->disputed.u].name),
                      CHD_NAME(sample->data->columns[diagnosis->disputed.v].name));
    } else if (!isnan(diagnosis->disagreement)) {
        chd_remark_more(report, "They have not converged: R-hat is above %.2f.", CHD_MAX_R_HAT);
    }
    advise(report, found);
}

static void remark_on_chains(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    const chd_diagnosis *diagnosis = &found->diagnosis;
    const char *const endings[] = {
        [CHD_ENDED_FINISHED] = ", until they agreed",
        [CHD_ENDED_STEPS] = sample->has_budget ? "" : ", the default limit",
        [CHD_ENDED_SECONDS] = ", stopped by the time limit",
        [CHD_ENDED_CANCELLED] = ", until interrupted",
    };
    chd_remark_on(report, "Method", "%d chain%s%s made %s step%s in %.2f~s%s.", found->chains,
                  chd_plural(found->chains),
                  found->levels > 1 ? CHD_FORMAT(" tempered over %d levels", found->levels) : "",
                  CHD_FIGURE(found->steps, 0), chd_plural(found->steps), found->seconds,
                  endings[found->ending]);
    if (isnan(diagnosis->disagreement)) {
        return;
    }
    chd_remark_on(report, "Checks", "%s differ by at most %.3f on any edge; split R-hat %s",
                  found->chains > 1 ? "chains" : "its halves", diagnosis->disagreement,
                  diagnosis->r_hat < 10 ? CHD_FIGURE(diagnosis->r_hat, 3) : "over~10");
    if (!isnan(diagnosis->score_ess)) {
        chd_remark_more(report, "with an effective sample size of %s for the score",
                        CHD_FIGURE(diagnosis->score_ess, 0));
    }
    if (!isnan(diagnosis->min_edge_ess)) {
        chd_remark_more(report, "and %s for the slowest edge",
                        CHD_FIGURE(diagnosis->min_edge_ess, 0));
    }
}

/* The least number of edges whose cumulative probability reaches `probability`. */
static size_t size_quantile(const chd_distribution *found, double probability) {
    size_t size = 0;
    for (double sum = found->sizes[0]; sum < probability && size + 1 < found->size_count;) {
        sum += found->sizes[++size];
    }
    return size;
}

static void remark_on_sizes(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    const chd_array *mean = chd_column_named(chd_find_member(report, "mean_edges"), "mean_edges");
    chd_remark_on(report, "Edges", "%s on average, and from %s to %s with probability 0.95 or more",
                  CHD_FIGURE(chd_number_at(mean, 0), 1), CHD_FIGURE(size_quantile(found, 0.025), 0),
                  CHD_FIGURE(size_quantile(found, 0.975), 0));
    size_t sure = 0;
    for (size_t i = 0; i < found->pair_count; i++) {
        sure += found->pairs[i].probability >= 0.95;
    }
    chd_remark_on(
        report, "Median",
        "%s edge%s probability above 0.5, %s of them above 0.95. That graph is %schordal.",
        CHD_FIGURE(sample->median.count, 0), sample->median.count == 1 ? " has" : "s have",
        CHD_FIGURE(sure, 0), sample->median_is_chordal ? "" : "not ");
    if (sample->allows_any_graph && sample->median.count) {
        chd_remark_more(report, "Expect %s of its edges to be false.",
                        CHD_FIGURE(sample->false_edges, 1));
    }
    if (sample->limit_binds) {
        chd_remark_on(report, "Limit", "The limit on cliques binds.");
    }
}

static void remark_on_graphs(chd_report *report, const chd_sample_report *sample) {
    chd_ranked_graphs top = chd_sampled_top_graphs(sample);
    if (top.are_bounds && top.weights[0] < 0.01) {
        chd_remark_on(report, "Graphs",
                      "No one graph stands out: the best sampled has a weight below 0.01.");
    } else {
        chd_show_top_graphs(report, &top);
    }
}

static double probability_at(const void *pairs, size_t i) {
    return ((const chd_pair_estimate *)pairs)[i].probability;
}

static double doubt_at(const void *pairs, size_t i) {
    return -fabs(probability_at(pairs, i) - 0.5);
}

/* A short list is shown from the most probable. Of a long one, the doubtful edges say most. */
static void show_pairs(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    bool is_short = found->pair_count <= 2 * (size_t)SHOWN_EDGES;
    chd_member *table = CHD_TABLE(report, NULL);
    CHD_COLUMN(table, NULL, .heading = "probability", .decimals = 3);
    CHD_COLUMN(table, NULL, .heading = found->is_exact ? NULL : "error", .decimals = 3,
               .if_missing = "?");
    CHD_COLUMN(table, NULL, .heading = sample->allows_any_graph ? "strength" : NULL, .decimals = 3,
               .if_missing = "?");
    CHD_COLUMN(table, NULL, .heading = "edge", .names = chd_variables(report));
    CHD_COLUMN(table, NULL, .joint = " -- ", .names = chd_variables(report));
    size_t top[SHOWN_EDGES],
        count = chd_top_rows(found->pairs, found->pair_count, is_short ? probability_at : doubt_at,
                             SHOWN_EDGES, top);
    for (size_t i = 0; i < count; i++) {
        const chd_pair_estimate *estimate = &found->pairs[top[i]];
        chd_put(table, estimate->probability);
        chd_put(table, estimate->error);
        chd_put(table, sample->strengths[top[i]].strength);
        chd_put(table, estimate->pair.u);
        chd_put(table, estimate->pair.v);
    }
    CHD_SHOW(report, table, .max_rows = SHOWN_EDGES, .total = found->pair_count,
             .superlative = is_short ? "most probable" : "most doubtful", .output = "edges");
}

static void remark_on_score(chd_report *report, const chd_sample_report *sample) {
    const chd_score_traits *score = sample->score;
    if (!sample->allows_any_graph) {
        chd_remark_on(report, "Score", "%s: each graph counts by its %s.", score->name,
                      score->is_posterior ? "posterior probability"
                                          : "relative utility, exp(score)");
        chd_remark_more(
            report,
            "Only decomposable graphs count, so an edge may be there just to keep them chordal.");
    } else if (sample->target.form == CHD_NODEWISE_CRITERION) {
        chd_remark_on(report, "Score",
                      "%s, on the pseudo-likelihood: each graph, chordal or not, counts by its "
                      "relative utility, exp(score).",
                      score->name);
    } else {
        chd_remark_on(report, "Score", "marginal pseudo-likelihood, over all graphs, with %s.",
                      sample->target.learns_prior ? "a hierarchical prior on their density"
                                                  : "the stated prior on edges");
    }
    if (sample->allows_any_graph && sample->data->n <= sample->data->count) {
        chd_remark_more(report, "With no more rows than variables, --decomposable often ranks the "
                                "pairs a little better.");
    }
}

void chd_remark_on_sample(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    if (found->is_exact) {
        chd_remark_on(report, "Method", "exact, over all %s allowed graph%s",
                      CHD_FIGURE(found->graphs_seen, 0), chd_plural(found->graphs_seen));
    } else {
        remark_on_chains(report, sample);
    }
    remark_on_score(report, sample);
    remark_on_sizes(report, sample);
    remark_on_graphs(report, sample);
    if (found->pair_count) {
        show_pairs(report, sample);
    }
}
