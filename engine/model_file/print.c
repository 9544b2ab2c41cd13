/* Writing a model file, as it goes: a tree of its numbers would be ten times the size. */
#include <string.h>

#include "base/characters.h"
#include "base/printing.h"
#include "engine/context.h"
#include "engine/model_file/format.h"
#include "engine/model_file/of_fit.h"
#include "report/render.h"

/* A code of --na that is not UTF-8 can match no cell, and is written as the empty one. */
static void print_text(chd_text *out, const char *before, const char *text) {
    chd_text_add_string(out, before);
    chd_json_add_string(out, chd_is_utf8(text, strlen(text)) ? text : "");
}

static void print_number(chd_text *out, const char *before, double number) {
    char digits[CHD_NUMBER_SIZE];
    chd_text_add_string(out, before);
    chd_text_add_string(out, chd_exact_digits(number, digits));
}

static void print_texts(chd_text *out, const char *before, char *const *texts, size_t count) {
    chd_text_add(out, "%s[", before);
    for (size_t i = 0; i < count; i++) {
        print_text(out, i ? "," : "", texts[i]);
    }
    chd_text_add_string(out, "]");
}

static void print_numbers(chd_text *out, const char *before, const double *numbers, size_t count) {
    chd_text_add(out, "%s[", before);
    for (size_t i = 0; i < count; i++) {
        print_number(out, i ? "," : "", numbers[i]);
    }
    chd_text_add_string(out, "]");
}

static void print_indices(chd_text *out, const char *before, const uint16_t *indices,
                          size_t count) {
    chd_text_add(out, "%s[", before);
    for (size_t i = 0; i < count; i++) {
        chd_text_add(out, i ? ",%d" : "%d", indices[i]);
    }
    chd_text_add_string(out, "]");
}

static void print_variable(chd_text *out, const chd_model *model, size_t v) {
    const chd_column *column = &model->columns[v];
    const chd_transform *transform = &column->transform;
    print_text(out, "{\"name\": ", column->name);
    if (column->levels > 0) {
        print_texts(out, ", \"levels\": ", column->labels, (size_t)column->levels);
    } else if (v < (size_t)model->count) {
        if (!model->lacks_means) {
            print_number(out, ", \"mean\": ", model->means[v]);
        }
        print_number(out, ", \"squares\": ", model->squares[v]);
        chd_range range = model->ranges[v];
        if (range.min < range.max) {
            print_numbers(out, ", \"range\": ", (double[]){range.min, range.max}, 2);
        }
    }
    if (transform->thresholds) {
        print_texts(out, ", \"labels\": ", transform->labels, transform->count);
        print_numbers(out, ", \"thresholds\": ", transform->thresholds, transform->count - 1);
    }
    if (transform->scores) {
        print_numbers(out, ", \"values\": ", transform->values, transform->count);
        print_numbers(out, ", \"normal_scores\": ", transform->scores, transform->count);
    } else if (transform->values) {
        print_numbers(out, ", \"bins\": ", transform->values, transform->count);
    }
    chd_text_add_string(out, "}");
}

static void print_product(chd_text *out, const chd_model *model, size_t i) {
    chd_edge pair = model->pairs.items[i];
    chd_text_add(out, "[%d,%d", pair.u, pair.v);
    print_number(out, ",", model->products[i]);
    chd_text_add_string(out, "]");
}

static void print_whole_table(chd_text *out, const chd_model *model, const chd_margin *clique,
                              size_t span) {
    for (size_t index = 0, cell = 0; index < span; index++) {
        bool is_occupied =
            cell < clique->cells && chd_margin_index(clique, model->columns, cell) == index;
        print_number(out, index ? "," : ", \"counts\": [",
                     is_occupied ? clique->counts[cell++] : 0);
    }
    chd_text_add_string(out, "]");
}

/* A table is written whole or as its occupied cells, whichever takes fewer numbers. */
static void print_table(chd_text *out, const chd_model *model, const chd_margin *clique) {
    double span = chd_margin_span(clique, model->columns);
    if (span <= (double)clique->cells * (clique->discrete + 1)) {
        print_whole_table(out, model, clique, (size_t)span);
    } else {
        for (int j = 0; j < clique->discrete; j++) {
            print_indices(out, j ? "," : ", \"cells\": [", chd_margin_codes(clique, j),
                          clique->cells);
        }
        print_numbers(out, "], \"counts\": ", clique->counts, clique->cells);
    }
    for (int j = clique->discrete; j < clique->size; j++) {
        print_numbers(out, j > clique->discrete ? "," : ", \"effects\": [",
                      chd_margin_effects(clique, j), clique->cells);
    }
    chd_text_add_string(out, clique->size > clique->discrete ? "]" : "");
}

static void print_clique(chd_text *out, const chd_model *model, size_t c) {
    const chd_margin *clique = &model->cliques[c];
    print_indices(out, "{\"variables\": ", clique->variables, (size_t)clique->size);
    if (clique->discrete > 0) {
        print_table(out, model, clique);
    }
    chd_text_add_string(out, "}");
}

static void print_graph(chd_text *out, const chd_model *model, size_t g) {
    const chd_model_graph *graph = &model->graphs[g];
    print_number(out, "{\"weight\": ", graph->weight);
    if (chd_is_general(graph)) {
        for (size_t e = 0; e < graph->edges.count; e++) {
            chd_edge edge = graph->edges.items[e];
            chd_text_add(out, e ? ",%td" : ", \"edges\": [%td",
                         chd_edges_find(&model->pairs, edge.u, edge.v));
        }
        chd_text_add_string(out, "]}");
        return;
    }
    for (int c = 0; c < graph->clique_count; c++) {
        chd_text_add(out, c ? ",%d" : ", \"cliques\": [%d", graph->cliques[c]);
    }
    print_indices(out, "], \"order\": ", graph->order, (size_t)model->count);
    chd_text_add_string(out, "}");
}

static void print_list(chd_text *out, const chd_model *model, const char *key, size_t count,
                       void (*print_item)(chd_text *out, const chd_model *model, size_t index)) {
    chd_text_add(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        chd_text_add_string(out, i ? ",\n    " : "\n    ");
        print_item(out, model, i);
    }
    chd_text_add_string(out, count ? "\n  ]" : "]");
}

static void print_covariate(chd_text *out, const chd_model *model, size_t c) {
    print_variable(out, model, (size_t)model->count + c);
}

static void print_slopes(chd_text *out, const chd_model *model, size_t v) {
    size_t columns = (size_t)model->adjustment.columns;
    print_numbers(out, "", model->adjustment.slopes + v * columns, columns);
}

static void print_regression(chd_text *out, const chd_model *model) {
    print_list(out, model, "covariates", (size_t)model->covariate_count, print_covariate);
    chd_text_add(out, ",\n  \"lags\": %d,\n  \"rank\": %d", model->lags, model->adjustment.rank);
    print_numbers(out, ",\n  \"centres\": ", model->adjustment.centres,
                  (size_t)model->adjustment.columns);
    print_list(out, model, "slopes", (size_t)model->count, print_slopes);
}

/* The lowest that holds the model, so that older releases read all that they can. */
static int version_of(const chd_model *model) {
    for (int v = 0; v < model->count; v++) {
        if (chd_is_ordinal(&model->columns[v])) {
            return 2;
        }
    }
    return chd_has_general_graph(model) || model->factor_count > 0 ? 2 : 1;
}

void chd_render_model(chd_text *out, const chd_model *model) {
    chd_text_add(out, "{\n  \"format\": \"%s\",\n  \"version\": %d", CHD_MODEL_FORMAT,
                 version_of(model));
    print_number(out, ",\n  \"n\": ", model->n);
    print_texts(out, ",\n  \"na\": ", model->missing_codes, model->missing_code_count);
    print_list(out, model, "variables", (size_t)model->count, print_variable);
    if (model->factor_count > 0) {
        chd_text_add(out, ",\n  \"factors\": %d", model->factor_count);
    }
    if (model->adjustment.slopes) {
        print_regression(out, model);
    }
    print_list(out, model, "products", model->pairs.count, print_product);
    print_list(out, model, "cliques", (size_t)model->clique_count, print_clique);
    print_list(out, model, "graphs", (size_t)model->graph_count, print_graph);
    chd_text_add_string(out, "\n}\n");
}

chd_status chd_model_text(chd_context *context, const chd_model *model, char **text) {
    chd_text out = {0};
    chd_render_model(&out, model);
    return chd_finish(&context->reporter,
                      (*text = chd_text_take(&out)) ? CHD_OK : CHD_ERROR_MEMORY);
}
