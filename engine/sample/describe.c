/* The members of the result of `sample`. */
#include "engine/sample/report.h"
#include "report/describe_data.h"
#include "report/picture/picture.h"

static const double min_drawn = 0.1; /* probability of an edge in the picture */

chd_ranked_graphs chd_sampled_top_graphs(const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    return (chd_ranked_graphs){
        sample->data,
        found->graphs,
        found->probabilities,
        found->graph_count,
        .are_bounds = found->probabilities_are_bounds,
        .is_posterior = sample->score->is_posterior ||
                        (sample->allows_any_graph && sample->target.form == CHD_NODEWISE_MARGINAL),
        .is_surrogate = sample->allows_any_graph};
}

/* The name of what stands in for the likelihood, or NULL for decomposable graphs. */
static const char *surrogate_of(const chd_sample_report *sample) {
    return !sample->allows_any_graph                      ? NULL
           : sample->target.form == CHD_NODEWISE_MARGINAL ? "marginal pseudo-likelihood"
                                                          : "pseudo-likelihood";
}

static void add_pairs(chd_member *table, const chd_names *names, const chd_edge *pairs,
                      size_t count) {
    CHD_COLUMN(table, "from", CHD_EACH(pairs, count, .u), .names = names);
    CHD_COLUMN(table, "to", CHD_EACH(pairs, count, .v), .names = names);
}

static void add_chains(chd_report *report, const chd_distribution *found) {
    const chd_diagnosis *diagnosis = &found->diagnosis;
    chd_add_number(report, "disagreement", diagnosis->disagreement);
    add_pairs(CHD_RECORD(report, "disputed"), chd_variables(report), &diagnosis->disputed,
              diagnosis->disagreement > 0);
    chd_add_number(report, "largest_error", diagnosis->largest_error);
    chd_add_number(report, "r_hat", diagnosis->r_hat);
    chd_add_number(report, "score_ess", diagnosis->score_ess);
    chd_add_number(report, "least_edge_ess", diagnosis->min_edge_ess);
    chd_add_string(report, "ending", chd_ending_name(found->ending));
    chd_add_integer(report, "chains", found->chains);
    chd_add_integer(report, "steps", (double)found->steps);
    chd_add_integer(report, "burn_in", (double)found->burn_in);
    chd_add_integer(report, "draws", (double)found->graphs_seen);
    chd_add_number(report, "acceptance",
                   (double)found->accepted / (double)(found->steps - found->burn_in));
    chd_add_integer(report, "levels", found->levels);
    chd_add_number(report, "hottest", found->hottest);
    chd_add_integer(report, "round_trips", (double)found->round_trips);

    chd_member *trace = CHD_TABLE(report, "trace", .not_in_json = true);
    CHD_COLUMN(trace, "chain", .type = CHD_ARRAY_INTEGER);
    for (size_t i = 0; i < found->trace_count; i++) {
        chd_put(trace, found->trace[i].chain + 1);
    }
    CHD_COLUMN(trace, "steps", CHD_EACH(found->trace, found->trace_count, .steps));
    CHD_COLUMN(trace, "edges", CHD_EACH(found->trace, found->trace_count, .edges));
    CHD_COLUMN(trace, "score", CHD_EACH(found->trace, found->trace_count, .score));
}

static chd_drawn_edge mean_edge(const chd_sample_report *sample, size_t pair) {
    const chd_column *columns = sample->data->columns;
    int u = sample->distribution.pairs[pair].pair.u, v = sample->distribution.pairs[pair].pair.v;
    return chd_strength_edge(u, v, sample->strengths[pair].strength,
                             !columns[u].levels && !columns[v].levels,
                             sample->strengths[pair].sign);
}

static void add_edges(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    const chd_pair_estimate *pairs = found->pairs;
    size_t count = found->pair_count;
    chd_member *table = CHD_TABLE(report, "edges");
    CHD_COLUMN(table, "from", CHD_EACH(pairs, count, .pair.u), .names = chd_variables(report));
    CHD_COLUMN(table, "to", CHD_EACH(pairs, count, .pair.v), .names = chd_variables(report));
    CHD_COLUMN(table, "probability", CHD_EACH(pairs, count, .probability), .in_graphml = true);
    CHD_COLUMN(table, "standard_error", CHD_EACH(pairs, count, .error));
    bool is_written = sample->allows_any_graph; /* with --decomposable, files have no strengths */
    CHD_COLUMN(table, "strength", CHD_EACH(sample->strengths, count, .strength),
               .in_graphml = is_written, .not_in_csv = !is_written, .not_in_json = !is_written);
    if (chd_first_discrete(sample->data) >= 0) {
        CHD_COLUMN(table, "sign", CHD_EACH(sample->strengths, count, .sign),
                   .in_graphml = is_written, .not_in_csv = !is_written, .not_in_json = !is_written);
    }
    CHD_COLUMN(table, "weight", .not_in_csv = true, .not_in_json = true);
    for (size_t i = 0; i < count; i++) {
        chd_drawn_edge edge = mean_edge(sample, i);
        chd_put(table, edge.scale->magnitude(edge.value));
    }
    chd_add_symmetric(report, "adjacency", table, CHD_EACH(pairs, count, .probability),
                      CHD_CONSTANT(0));
}

static void add_sizes(chd_report *report, const chd_distribution *found) {
    double mean = 0;
    for (size_t size = 0; size < found->size_count; size++) {
        mean += (double)size * found->sizes[size];
    }
    chd_add_number(report, "mean_edges", mean);
    chd_member *table = CHD_TABLE(report, "edge_counts");
    CHD_COLUMN(table, "edges", .type = CHD_ARRAY_INTEGER);
    CHD_COLUMN(table, "probability");
    for (size_t size = 0; size < found->size_count; size++) {
        if (found->sizes[size] > 0) {
            chd_put(table, (double)size);
            chd_put(table, found->sizes[size]);
        }
    }
}

static void add_kept_graphs(chd_report *report, const chd_distribution *found) {
    chd_member *table = CHD_TABLE(report, "kept_graphs", .not_in_json = true);
    CHD_COLUMN(table, "score", CHD_EACH(found->draws, found->draw_count, .score));
    CHD_COLUMN(table, "chain", .type = CHD_ARRAY_INTEGER);
    CHD_COLUMN(table, "from", .names = chd_variables(report), .has_lists = true);
    CHD_COLUMN(table, "to", .names = chd_variables(report), .has_lists = true);
    for (size_t i = 0; i < found->draw_count; i++) {
        const chd_edges *edges = &found->draws[i].edges;
        chd_put(table, found->draws[i].chain + 1);
        chd_put_list(table, CHD_EACH(edges->items, edges->count, .u));
        chd_put_list(table, CHD_EACH(edges->items, edges->count, .v));
    }
}

/* The mean over all the graphs, counting 0 in those that lack the edge. */
static void draw_mean_strengths(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    chd_add_picture(report, found->pair_count, "no more likely than not");
    chd_caption_picture(report,
                        chd_is_in_doubt(found)
                            ? "strengths are averaged over chains that do not agree"
                            : "strengths are averaged over the graphs, by their probability");
    for (size_t i = 0; i < found->pair_count; i++) {
        const chd_pair_estimate *edge = &found->pairs[i];
        if (edge->probability >= min_drawn) {
            chd_drawn_edge drawn = mean_edge(sample, i);
            drawn.dashed = edge->probability <= 0.5;
            chd_draw_edge(report, drawn);
        }
    }
}

void chd_describe_sample(chd_report *report, const chd_sample_report *sample) {
    const chd_distribution *found = &sample->distribution;
    chd_ranked_graphs top = chd_sampled_top_graphs(sample);
    chd_warn_of_disagreement(report, sample);
    chd_describe_data(report, sample->data);
    chd_describe_latent(report, sample->data, sample->effective_n);
    if (sample->imputation) {
        chd_add_integer(report, "gaps", (double)sample->data->missing_cells);
        chd_remark_on(report, "Missing",
                      "%s cell%s, imputed by EM. The imputed data count as %s observations.",
                      CHD_FIGURE(sample->data->missing_cells, 0),
                      chd_plural(sample->data->missing_cells),
                      CHD_FIGURE(sample->imputation->completed.n, 0));
    }
    chd_add_string(report, "score_name", sample->score->name);
    if (sample->allows_any_graph) {
        chd_add_string(report, "surrogate_score", surrogate_of(sample));
        chd_add_number(report, "expected_false_edges", sample->false_edges);
    }
    chd_add_string(report, "method", found->is_exact ? "exact" : "chain");
    chd_add_number(report, "search_seconds", found->seconds);
    chd_add_truth(report, "converged", !chd_is_in_doubt(found));
    if (found->is_exact) {
        chd_add_integer(report, "allowed_graphs", (double)found->graphs_seen);
    } else {
        add_chains(report, found);
    }
    chd_add_number(report, "score", found->graphs->score);
    chd_add_truth(report, "clique_limit_binds", sample->limit_binds);
    chd_describe_cliques(report, sample->data, &sample->decomposition);
    add_edges(report, sample);
    add_pairs(CHD_TABLE(report, "median_edges"), chd_variables(report), sample->median.items,
              sample->median.count);
    chd_add_truth(report, "median_is_chordal", sample->median_is_chordal);
    add_sizes(report, found);
    chd_add_truth(report, "shares_are_bounds", top.are_bounds);
    chd_describe_top_graphs(report, &top);
    chd_describe_nodes(report, sample->data, sample->nodes);
    add_kept_graphs(report, found);
    draw_mean_strengths(report, sample);
    chd_remark_on_sample(report, sample);
}
