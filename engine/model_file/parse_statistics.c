/* The part of a model file that holds sums of products and the cliques' tables. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "engine/model_file/parse.h"

static const double tolerance = 1e-6;

static void parse_product(chd_parser *parser, const json_t *item) {
    chd_model *model = parser->model;
    chd_edges *pairs = &model->pairs;
    chd_parse_length(parser, item, "a product", 3);
    int u = chd_parse_index(parser, json_array_get(item, 0), "a variable", model->count);
    int v = chd_parse_index(parser, json_array_get(item, 1), "a variable", model->count);
    chd_edge last = pairs->count ? pairs->items[pairs->count - 1] : (chd_edge){0, 0};
    chd_expect(parser, u < v && (u > last.u || (u == last.u && v > last.v)), "the pairs must rise");
    chd_expect(parser, !model->columns[u].levels && !model->columns[v].levels,
               "a variable is discrete");
    double max = sqrt(model->squares[u]) * sqrt(model->squares[v]) * (1 + tolerance);
    model->products[pairs->count] =
        chd_parse_number(parser, json_array_get(item, 2), "the product", -max, max);
    parser->status = parser->status ? parser->status : chd_edges_add(pairs, u, v);
}

static void parse_members(chd_parser *parser, const json_t *list, chd_margin *clique) {
    const chd_model *model = parser->model;
    size_t size = json_array_size(list);
    chd_expect(parser, size > 0 && size <= (size_t)model->count,
               "'variables' has too few or too many");
    clique->variables = chd_parser_room(parser, size, sizeof *clique->variables);
    for (int j = 0, previous = -1; !parser->status && j < (int)size; j++) {
        int v = chd_parse_index(parser, json_array_get(list, j), "variables", model->count);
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

static void parse_whole_table(chd_parser *parser, const json_t *counts, chd_margin *clique) {
    const chd_column *columns = parser->model->columns;
    size_t span = json_array_size(counts);
    chd_expect(parser, (double)span == chd_margin_span(clique, columns),
               "'counts' does not have one number for each cell");
    for (size_t index = 0, cell = 0; !parser->status && index < span; index++) {
        double count = chd_parse_number(parser, json_array_get(counts, index), "counts", 0,
                                        2 * parser->model->n);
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

static void parse_occupied_cells(chd_parser *parser, const json_t *cells, const json_t *counts,
                                 chd_margin *clique) {
    chd_parse_numbers(parser, counts, "counts", clique->cells, clique->counts);
    for (size_t cell = 0; !parser->status && cell < clique->cells; cell++) {
        int rise = cell == 0;
        for (int j = 0; j < clique->discrete; j++) {
            uint16_t *codes = chd_margin_codes(clique, j);
            codes[cell] = (uint16_t)chd_parse_index(
                parser, json_array_get(json_array_get(cells, j), cell), "cells",
                parser->model->columns[clique->variables[j]].levels);
            rise = rise ? rise : codes[cell] - codes[cell - 1];
        }
        chd_expect(parser, rise > 0, "'cells' must be in rising order");
    }
}

/* Checked before any room is taken, so that memory follows the size of the file. */
static void check_columns(chd_parser *parser, const json_t *lists, const char *name, int count,
                          size_t cells) {
    for (int j = 0; chd_parse_length(parser, lists, name, (size_t)count) && j < count; j++) {
        chd_parse_length(parser, json_array_get(lists, j), name, cells);
    }
}

static void check_totals(chd_parser *parser, const chd_margin *clique) {
    const chd_model *model = parser->model;
    double total = 0;
    for (size_t cell = 0; cell < clique->cells; cell++) {
        total += clique->counts[cell];
    }
    chd_expect(parser, fabs(total - model->n) <= tolerance * model->n,
               "'counts' do not add up to 'n'");
    for (int j = clique->discrete; j < clique->size; j++) {
        int v = clique->variables[j];
        double sum = 0, squares = 0;
        for (size_t cell = 0; cell < clique->cells; cell++) {
            double effect = chd_margin_effects(clique, j)[cell];
            sum += clique->counts[cell] * effect;
            squares += clique->counts[cell] * effect * effect;
        }
        double size = sqrt(model->squares[v] / model->n) + tolerance * fabs(model->means[v]);
        chd_expect(parser,
                   fabs(sum) / model->n <= tolerance * size &&
                       squares <= model->squares[v] * (1 + tolerance),
                   "'effects' do not agree with a variable's mean and squares");
    }
}

static void parse_table(chd_parser *parser, const json_t *item, chd_margin *clique) {
    const json_t *counts = json_object_get(item, "counts"), *cells = json_object_get(item, "cells");
    const json_t *effects = json_object_get(item, "effects");
    size_t occupied = 0;
    for (size_t i = 0; i < json_array_size(counts); i++) {
        occupied += json_number_value(json_array_get(counts, i)) > 0;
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
    for (int j = clique->discrete; !parser->status && j < clique->size; j++) {
        chd_parse_numbers(parser, json_array_get(effects, j - clique->discrete), "effects",
                          occupied, chd_margin_effects(clique, j));
    }
    if (!parser->status) {
        check_totals(parser, clique);
    }
}

void chd_parse_statistics(chd_parser *parser) {
    chd_model *model = parser->model;
    const json_t *products = json_object_get(parser->root, "products");
    const json_t *cliques = json_object_get(parser->root, "cliques");
    chd_expect(parser,
               json_is_array(products) && json_is_array(cliques) &&
                   json_array_size(cliques) < INT_MAX,
               "'products' and 'cliques' need lists");
    model->products = chd_parser_room(parser, json_array_size(products), sizeof *model->products);
    model->cliques = chd_parser_room(parser, json_array_size(cliques), sizeof *model->cliques);
    parser->list = "products";
    for (parser->item = 0; !parser->status && parser->item < json_array_size(products);
         parser->item++) {
        parse_product(parser, json_array_get(products, parser->item));
    }
    parser->list = "cliques";
    for (parser->item = 0; !parser->status && parser->item < json_array_size(cliques);
         parser->item++) {
        const json_t *item = json_array_get(cliques, parser->item);
        chd_margin *clique = &model->cliques[model->clique_count++];
        parse_members(parser, json_object_get(item, "variables"), clique);
        if (!parser->status && clique->discrete > 0) {
            parse_table(parser, item, clique);
        }
    }
    parser->list = NULL;
}
