#include "model/simulate/simulation.h"

#include <stdlib.h>

#include "graph/decomposition.h"

/* Apart from each other, so that the number of rows does not change the model. */
enum {
    MODEL_STREAM,
    COLUMN_STREAM,
    ROW_STREAM
};

/* Deals the vertices to columns at random, so that neither the order of the columns nor that of the
 * edges says how the graph was grown. */
static chd_status shuffle_columns(chd_simulation *simulation, chd_random random) {
    int vertices = simulation->truth.network.vertices;
    int *column_of = calloc(vertices, sizeof *column_of);
    simulation->vertex_at = malloc(vertices * sizeof *simulation->vertex_at);
    if (!column_of || !simulation->vertex_at) {
        free(column_of);
        return CHD_ERROR_MEMORY;
    }
    for (int v = 0; v < vertices; v++) {
        int other = chd_random_below(&random, v + 1);
        column_of[v] = column_of[other];
        column_of[other] = v;
    }
    for (int v = 0; v < vertices; v++) {
        simulation->vertex_at[column_of[v]] = v;
    }
    chd_edges grown = simulation->truth.edges;
    simulation->truth.edges = (chd_edges){0};
    chd_status status = CHD_OK;
    for (size_t e = 0; !status && e < grown.count; e++) {
        status = chd_edges_add(&simulation->truth.edges, column_of[grown.items[e].u],
                               column_of[grown.items[e].v]);
    }
    chd_edges_sort(&simulation->truth.edges);
    chd_edges_clear(&grown);
    free(column_of);
    return status;
}

/* A random graph may turn out to be chordal. */
static chd_status find_cliques(chd_simulation *simulation) {
    chd_decomposition decomposition;
    chd_status status =
        chd_decompose(simulation->truth.network.vertices, &simulation->truth.edges, &decomposition);
    if (status) {
        return status == CHD_ERROR_GRAPH ? CHD_OK : status;
    }
    simulation->largest_clique = chd_largest_clique(&decomposition);
    chd_decomposition_clear(&decomposition);
    return CHD_OK;
}

/* The edges, twice over and with room to grow, and what the shape makes of them. A dense factor's
 * arcs are counted once they are known. */
static double bytes_needed(const chd_recipe *recipe) {
    double p = recipe->vertices;
    double matrices =
        recipe->is_wishart ? 3 : recipe->shape != CHD_SHAPE_CHORDAL && !recipe->levels;
    return 48 * (double)recipe->edges + p * (200 + 8 * recipe->levels) + 8 * matrices * p * p;
}

chd_status chd_simulation_init(chd_simulation *simulation, const chd_recipe *recipe, uint64_t seed,
                               chd_limits *limits) {
    *simulation = (chd_simulation){.row_stream = chd_random_stream(seed, ROW_STREAM)};
    chd_random random = chd_random_stream(seed, MODEL_STREAM);
    chd_status status = chd_count_bytes(limits, bytes_needed(recipe));
    if (!status) {
        status = recipe->shape == CHD_SHAPE_CHORDAL
                     ? chd_chordal_truth(recipe, &random, &simulation->truth)
                 : recipe->levels
                     ? chd_potts_truth(recipe, &random, &simulation->truth)
                     : chd_precision_truth(recipe, &random, limits, &simulation->truth);
    }
    status = status ? status : shuffle_columns(simulation, chd_random_stream(seed, COLUMN_STREAM));
    return status ? status : find_cliques(simulation);
}

void chd_simulation_clear(chd_simulation *simulation) {
    chd_true_network_clear(&simulation->truth.network);
    chd_edges_clear(&simulation->truth.edges);
    free(simulation->vertex_at);
    *simulation = (chd_simulation){0};
}

void chd_simulation_draw(const chd_simulation *simulation, chd_random *random, double *row) {
    const chd_true_network *network = &simulation->truth.network;
    double *by_vertex = row + network->vertices, scale = pow(10, CHD_SIMULATED_DECIMALS);
    chd_true_network_draw(network, random, by_vertex);
    for (int column = 0; column < network->vertices; column++) {
        double value = by_vertex[simulation->vertex_at[column]];
        row[column] = network->levels ? value : (double)llrint(value * scale) / scale;
    }
}
