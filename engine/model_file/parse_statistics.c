/* The part of a model file that holds sums of products and the cliques' tables. */
#include "engine/model_file/parse.h"
#include "model/consistency.h"

static void parse_product(chd_parser *parser, chd_json item) {
    chd_model *model = parser->model;
    chd_edges *pairs = &model->pairs;
    item = chd_parse_list(parser, item, "a product", 3);
    int u = chd_parse_index(parser, chd_json_step(&item), "a variable", model->count);
    int v = chd_parse_index(parser, chd_json_step(&item), "a variable", model->count);
    chd_edge last = pairs->count ? pairs->items[pairs->count - 1] : (chd_edge){0, 0};
    chd_expect(parser, u < v && (u > last.u || (u == last.u && v > last.v)), "the pairs must rise");
    chd_expect(parser, !model->columns[u].levels && !model->columns[v].levels,
               "a variable is discrete");
    double max = sqrt(model->squares[u]) * sqrt(model->squares[v]) * (1 + CHD_MODEL_TOLERANCE);
    double product = chd_parse_number(parser, item, "the product", -max, max);
    model->products = chd_parser_grow(parser, model->products, pairs->count, sizeof product);
    if (!parser->status) {
        model->products[pairs->count] = product;
        parser->status = chd_edges_add(pairs, u, v);
    }
}

static void parse_members(chd_parser *parser, chd_json list, chd_margin *clique) {
    const chd_model *model = parser->model;
    size_t size = chd_json_length(list);
    chd_expect(parser, size > 0 && size <= (size_t)model->count,
               "'variables' has too few or too many");
    clique->variables = chd_parser_room(parser, size, sizeof *clique->variables);
    chd_json item = chd_json_first(list);
    for (int j = 0, previous = -1; !parser->status && j < (int)size; j++) {
        int v = chd_parse_index(parser, chd_json_step(&item), "variables", model->count);
        int rank = v + (model->columns[v].levels > 0 ? 0 : model->count);
        chd_expect(parser, rank > previous, "'variables' must rise, the discrete ones first");
        previous = rank;
        clique->variables[clique->size++] = (uint16_t)v;
        clique->discrete += model->columns[v].levels > 0;
        for (int i = clique->discrete; !parser->status && i < j; i++) {
            chd_expect(parser, chd_edges_find(&model->pairs, clique->variables[i], v) >= 0,
                       "a continuous pair is not in 'products'");
        }
    }
}

static void parse_whole_table(chd_parser *parser, chd_json counts, chd_margin *clique) {
    const chd_column *columns = parser->model->columns;
    size_t span = chd_json_length(counts);
    chd_expect(parser, (double)span == chd_margin_span(clique, columns),
               "'counts' does not have one number for each cell");
    chd_json item = chd_json_first(counts);
    for (size_t index = 0, cell = 0; !parser->status && index < span; index++) {
        double count =
            chd_parse_number(parser, chd_json_step(&item), "counts", 0, 2 * parser->model->n);
        if (count > 0) {
            size_t rest = index;
            for (int j = clique->discrete - 1; j >= 0;
                 rest /= columns[clique->variables[j--]].levels) {
                chd_margin_codes(clique, j)[cell] =
                    (uint16_t)(rest % columns[clique->variables[j]].levels);
            }
            clique->counts[cell++] = count;
        }
    }
}

static void parse_occupied_cells(chd_parser *parser, chd_json cells, chd_json counts,
                                 chd_margin *clique) {
    chd_parse_numbers(parser, counts, "counts", clique->cells, clique->counts);
    chd_json list = chd_json_first(cells);
    for (int j = 0; !parser->status && j < clique->discrete; j++) {
        chd_json code = chd_json_first(chd_json_step(&list));
        for (size_t cell = 0; cell < clique->cells; cell++) {
            chd_margin_codes(clique, j)[cell] =
                (uint16_t)chd_parse_index(parser, chd_json_step(&code), "cells",
                                          parser->model->columns[clique->variables[j]].levels);
        }
    }
    chd_expect(parser, parser->status || chd_margin_is_sorted(clique),
               "'cells' must be in rising order");
}

/* Checked before any room is taken, so that memory follows the size of the file. */
static void check_columns(chd_parser *parser, chd_json lists, const char *name, int count,
                          size_t cells) {
    for (chd_json list = chd_parse_list(parser, lists, name, (size_t)count); list;) {
        chd_parse_list(parser, chd_json_step(&list), name, cells);
    }
}

static void parse_table(chd_parser *parser, chd_json item, chd_margin *clique) {
    chd_json counts = chd_json_member(item, "counts"), cells = chd_json_member(item, "cells");
    chd_json effects = chd_json_member(item, "effects");
    size_t occupied = 0;
    for (chd_json count = chd_json_first(counts); count;) {
        occupied += chd_json_read_number(chd_json_step(&count)) > 0;
    }
    if (cells) {
        check_columns(parser, cells, "cells", clique->discrete, occupied);
    }
    if (clique->size > clique->discrete) {
        check_columns(parser, effects, "effects", clique->size - clique->discrete, occupied);
    }
    parser->status = parser->status ? parser->status : chd_margin_reserve(clique, occupied);
    if (cells) {
        parse_occupied_cells(parser, cells, counts, clique);
    } else {
        parse_whole_table(parser, counts, clique);
    }
    effects = chd_json_first(effects);
    for (int j = clique->discrete; !parser->status && j < clique->size; j++) {
        chd_parse_numbers(parser, chd_json_step(&effects), "effects", occupied,
                          chd_margin_effects(clique, j));
    }
    chd_expect(parser, parser->status || chd_counts_add_up(parser->model, clique),
               "'counts' do not add up to 'n'");
    chd_expect(parser, parser->status || chd_effects_add_up(parser->model, clique),
               "'effects' do not agree with a variable's mean and squares");
    chd_count_work(&parser->limits, occupied * (size_t)clique->size);
}

static void parse_clique(chd_parser *parser, chd_json item) {
    chd_model *model = parser->model;
    model->cliques = chd_parser_grow(parser, model->cliques, parser->item, sizeof *model->cliques);
    if (parser->status) {
        return;
    }
    chd_margin *clique = &model->cliques[model->clique_count++];
    parse_members(parser, chd_json_member(item, "variables"), clique);
    if (!parser->status && clique->discrete > 0) {
        parse_table(parser, item, clique);
    }
}

void chd_parse_statistics(chd_parser *parser) {
    chd_parse_each(parser, "products", parse_product);
    chd_parse_each(parser, "cliques", parse_clique);
}
