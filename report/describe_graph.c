#include "report/describe_graph.h"

#include "graph/clique_cover.h"

#include <string.h>

#include "base/printing.h"

enum {
    MODEL_COLUMNS = 58, /* what the summary's table leaves for one */
    SHOWN_GRAPHS = 5
};

static void add_name(chd_text *out, const char *name) {
    const char *quote = *name && !strpbrk(name, " \t\n\v\f\r,[]\"'") ? "" : "\"";
    chd_text_add_string(out, quote);
    for (; *name; name++) {
        chd_text_add_bytes(out, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
    }
    chd_text_add_string(out, quote);
}

const char *chd_add_brackets(chd_text *out, const chd_data *data, const chd_part *cliques,
                             int count) {
    for (const chd_part *part = cliques; part < cliques + count; part++) {
        for (int i = 0; i < part->clique_size; i++) {
            chd_text_add_string(out, i ? " " : "[");
            add_name(out, data->columns[part->clique[i]].name);
        }
        chd_text_add_string(out, "]");
    }
    return chd_text_add_string(out, "");
}

void chd_put_brackets(chd_member *table, const chd_data *data, const chd_edges *edges) {
    chd_decomposition decomposition = {0};
    chd_text model = {0};
    chd_status status = chd_decompose(data->count, edges, &decomposition);
    if (status == CHD_ERROR_GRAPH) {
        chd_decomposition_clear(&decomposition);
        status = chd_cover_by_cliques(data->count, edges, &decomposition);
    }
    if (!status) {
        chd_put_string(table,
                       chd_add_brackets(&model, data, decomposition.parts, decomposition.count));
    }
    if ((chd_text_close(&model) || status) && table) {
        chd_report_fail(table->report);
    }
    chd_decomposition_clear(&decomposition);
}

void chd_describe_cliques(chd_report *report, const chd_data *data,
                          const chd_decomposition *decomposition) {
    chd_text model = {0};
    chd_add_string(report, "model",
                   chd_add_brackets(&model, data, decomposition->parts, decomposition->count));
    if (chd_text_close(&model)) {
        chd_report_fail(report);
    }
    const chd_names *variables = chd_variables(report);
    chd_member *cliques = CHD_LIST(report, "cliques", .names = variables, .has_lists = true);
    chd_member *separators = CHD_LIST(report, "separators", .names = variables, .has_lists = true);
    chd_member *parents =
        CHD_LIST(report, "clique_parents", .type = CHD_ARRAY_INTEGER, .not_in_json = true);
    for (int c = 0; c < decomposition->count; c++) {
        const chd_part *part = &decomposition->parts[c];
        chd_put_list(cliques, CHD_ITEMS(part->clique, part->clique_size));
        chd_put_list(separators, CHD_ITEMS(part->separator, part->separator_size));
        chd_put(parents, part->parent < 0 ? NAN : (double)part->parent);
    }
}

chd_member *chd_describe_nodes(chd_report *report, const chd_data *data, const chd_node *nodes) {
    chd_member *table = CHD_TABLE(report, "nodes");
    CHD_COLUMN(table, "variable", CHD_EACH(data->columns, data->count, .name));
    CHD_COLUMN(table, "degree", CHD_EACH(nodes, data->count, .degree));
    CHD_COLUMN(table, "strength", CHD_EACH(nodes, data->count, .centralities[CHD_STRENGTH]));
    CHD_COLUMN(table, "betweenness", CHD_EACH(nodes, data->count, .betweenness));
    CHD_COLUMN(table, "community", CHD_EACH(nodes, data->count, .community));
    CHD_COLUMN(table, "predictability", CHD_EACH(nodes, data->count, .predictability));
    for (int c = CHD_STRENGTH + 1; c < CHD_CENTRALITY_COUNT; c++) {
        CHD_COLUMN(table, chd_centrality_name(c), CHD_EACH(nodes, data->count, .centralities[c]));
    }
    return table;
}

void chd_describe_top_graphs(chd_report *report, const chd_ranked_graphs *top) {
    chd_member *table = CHD_TABLE(report, "graphs");
    CHD_COLUMN(table, "score", CHD_EACH(top->graphs, top->count, .score));
    CHD_COLUMN(table, "share", CHD_ITEMS(top->weights, top->count));
    CHD_COLUMN(table, "model", .type = CHD_ARRAY_STRING);
    for (size_t g = 0; g < top->count; g++) {
        chd_put_brackets(table, top->data, &top->graphs[g].edges);
    }
}

/* Puts, each after the word, the edges of `these` that `those` lack. */
static void put_changes(chd_member *table, const chd_data *data, const chd_edges *these,
                        const chd_edges *those, const char *word) {
    for (size_t e = 0; e < these->count; e++) {
        chd_edge edge = these->items[e];
        if (chd_edges_find(those, edge.u, edge.v) < 0) {
            chd_put_string(table, CHD_FORMAT("%s %s -- %s", word, data->columns[edge.u].name,
                                             data->columns[edge.v].name));
        }
    }
}

/* A short model is shown whole, and a long one by how it differs from the best. */
void chd_show_top_graphs(chd_report *report, const chd_ranked_graphs *top) {
    chd_member *table = CHD_TABLE(report, NULL);
    CHD_COLUMN(table, NULL, .heading = "weight", .decimals = 4);
    CHD_COLUMN(table, NULL, .heading = "score", .decimals = 2);
    CHD_COLUMN(table, NULL, .heading = "graph", .type = CHD_ARRAY_STRING, .has_lists = true);
    const chd_array *models = chd_column_named(chd_find_member(report, "graphs"), "model");
    for (size_t g = 0; g < top->count && g < SHOWN_GRAPHS && !chd_report_status(report); g++) {
        const char *model = chd_string_at(models, g);
        chd_put(table, top->weights[g]);
        chd_put(table, top->graphs[g].score - top->graphs[0].score);
        if (g == 0 || chd_text_width(model, strlen(model)) <= MODEL_COLUMNS) {
            chd_put_string(table, model);
        } else {
            put_changes(table, top->data, &top->graphs[g].edges, &top->graphs[0].edges, "with");
            put_changes(table, top->data, &top->graphs[0].edges, &top->graphs[g].edges, "without");
        }
        chd_end_list(table);
    }
    CHD_SHOW(report, table, .max_rows = SHOWN_GRAPHS, .total = top->count, .superlative = "best");
    chd_remark_on(report, "Weight", "%s%s; scores are differences from the best",
                  top->are_bounds ? "upper bound on the " : "",
                  !top->is_posterior  ? "relative utility"
                  : top->is_surrogate ? "pseudo-posterior probability"
                                      : "posterior probability");
}
