/* The graphs of a model file, and the check that their cliques agree where they meet. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/model_file/parse.h"
#include "model/ordering.h"

static bool are_equal(const chd_model *model, const chd_margin *a, const chd_margin *b) {
    bool equal = a->cells == b->cells &&
                 memcmp(a->codes, b->codes, a->cells * a->discrete * sizeof *a->codes) == 0;
    for (size_t cell = 0; equal && cell < a->cells; cell++) {
        equal = fabs(a->counts[cell] - b->counts[cell]) <= 1e-6 * a->counts[cell];
        for (int j = a->discrete; equal && j < a->size; j++) {
            equal = fabs(chd_margin_effects(a, j)[cell] - chd_margin_effects(b, j)[cell]) <=
                    1e-6 * sqrt(model->squares[a->variables[j]] / a->counts[cell]);
        }
    }
    return equal;
}

/* The parents of v lie in its own home and in that of the latest of them. */
static void check_separator(chd_parser *parser, const chd_model_graph *graph, int v,
                            uint16_t *set) {
    const chd_model *model = parser->model;
    int size = chd_list_parents(model, graph, v, set), latest = chd_latest_of(graph, set, size);
    if (latest < 0 || graph->homes[latest] == graph->homes[v]) {
        return;
    }
    chd_margin here = {0}, there = {0};
    if (chd_margin_of(&model->cliques[graph->homes[v]], model->columns, set, size, &here) ||
        chd_margin_of(&model->cliques[graph->homes[latest]], model->columns, set, size, &there)) {
        parser->status = CHD_ERROR_MEMORY;
    } else if (!are_equal(model, &here, &there)) {
        chd_expect(parser, false,
                   chd_snippet_of("cliques %d and %d disagree about the variables they share",
                                  graph->homes[latest], graph->homes[v])
                       .text);
    }
    chd_margin_clear(&here);
    chd_margin_clear(&there);
}

static void parse_graph(chd_parser *parser, const json_t *item, chd_model_graph *graph) {
    const chd_model *model = parser->model;
    const json_t *cliques = json_object_get(item, "cliques"),
                 *order = json_object_get(item, "order");
    size_t count = json_array_size(cliques);
    graph->weight =
        chd_parse_number(parser, json_object_get(item, "weight"), "weight", 0x1p-1074, 2);
    chd_expect(parser, count <= (size_t)model->count, "there are more cliques than variables");
    chd_parse_length(parser, order, "order", (size_t)model->count);
    graph->cliques = chd_parser_room(parser, count, sizeof *graph->cliques);
    graph->order = chd_parser_room(parser, (size_t)model->count, sizeof *graph->order);
    for (size_t c = 0; !parser->status && c < count; c++) {
        graph->cliques[graph->clique_count++] =
            chd_parse_index(parser, json_array_get(cliques, c), "cliques", model->clique_count);
    }
    for (int i = 0; !parser->status && i < model->count; i++) {
        graph->order[i] =
            (uint16_t)chd_parse_index(parser, json_array_get(order, i), "order", model->count);
    }
    int culprit = 0;
    chd_status status = parser->status ? parser->status : chd_direct_graph(model, graph, &culprit);
    if (status == CHD_ERROR_GRAPH) {
        chd_expect(parser, false,
                   chd_snippet_of("'order' is not a perfect ordering of the cliques, with discrete "
                                  "parents for discrete variables, at %s",
                                  chd_quote(model->columns[culprit].name).text)
                       .text);
    } else {
        parser->status = status;
    }
}

void chd_parse_graphs(chd_parser *parser) {
    chd_model *model = parser->model;
    const json_t *graphs = json_object_get(parser->root, "graphs");
    size_t count = json_array_size(graphs);
    double total = 0;
    chd_expect(parser, count > 0 && count < INT_MAX, "'graphs' needs a list of one or more");
    model->graphs = chd_parser_room(parser, count, sizeof *model->graphs);
    uint16_t *set = chd_parser_room(parser, (size_t)model->count, sizeof *set);
    parser->list = "graphs";
    for (parser->item = 0; !parser->status && parser->item < count; parser->item++) {
        chd_model_graph *graph = &model->graphs[model->graph_count++];
        parse_graph(parser, json_array_get(graphs, parser->item), graph);
        for (int v = 0; !parser->status && v < model->count; v++) {
            check_separator(parser, graph, v, set);
        }
        total += graph->weight;
    }
    parser->list = NULL;
    chd_expect(parser, fabs(total - 1) <= 1e-6, "the graphs' weights do not add up to 1");
    free(set);
}
