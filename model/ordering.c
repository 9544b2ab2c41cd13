#include "model/ordering.h"

#include <math.h>
#include <stdlib.h>

#include "base/order.h"
#include "graph/decomposition.h"

/* Numbers the variables from 1 by falling degree, and joins vertex 0 to the discrete ones. */
static chd_status renumber(const chd_model *model, const chd_edges *edges, int first,
                           chd_keyed *ranked, int *ranks, chd_edges *renumbered) {
    for (size_t i = 0; i < edges->count; i++) {
        ranked[edges->items[i].u].key--;
        ranked[edges->items[i].v].key--;
    }
    for (int v = 0; v < model->count; v++) {
        ranked[v] = (chd_keyed){v == first ? -INFINITY : ranked[v].key, (size_t)v};
    }
    chd_sort_keyed(ranked, (size_t)model->count);
    chd_status status = CHD_OK;
    for (int i = 0; !status && i < model->count; i++) {
        ranks[ranked[i].index] = i + 1;
        if (model->columns[ranked[i].index].levels > 0) {
            status = chd_edges_add(renumbered, 0, i + 1);
        }
    }
    for (size_t i = 0; !status && i < edges->count; i++) {
        status = chd_edges_add(renumbered, ranks[edges->items[i].u], ranks[edges->items[i].v]);
    }
    return status;
}

/* Maximum cardinality search starts at vertex 0, so that is a parent of every discrete variable,
 * and their other parents must be discrete too. It breaks ties towards hubs, so on a graph without
 * an induced path of four every parent set holds its own ancestors, as Jeffreys' prior needs. */
chd_status chd_order_variables(const chd_model *model, const chd_edges *edges, int first,
                               uint16_t *order) {
    chd_keyed *ranked = calloc((size_t)model->count, sizeof *ranked);
    int *ranks = calloc((size_t)model->count, sizeof *ranks);
    chd_edges renumbered = {0};
    chd_decomposition decomposition = {0};
    chd_status status = ranked && ranks ? renumber(model, edges, first, ranked, ranks, &renumbered)
                                        : CHD_ERROR_MEMORY;
    status = status ? status : chd_decompose(model->count + 1, &renumbered, &decomposition);
    for (int i = 0; !status && i < model->count; i++) {
        order[i] = (uint16_t)ranked[decomposition.order[i + 1] - 1].index;
    }
    chd_decomposition_clear(&decomposition);
    chd_edges_clear(&renumbered);
    free(ranks);
    free(ranked);
    return status;
}

static int count_earlier(const chd_margin *clique, const int *positions, int v) {
    int earlier = 0;
    for (int j = 0; j < clique->size; j++) {
        earlier += positions[clique->variables[j]] < positions[v];
    }
    return earlier;
}

/* A variable's home is the clique that holds most of its earlier neighbours. */
static void find_homes(const chd_model *model, chd_model_graph *graph) {
    for (int c = 0; c < graph->clique_count; c++) {
        const chd_margin *clique = &model->cliques[graph->cliques[c]];
        for (int j = 0; j < clique->size; j++) {
            int v = clique->variables[j], *home = &graph->homes[v];
            if (*home < 0 || count_earlier(clique, graph->positions, v) >
                                 count_earlier(&model->cliques[*home], graph->positions, v)) {
                *home = graph->cliques[c];
            }
        }
    }
}

/* Whether the members of a clique that come before its j-th may be, and are, among its parents. */
static bool are_parents(const chd_model *model, const chd_model_graph *graph,
                        const chd_margin *clique, int j) {
    int v = clique->variables[j];
    const chd_margin *home = &model->cliques[graph->homes[v]];
    for (int i = 0; i < clique->size; i++) {
        int u = clique->variables[i];
        bool is_continuous_parent = j < clique->discrete && i >= clique->discrete;
        if (graph->positions[u] < graph->positions[v] &&
            (is_continuous_parent || (home != clique && chd_margin_place(home, u) < 0))) {
            return false;
        }
    }
    return true;
}

chd_status chd_direct_graph(const chd_model *model, chd_model_graph *graph, int *culprit) {
    graph->positions = calloc((size_t)model->count, sizeof *graph->positions);
    graph->homes = calloc((size_t)model->count, sizeof *graph->homes);
    if (!graph->positions || !graph->homes) {
        return CHD_ERROR_MEMORY;
    }
    for (int i = 0; i < model->count; i++) {
        *culprit = graph->order[i];
        if (graph->homes[*culprit] < 0) {
            return CHD_ERROR_GRAPH;
        }
        graph->positions[*culprit] = i;
        graph->homes[*culprit] = -1;
    }
    find_homes(model, graph);
    for (*culprit = 0; *culprit < model->count; ++*culprit) {
        if (graph->homes[*culprit] < 0) {
            return CHD_ERROR_GRAPH;
        }
    }
    for (int c = 0; c < graph->clique_count; c++) {
        const chd_margin *clique = &model->cliques[graph->cliques[c]];
        for (int j = 0; j < clique->size; j++) {
            *culprit = clique->variables[j];
            if (!are_parents(model, graph, clique, j)) {
                return CHD_ERROR_GRAPH;
            }
        }
    }
    return CHD_OK;
}

chd_status chd_direct_general_graph(const chd_model *model, chd_model_graph *graph) {
    graph->order = calloc((size_t)model->count, sizeof *graph->order);
    graph->positions = calloc((size_t)model->count, sizeof *graph->positions);
    chd_status status = graph->order && graph->positions
                            ? chd_eliminate(model->count, &graph->edges, 1, &graph->cover)
                            : CHD_ERROR_MEMORY;
    for (int v = 0; !status && v < model->count; v++) {
        graph->positions[v] = model->count - 1 - graph->cover.positions[v];
        graph->order[graph->positions[v]] = (uint16_t)v;
    }
    return status;
}

int chd_count_cover_parents(const chd_model *model, const chd_model_graph *graph, int v) {
    const chd_elimination *cover = &graph->cover;
    int j = cover->positions[v];
    return j < cover->eliminated ? (int)(cover->first[j + 1] - cover->first[j])
                                 : model->count - 1 - j;
}

static int list_cover_parents(const chd_model *model, const chd_model_graph *graph, int v,
                              uint16_t *parents) {
    const chd_elimination *cover = &graph->cover;
    int j = cover->positions[v], count = chd_count_cover_parents(model, graph, v);
    for (int i = 0; i < count; i++) {
        int later = j < cover->eliminated ? cover->later[cover->first[j] + i] : j + 1 + i;
        parents[i] = graph->order[model->count - 1 - later];
    }
    return count;
}

int chd_list_parents(const chd_model *model, const chd_model_graph *graph, int v,
                     uint16_t *parents) {
    if (chd_is_general(graph)) {
        return list_cover_parents(model, graph, v, parents);
    }
    const chd_margin *home = &model->cliques[graph->homes[v]];
    int count = 0;
    for (int j = 0; j < home->size; j++) {
        if (graph->positions[home->variables[j]] < graph->positions[v]) {
            parents[count++] = home->variables[j];
        }
    }
    return count;
}

int chd_latest_of(const chd_model_graph *graph, const uint16_t *variables, int count) {
    int latest = -1;
    for (int j = 0; j < count; j++) {
        if (latest < 0 || graph->positions[variables[j]] > graph->positions[latest]) {
            latest = variables[j];
        }
    }
    return latest;
}

const char *chd_set_word(const uint16_t *set, int size, char *word) {
    char *next = word;
    for (int j = 0; j < size; j++) {
        for (int shift = 0; shift < 16; shift += 6) {
            *next++ = (char)('0' + (set[j] >> shift & 63));
        }
    }
    *next = '\0';
    return word;
}
