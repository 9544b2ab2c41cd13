#include "graph/elimination.h"

#include "base/order.h"
#include "graph/bit_matrix.h"
#include "graph/primes.h"

/* The graph of the vertices that remain. The row of one that has gone stays as it then was. */
typedef struct remainder_graph {
    chd_bit_matrix matrix;
    int *degrees;
    uint16_t *order, *list;
} remainder_graph;

static void eliminate_vertex(remainder_graph *graph, int v) {
    chd_bit_matrix *matrix = &graph->matrix;
    const uint64_t *own = matrix->bits + v * matrix->row_words;
    int degree = chd_matrix_list(matrix, v, graph->list);
    for (int i = 0; i < degree; i++) {
        int u = graph->list[i];
        uint64_t *row = matrix->bits + u * matrix->row_words;
        for (size_t w = 0; w < matrix->row_words; w++) {
            uint64_t fill = own[w] & ~row[w];
            if (fill) {
                row[w] |= fill;
                graph->degrees[u] += __builtin_popcountll(fill);
            }
        }
        chd_matrix_put(matrix, u, u, false);
        chd_matrix_put(matrix, u, v, false);
        graph->degrees[u] -= 2;
    }
}

/* Returns how many vertices were eliminated. */
static int choose_order(remainder_graph *graph, int vertices, double density) {
    uint16_t *order = graph->order;
    for (int done = 0; done < vertices; done++) {
        int best = done;
        for (int i = done + 1; i < vertices; i++) {
            best = graph->degrees[order[i]] < graph->degrees[order[best]] ? i : best;
        }
        uint16_t chosen = order[best];
        if (graph->degrees[chosen] >= density * (vertices - done - 1)) {
            return done;
        }
        order[best] = order[done];
        order[done] = chosen;
        eliminate_vertex(graph, chosen);
    }
    return vertices;
}

static chd_status list_later(const remainder_graph *graph, chd_elimination *elimination) {
    size_t *first = elimination->first;
    for (int j = 0; j < elimination->eliminated; j++) {
        first[j + 1] = first[j] + (size_t)graph->degrees[graph->order[j]];
    }
    elimination->later = calloc(first[elimination->eliminated] + 1, sizeof *elimination->later);
    for (int j = 0; elimination->later && j < elimination->eliminated; j++) {
        uint16_t *later = elimination->later + first[j];
        int count = chd_matrix_list(&graph->matrix, graph->order[j], later);
        for (int i = 0; i < count; i++) {
            later[i] = (uint16_t)elimination->positions[later[i]];
        }
        qsort(later, (size_t)count, sizeof *later, chd_compare_vertices);
    }
    return elimination->later ? CHD_OK : CHD_ERROR_MEMORY;
}

chd_status chd_eliminate(int vertices, const chd_edges *edges, double density,
                         chd_elimination *elimination) {
    size_t room = (size_t)vertices + 1;
    *elimination = (chd_elimination){.positions = calloc(room, sizeof(int)),
                                     .first = calloc(room, sizeof(size_t))};
    remainder_graph graph = {.degrees = calloc(room, sizeof(int)),
                             .order = calloc(room, sizeof(uint16_t)),
                             .list = calloc(room, sizeof(uint16_t))};
    chd_status status = CHD_ERROR_MEMORY;
    if (elimination->positions && elimination->first && graph.degrees && graph.order &&
        graph.list) {
        status = chd_matrix_init(&graph.matrix, vertices, edges);
    }
    if (!status) {
        for (int v = 0; v < vertices; v++) {
            graph.order[v] = (uint16_t)v;
            graph.degrees[v] = chd_matrix_count_common(&graph.matrix, v, v);
        }
        elimination->eliminated = choose_order(&graph, vertices, density);
        for (int j = 0; j < vertices; j++) {
            elimination->positions[graph.order[j]] = j;
        }
        status = list_later(&graph, elimination);
    }
    chd_matrix_clear(&graph.matrix);
    free(graph.degrees);
    free(graph.order);
    free(graph.list);
    return status;
}

void chd_elimination_clear(chd_elimination *elimination) {
    free(elimination->positions);
    free(elimination->first);
    free(elimination->later);
    *elimination = (chd_elimination){0};
}

/* Appends the cover of one component, whose `edges` number the vertices by their place in it. */
static chd_status cover_component(const chd_part *part, const chd_edges *edges, chd_edges *cover) {
    int size = part->clique_size;
    chd_elimination elimination;
    chd_status status = chd_eliminate(size, edges, 1, &elimination);
    uint16_t *at = calloc((size_t)size, sizeof *at);
    status = at ? status : CHD_ERROR_MEMORY;
    for (int i = 0; i < size && !status; i++) {
        at[elimination.positions[i]] = part->clique[i];
    }
    for (int j = 0; !status && j < elimination.eliminated; j++) {
        for (size_t i = elimination.first[j]; i < elimination.first[j + 1] && !status; i++) {
            status = chd_edges_add(cover, at[j], at[elimination.later[i]]);
        }
    }
    for (int j = elimination.eliminated; j < size && !status; j++) {
        for (int i = j + 1; i < size && !status; i++) {
            status = chd_edges_add(cover, at[j], at[i]);
        }
    }
    free(at);
    chd_elimination_clear(&elimination);
    return status;
}

chd_status chd_chordal_cover(int vertices, const chd_edges *edges, chd_edges *cover) {
    chd_adjacency graph = {0};
    chd_decomposition primes = {0};
    chd_edges within = {0};
    chd_status status = chd_adjacency_init(&graph, vertices, edges);
    status = status ? status : chd_prime_components(&graph, &primes);
    status = status ? status : chd_edges_append(cover, edges);
    for (int i = 0; i < primes.count && !status; i++) {
        const chd_part *part = &primes.parts[i];
        if (!chd_is_complete(&graph, part->clique, part->clique_size)) {
            status = chd_induced_edges(&graph, part->clique, part->clique_size, &within);
            status = status ? status : cover_component(part, &within, cover);
        }
    }
    chd_edges_sort(cover);
    chd_edges_clear(&within);
    chd_decomposition_clear(&primes);
    chd_adjacency_clear(&graph);
    return status;
}
