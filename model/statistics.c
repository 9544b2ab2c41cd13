/* Making a model from data: its graphs' cliques are gathered, and each is counted once. */
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/dictionary.h"
#include "data/latent.h"
#include "data/transform.h"
#include "graph/decomposition.h"
#include "model/columns.h"
#include "model/factor_variables.h"
#include "model/ordering.h"

typedef struct fitting {
    chd_model *model;
    const chd_data *data;
    chd_dictionary cliques, graphs; /* numbered as the model's are */
    size_t clique_room;
    char *word; /* room for a set, or for a list of cliques */
    int first;  /* the variable to begin each ordering, or -1 */
} fitting;

/* Summed about one of the values, so that a large mean costs no digits. */
static double mean_of(const chd_data *data, const double *values) {
    double sum = 0;
    for (size_t i = 0; i < data->rows; i++) {
        sum += (data->weights ? data->weights[i] : 1) * (values[i] - values[0]);
    }
    return values[0] + sum / data->n;
}

static double product_of(const chd_data *data, const double *means, int u, int v) {
    if (data->covariance) {
        return data->covariance[(size_t)u * data->count + v] * (data->n - 1);
    }
    const double *x = data->columns[u].values, *y = data->columns[v].values;
    double sum = 0;
    for (size_t i = 0; i < data->rows; i++) {
        sum += (data->weights ? data->weights[i] : 1) * (x[i] - means[u]) * (y[i] - means[v]);
    }
    return sum;
}

/* Rounded inward to two digits of its width, so that a saved model does not disclose the extremes.
 * A margin has a range of its own, and a series or a regression may rightly leave its past one. */
static chd_range range_of(const chd_data *data, const chd_column *column) {
    if (!column->values || column->transform.count || data->regressor_count) {
        return (chd_range){0};
    }
    double min = INFINITY, max = -INFINITY;
    for (size_t i = 0; i < data->rows; i++) {
        min = fmin(min, column->values[i]);
        max = fmax(max, column->values[i]);
    }
    double step = pow(10, floor(log10(max - min)) - 1);
    chd_range range = {fmax(min, ceil(min / step) * step), fmin(max, floor(max / step) * step)};
    return range.min < range.max ? range : (chd_range){0};
}

static void take_moments(const chd_data *data, chd_model *model) {
    model->lacks_means = data->layout == CHD_LAYOUT_MATRIX && !data->joint_means;
    for (int v = 0; v < data->count; v++) {
        if (data->columns[v].levels > 0) {
            continue;
        }
        if (!model->lacks_means) {
            model->means[v] = data->joint_means ? data->joint_means[v]
                              : data->layout == CHD_LAYOUT_STREAMED
                                  ? data->columns[v].mean
                                  : mean_of(data, data->columns[v].values);
        }
        model->squares[v] = product_of(data, model->means, v, v);
        model->ranges[v] = range_of(data, &data->columns[v]);
    }
}

static chd_status take_products(const chd_data *data, chd_model *model) {
    chd_status status = CHD_OK;
    for (int c = 0; c < model->clique_count; c++) {
        const chd_margin *clique = &model->cliques[c];
        for (int j = clique->discrete; j < clique->size; j++) {
            for (int i = clique->discrete; !status && i < j; i++) {
                status = chd_edges_add(&model->pairs, clique->variables[i], clique->variables[j]);
            }
        }
    }
    for (int g = 0; !status && g < model->graph_count; g++) {
        status = chd_edges_append(&model->pairs, &model->graphs[g].edges);
    }
    chd_edges_sort(&model->pairs);
    model->products = calloc(model->pairs.count + 1, sizeof *model->products);
    if (status || !model->products) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t i = 0; i < model->pairs.count; i++) {
        chd_edge pair = model->pairs.items[i];
        model->products[i] =
            pair.v < data->count ? product_of(data, model->means, pair.u, pair.v) : 0;
    }
    return CHD_OK;
}

/* Replaces the sums by those of the residuals. The job has already said what there is to say of
 * the regression, so this is done in silence. Nor can it be cancelled, or a search that was
 * stopped could not save its model. */
static chd_status take_residuals(const chd_data *data, chd_model *model) {
    chd_statistics *residuals = NULL;
    chd_status status = chd_adjust(&(chd_reporter){0}, data, &model->adjustment, &residuals);
    for (int v = 0; !status && v < data->count; v++) {
        model->squares[v] = pow(chd_statistics_spread(residuals, v), 2);
    }
    for (size_t i = 0; !status && i < model->pairs.count; i++) {
        int u = model->pairs.items[i].u, v = model->pairs.items[i].v;
        model->products[i] = v >= data->count ? 0
                                              : chd_statistics_correlation(residuals, u, v) *
                                                    chd_statistics_spread(residuals, u) *
                                                    chd_statistics_spread(residuals, v);
    }
    for (int c = 0; !status && model->lacks_means && c < model->adjustment.columns; c++) {
        model->adjustment.centres[c] = 0;
    }
    model->degrees_of_freedom -= model->adjustment.rank;
    chd_statistics_free(residuals);
    return status;
}

static chd_status find_clique(fitting *work, const chd_part *part, int *index) {
    chd_model *model = work->model;
    const char *word = chd_set_word(part->clique, part->clique_size, work->word);
    if ((*index = chd_dictionary_index(&work->cliques, word)) >= 0) {
        return CHD_OK;
    }
    chd_margin *more =
        chd_grow(model->cliques, sizeof *more, (size_t)model->clique_count + 1, &work->clique_room);
    if (!more) {
        return CHD_ERROR_MEMORY;
    }
    model->cliques = more;
    chd_margin *clique = &model->cliques[ *index = model->clique_count++];
    chd_status status = chd_margin_init(clique, model->columns, part->clique, part->clique_size);
    status = status ? status : chd_margin_count_rows(clique, work->data, model->means);
    return status ? status : chd_dictionary_add(&work->cliques, word);
}

/* Gives the indices of the graph's cliques, and writes them in the word. */
static chd_status list_cliques(fitting *work, const chd_edges *edges, chd_model_graph *graph) {
    chd_decomposition decomposition;
    chd_status status = chd_decompose(work->model->count, edges, &decomposition);
    graph->cliques = calloc((size_t)decomposition.count + 1, sizeof *graph->cliques);
    status = graph->cliques ? status : CHD_ERROR_MEMORY;
    graph->clique_count = decomposition.count;
    for (int c = 0; !status && c < graph->clique_count; c++) {
        status = find_clique(work, &decomposition.parts[c], &graph->cliques[c]);
    }
    for (int c = 0; !status && c < graph->clique_count; c++) {
        uint16_t halves[] = {(uint16_t)graph->cliques[c], (uint16_t)(graph->cliques[c] >> 16)};
        chd_set_word(halves, 2, work->word + 6 * (size_t)c);
    }
    chd_decomposition_clear(&decomposition);
    return status;
}

/* Its word lists its edges, after a mark that no list of cliques has. */
static chd_status add_general_graph(fitting *work, const chd_edges *edges, chd_model_graph *graph) {
    chd_status status = chd_edges_append(&graph->edges, edges);
    char *word = status ? NULL : calloc(6 * edges->count + 2, 1);
    if (!word) {
        return CHD_ERROR_MEMORY;
    }
    chd_edges_sort(&graph->edges);
    word[0] = '!';
    for (size_t e = 0; e < graph->edges.count; e++) {
        chd_edge edge = graph->edges.items[e];
        chd_set_word((uint16_t[]){edge.u, edge.v}, 2, word + 1 + 6 * e);
    }
    int equal = chd_dictionary_index(&work->graphs, word);
    if (equal >= 0) {
        work->model->graphs[equal].weight += graph->weight;
        work->model->graph_count--;
        chd_edges_clear(&graph->edges);
    } else if (!(status = chd_dictionary_add(&work->graphs, word))) {
        status = chd_direct_general_graph(work->model, graph);
    }
    free(word);
    return status;
}

static chd_status add_graph(fitting *work, const chd_edges *edges, double weight) {
    chd_model *model = work->model;
    chd_model_graph *graph = &model->graphs[model->graph_count++];
    *graph = (chd_model_graph){.weight = weight};
    chd_status status = list_cliques(work, edges, graph);
    if (status == CHD_ERROR_GRAPH && model->kind == CHD_GAUSSIAN) {
        free(graph->cliques);
        *graph = (chd_model_graph){.weight = weight};
        return add_general_graph(work, edges, graph);
    }
    int equal = status ? -1 : chd_dictionary_index(&work->graphs, work->word), culprit = 0;
    if (equal >= 0) {
        model->graphs[equal].weight += weight;
        free(graph->cliques);
        model->graph_count--;
        return CHD_OK;
    }
    graph->order = calloc((size_t)model->count, sizeof *graph->order);
    status = graph->order ? status : CHD_ERROR_MEMORY;
    status = status ? status : chd_dictionary_add(&work->graphs, work->word);
    status = status ? status : chd_order_variables(model, edges, work->first, graph->order);
    return status ? status : chd_direct_graph(model, graph, &culprit);
}

static chd_status add_graph_with_factors(fitting *work, const chd_weighted_graph *graph) {
    const chd_model *model = work->model;
    chd_edges edges = {0};
    chd_status status = chd_edges_append(&edges, graph->edges);
    for (int v = model->count - model->factor_count; v < model->count; v++) {
        for (int u = 0; !status && u < v; u++) {
            status = chd_edges_add(&edges, u, v);
        }
    }
    status = status ? status : add_graph(work, &edges, graph->weight);
    chd_edges_clear(&edges);
    return status;
}

static chd_status add_graphs(const chd_model_source *source, int first, chd_model *model) {
    char *word = malloc(6 * (size_t)model->count + 1);
    fitting work = {.model = model, .data = source->data, .word = word, .first = first};
    model->graphs = calloc(source->graph_count + 1, sizeof *model->graphs);
    if (!word || !model->graphs) {
        free(word);
        return CHD_ERROR_MEMORY;
    }
    chd_status status = CHD_OK;
    double total = 0;
    for (size_t g = 0; g < source->graph_count; g++) {
        total += source->graphs[g].weight;
    }
    for (size_t g = 0; !status && g < source->graph_count; g++) {
        if (source->graphs[g].weight / total > 0) {
            status = add_graph_with_factors(&work, &source->graphs[g]);
        }
    }
    for (int g = 0; g < model->graph_count; g++) {
        model->graphs[g].weight /= total;
    }
    chd_dictionary_clear(&work.cliques);
    chd_dictionary_clear(&work.graphs);
    free(word);
    return status || model->graph_count > 0 ? status : CHD_ERROR_GRAPH;
}

/* `described` has the columns that new rows are to be read as. */
static chd_status fit_model(chd_reporter *reporter, const chd_model_source *source,
                            const chd_data *described, chd_model **model) {
    if (source->factors.count > 0 && described->lags > 0) {
        *model = NULL;
        return CHD_FAIL(reporter, CHD_ERROR_OPTION, CHD_LAGS_WITH_FACTORS);
    }
    chd_model *made = calloc(1, sizeof *made);
    chd_status status =
        made ? chd_copy_columns(described, source->factors.count, made) : CHD_ERROR_MEMORY;
    if (!status) {
        take_moments(source->data, made);
        const char *class_name = source->class_name;
        status =
            add_graphs(source, class_name ? chd_data_find(source->data, class_name) : -1, made);
    }
    status = status ? status : take_products(source->data, made);
    if (!status && source->data->regressor_count > 0) {
        status = take_residuals(source->data, made);
    }
    if (!status && source->factors.count > 0) {
        status = chd_take_factor_sums(&source->factors, made);
    }
    if (status) {
        chd_model_free(made);
    }
    *model = status ? NULL : made;
    return status == CHD_ERROR_GRAPH
               ? CHD_FAIL(reporter, status,
                          "a model needs graphs of positive weight, which must be decomposable "
                          "if any variable is discrete")
               : status;
}

chd_status chd_model_fit(chd_reporter *reporter, const chd_model_source *source,
                         chd_model **model) {
    if (!chd_is_latent(source->data)) {
        return fit_model(reporter, source, source->data, model);
    }
    *model = NULL;
    chd_latent *latent = NULL;
    /* It cannot be cancelled, or a search that was stopped could not save its model. */
    chd_status status = chd_latent_new(&(chd_reporter){0}, source->data, &latent);
    if (!status) {
        chd_model_source of_view = *source;
        chd_data described = latent->view;
        of_view.data = &latent->view;
        described.regressors = source->data->regressors;
        described.covariate_count = source->data->covariate_count;
        status = fit_model(reporter, &of_view, &described, model);
    }
    chd_latent_free(latent);
    return status;
}
