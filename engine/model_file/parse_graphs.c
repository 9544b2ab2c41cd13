/* The graphs of a model file. */
#include "engine/model_file/parse.h"
#include "model/consistency.h"
#include "model/ordering.h"

static void check_graph(chd_parser *parser, chd_model_graph *graph) {
    const chd_model *model = parser->model;
    int culprit = 0, cliques[2] = {0};
    chd_status status = chd_direct_graph(model, graph, &culprit);
    chd_expect(parser, status != CHD_ERROR_GRAPH,
               "'order' is not a perfect ordering of the cliques, with discrete "
               "parents for discrete variables, at %s",
               CHD_QUOTE(model->columns[status == CHD_ERROR_GRAPH ? culprit : 0].name));
    status = status ? status : chd_check_separators(model, graph, &parser->limits, cliques);
    chd_expect(parser, status != CHD_ERROR_DATA,
               "cliques %d and %d disagree about the variables they share", cliques[0], cliques[1]);
    parser->status = parser->status ? parser->status : status;
}

static void parse_general_graph(chd_parser *parser, chd_json edges, chd_model_graph *graph) {
    const chd_model *model = parser->model;
    chd_expect(parser, model->kind == CHD_GAUSSIAN, "only a Gaussian model's graphs have 'edges'");
    chd_expect(parser, chd_json_length(edges) > 0, "'edges' needs a list of one or more");
    int previous = -1;
    for (chd_json item = chd_json_first(edges); item && !parser->status;) {
        int e = chd_parse_index(parser, chd_json_step(&item), "edges", (int)model->pairs.count);
        if (chd_expect(parser, e > previous, "'edges' must rise")) {
            chd_edge pair = model->pairs.items[previous = e];
            parser->status = chd_edges_add(&graph->edges, pair.u, pair.v);
        }
    }
    parser->status = parser->status ? parser->status : chd_direct_general_graph(model, graph);
    chd_count_work(&parser->limits, (size_t)model->count * model->count / 64);
}

static void parse_graph(chd_parser *parser, chd_json item) {
    chd_model *model = parser->model;
    model->graphs = chd_parser_grow(parser, model->graphs, parser->item, sizeof *model->graphs);
    if (parser->status) {
        return;
    }
    chd_model_graph *graph = &model->graphs[model->graph_count++];
    chd_json cliques = chd_json_member(item, "cliques");
    size_t count = chd_json_length(cliques);
    graph->weight =
        chd_parse_number(parser, chd_json_member(item, "weight"), "weight", 0x1p-1074, 2);
    if (chd_json_member(item, "edges")) {
        parse_general_graph(parser, chd_json_member(item, "edges"), graph);
        return;
    }
    chd_expect(parser, count <= (size_t)model->count, "there are more cliques than variables");
    chd_json order =
        chd_parse_list(parser, chd_json_member(item, "order"), "order", (size_t)model->count);
    graph->cliques = chd_parser_room(parser, count, sizeof *graph->cliques);
    graph->order = chd_parser_room(parser, (size_t)model->count, sizeof *graph->order);
    for (chd_json clique = chd_json_first(cliques); clique && !parser->status;) {
        graph->cliques[graph->clique_count++] =
            chd_parse_index(parser, chd_json_step(&clique), "cliques", model->clique_count);
    }
    for (int i = 0; !parser->status && i < model->count; i++) {
        graph->order[i] =
            (uint16_t)chd_parse_index(parser, chd_json_step(&order), "order", model->count);
    }
    if (!parser->status) {
        check_graph(parser, graph);
    }
}

void chd_parse_graphs(chd_parser *parser) {
    chd_parse_each(parser, "graphs", parse_graph);
    double total = 0;
    for (int g = 0; g < parser->model->graph_count; g++) {
        total += parser->model->graphs[g].weight;
    }
    chd_expect(parser, total > 0, "'graphs' needs a list of one or more");
    chd_expect(parser, fabs(total - 1) <= CHD_MODEL_TOLERANCE,
               "the graphs' weights do not add up to 1");
}
