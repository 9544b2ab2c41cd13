#include "model/model.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

void chd_model_free(chd_model *model) {
    if (!model) {
        return;
    }
    for (int v = 0; v < model->count + model->covariate_count; v++) {
        chd_column *column = &model->columns[v];
        for (int level = 0; level < column->levels; level++) {
            free(column->labels[level]);
        }
        free(column->labels);
        free(column->name);
        chd_transform_clear(&column->transform);
    }
    for (size_t i = 0; i < model->missing_code_count; i++) {
        free(model->missing_codes[i]);
    }
    for (int c = 0; c < model->clique_count; c++) {
        chd_margin_clear(&model->cliques[c]);
    }
    for (int g = 0; g < model->graph_count; g++) {
        free(model->graphs[g].cliques);
        free(model->graphs[g].order);
        free(model->graphs[g].positions);
        free(model->graphs[g].homes);
        chd_edges_clear(&model->graphs[g].edges);
        chd_elimination_clear(&model->graphs[g].cover);
    }
    chd_adjustment_clear(&model->adjustment);
    chd_edges_clear(&model->pairs);
    free(model->source);
    free(model->columns);
    free(model->missing_codes);
    free(model->means);
    free(model->squares);
    free(model->ranges);
    free(model->products);
    free(model->cliques);
    free(model->graphs);
    free(model);
}

chd_status chd_model_add_missing_code(chd_model *model, const char *code) {
    char **codes = chd_grow_by_one(model->missing_codes, sizeof *codes, model->missing_code_count);
    model->missing_codes = codes ? codes : model->missing_codes;
    if (!codes || !(codes[model->missing_code_count] = strdup(code))) {
        return CHD_ERROR_MEMORY;
    }
    model->missing_code_count++;
    return CHD_OK;
}

bool chd_has_general_graph(const chd_model *model) {
    for (int g = 0; g < model->graph_count; g++) {
        if (chd_is_general(&model->graphs[g])) {
            return true;
        }
    }
    return false;
}

double chd_model_bytes(const chd_model *model) {
    double bytes = model->count * (sizeof(chd_column) + 14.0 * model->graph_count +
                                   8.0 * model->adjustment.columns) +
                   12.0 * (double)model->pairs.count;
    for (int v = 0; v < model->count; v++) {
        bytes += 16.0 * (double)model->columns[v].transform.count;
    }
    for (int c = 0; c < model->clique_count; c++) {
        bytes += chd_margin_bytes(&model->cliques[c]);
    }
    return bytes;
}

double chd_model_product(const chd_model *model, int u, int v) {
    return u == v ? model->squares[u] : model->products[chd_edges_find(&model->pairs, u, v)];
}

chd_status chd_model_reserve(chd_model *model, size_t variables, size_t covariates) {
    model->columns = calloc(variables + covariates, sizeof *model->columns);
    model->means = calloc(variables, sizeof *model->means);
    model->squares = calloc(variables, sizeof *model->squares);
    model->ranges = calloc(variables, sizeof *model->ranges);
    if (!model->columns || !model->means || !model->squares || !model->ranges) {
        return CHD_ERROR_MEMORY;
    }
    model->count = (int)variables;
    model->covariate_count = (int)covariates;
    return CHD_OK;
}

void chd_model_set_kind(chd_model *model) {
    int discrete = 0;
    for (int v = 0; v < model->count; v++) {
        discrete += model->columns[v].levels > 0;
    }
    model->kind = discrete == 0 ? CHD_GAUSSIAN : discrete < model->count ? CHD_MIXED : CHD_DISCRETE;
}
