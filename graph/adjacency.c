#include "graph/adjacency.h"

#include <stdlib.h>

chd_status chd_adjacency_init(chd_adjacency *adjacency, int vertices, const chd_edges *edges) {
    *adjacency = (chd_adjacency){.vertices = vertices};
    adjacency->first = calloc((size_t)vertices + 2, sizeof *adjacency->first);
    adjacency->neighbours = calloc(2 * edges->count + 1, sizeof *adjacency->neighbours);
    if (!adjacency->first || !adjacency->neighbours || chd_edges_append(&adjacency->edges, edges)) {
        chd_adjacency_clear(adjacency);
        return CHD_ERROR_MEMORY;
    }
    chd_edges_sort(&adjacency->edges);
    const chd_edge *items = adjacency->edges.items;

    /* A counting sort. Each cursor starts at its own list and ends at the next one. */
    size_t *cursor = adjacency->first + 1;
    for (size_t i = 0; i < adjacency->edges.count; i++) {
        cursor[items[i].u + 1]++;
        cursor[items[i].v + 1]++;
    }
    for (int v = 0; v < vertices; v++) {
        cursor[v + 1] += cursor[v];
    }
    for (size_t i = 0; i < adjacency->edges.count; i++) {
        adjacency->neighbours[cursor[items[i].u]++] = items[i].v;
        adjacency->neighbours[cursor[items[i].v]++] = items[i].u;
    }
    return CHD_OK;
}

void chd_adjacency_clear(chd_adjacency *adjacency) {
    chd_edges_clear(&adjacency->edges);
    free(adjacency->first);
    free(adjacency->neighbours);
    *adjacency = (chd_adjacency){0};
}
