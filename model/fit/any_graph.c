#include "model/fit/any_graph.h"

#include <stdlib.h>

#include "graph/elimination.h"
#include "graph/obstruction.h"
#include "graph/primes.h"
#include "model/general/information.h"
#include "model/general/pseudo_likelihood.h"

enum {
    MAX_COVERED_COMPONENT = 2000
};

chd_status chd_is_decomposable(const chd_setup *setup, const chd_edges *edges,
                               bool *is_decomposable) {
    int count = setup->data->count;
    chd_edges starred = {0};
    chd_decomposition decomposition = {0};
    chd_status status = chd_join_discrete(count, edges, setup->is_discrete, &starred);
    status = status ? status : chd_decompose(count + 1, &starred, &decomposition);
    *is_decomposable = status == CHD_OK;
    chd_decomposition_clear(&decomposition);
    chd_edges_clear(&starred);
    return status == CHD_ERROR_GRAPH ? CHD_OK : status;
}

chd_status chd_decompose_cover(int vertices, const chd_edges *edges, chd_decomposition *cover) {
    chd_adjacency graph = {0};
    chd_edges chordal = {0};
    chd_status status = chd_adjacency_init(&graph, vertices, edges);
    status = status ? status : chd_prime_components(&graph, cover);
    if (!status && chd_largest_clique(cover) <= MAX_COVERED_COMPONENT) {
        chd_decomposition_clear(cover);
        status = chd_chordal_cover(vertices, edges, &chordal);
        status = status ? status : chd_decompose(vertices, &chordal, cover);
    }
    chd_edges_clear(&chordal);
    chd_adjacency_clear(&graph);
    return status;
}

/* From the scale of correlations to the data's own units, with the covariance A/n. */
static double in_units(const chd_statistics *statistics, double precision, int u, int v) {
    return precision * chd_statistics_n(statistics) / chd_statistics_spread(statistics, u) /
           chd_statistics_spread(statistics, v);
}

void chd_take_measures(const chd_setup *setup, const chd_edges *edges,
                       const chd_general_fit *general, chd_fitted_edge *fitted, double *diagonal) {
    int count = setup->data->count;
    for (size_t e = 0; e < edges->count; e++) {
        int u = edges->items[e].u, v = edges->items[e].v;
        fitted[e] = (chd_fitted_edge){
            u,
            v,
            !setup->is_discrete[u] && !setup->is_discrete[v],
            general->strengths[e],
            general->supports ? general->supports[e] : NAN,
            .precision =
                diagonal ? in_units(setup->statistics, general->precision[count + e], u, v) : 0};
    }
    for (int v = 0; diagonal && v < count; v++) {
        diagonal[v] = in_units(setup->statistics, general->precision[v], v, v);
    }
}

chd_status chd_sign_edges(const chd_statistics *statistics, const chd_edges *edges,
                          chd_fitted_edge *fitted) {
    int *signs = calloc(edges->count + 1, sizeof *signs);
    chd_status status = signs ? chd_edge_signs(statistics, edges, signs) : CHD_ERROR_MEMORY;
    for (size_t e = 0; e < edges->count && !status; e++) {
        fitted[e].sign = !fitted[e].is_correlation ? signs[e] : fitted[e].strength < 0 ? -1 : 1;
    }
    free(signs);
    return status;
}
