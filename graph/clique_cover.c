#include "graph/clique_cover.h"

#include <stdlib.h>

#include "graph/adjacency.h"

/* Of the edge u–v, with any of u's other neighbours that it can take. Returns its size. */
static int grow_clique(const chd_adjacency *graph, int u, int v, uint16_t *clique) {
    int size = chd_insert_vertex(clique, chd_insert_vertex(clique, 0, u), v);
    for (size_t i = graph->first[u]; i < graph->first[u + 1]; i++) {
        int w = graph->neighbours[i], joined = 0;
        while (joined < size && clique[joined] != w &&
               chd_adjacency_has(graph, w, clique[joined])) {
            joined++;
        }
        size = joined == size ? chd_insert_vertex(clique, size, w) : size;
    }
    return size;
}

static void mark_edges(const chd_adjacency *graph, const uint16_t *clique, int size,
                       bool *is_held) {
    for (int i = 0; i < size; i++) {
        for (int j = i + 1; j < size; j++) {
            is_held[chd_edges_find(&graph->edges, clique[i], clique[j])] = true;
        }
    }
}

chd_status chd_cover_by_cliques(int vertices, const chd_edges *edges, chd_decomposition *cover) {
    *cover = (chd_decomposition){0};
    chd_adjacency graph;
    chd_status status = chd_adjacency_init(&graph, vertices, edges);
    size_t room = (size_t)vertices, used = 0;
    for (int u = 0; u < vertices && !status; u++) {
        size_t degree = graph.first[u + 1] - graph.first[u];
        room += degree * (degree + 1);
    }
    bool *is_held = calloc(edges->count + 1, sizeof *is_held);
    cover->parts = calloc((size_t)vertices + edges->count, sizeof *cover->parts);
    cover->storage = malloc(room * sizeof *cover->storage);
    status = status || (is_held && cover->parts && cover->storage) ? status : CHD_ERROR_MEMORY;
    size_t next = 0;
    for (int u = 0; u < vertices && !status; u++) {
        if (graph.first[u] == graph.first[u + 1]) {
            cover->storage[used] = (uint16_t)u;
            cover->parts[cover->count++] = (chd_part){cover->storage + used++, 1, .parent = -1};
        }
        for (; next < graph.edges.count && graph.edges.items[next].u == u; next++) {
            if (!is_held[next]) {
                uint16_t *clique = cover->storage + used;
                int size = grow_clique(&graph, u, graph.edges.items[next].v, clique);
                mark_edges(&graph, clique, size, is_held);
                cover->parts[cover->count++] = (chd_part){clique, size, .parent = -1};
                used += (size_t)size;
            }
        }
    }
    free(is_held);
    chd_adjacency_clear(&graph);
    return status;
}
