#include "graph/plain.h"

#include <stdlib.h>
#include <string.h>

#include "graph/decomposition.h"

chd_status chd_plain_init(chd_plain_graph *graph, int vertices) {
    *graph = (chd_plain_graph){.neighbours = calloc((size_t)vertices + 1, sizeof(chd_neighbours))};
    graph->vertices = graph->neighbours ? vertices : 0;
    return graph->neighbours ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_plain_clear(chd_plain_graph *graph) {
    for (int v = 0; v < graph->vertices; v++) {
        free(graph->neighbours[v].items);
    }
    free(graph->neighbours);
    *graph = (chd_plain_graph){0};
}

static bool make_room(chd_neighbours *list) {
    if (list->count < list->capacity) {
        return true;
    }
    int capacity = list->capacity ? 2 * list->capacity : 16;
    uint16_t *items = realloc(list->items, (size_t)capacity * sizeof *items);
    if (items) {
        list->items = items;
        list->capacity = capacity;
    }
    return items != NULL;
}

static chd_status add(chd_plain_graph *graph, int u, int v) {
    chd_neighbours *of_u = &graph->neighbours[u], *of_v = &graph->neighbours[v];
    if (!make_room(of_u) || !make_room(of_v)) {
        return CHD_ERROR_MEMORY;
    }
    of_u->count = chd_insert_vertex(of_u->items, of_u->count, v);
    of_v->count = chd_insert_vertex(of_v->items, of_v->count, u);
    graph->edge_count++;
    return CHD_OK;
}

static void take_out(chd_neighbours *list, int vertex) {
    int place = 0;
    while (list->items[place] != vertex) {
        place++;
    }
    list->count--;
    memmove(list->items + place, list->items + place + 1,
            (size_t)(list->count - place) * sizeof *list->items);
}

chd_status chd_plain_flip(chd_plain_graph *graph, int u, int v) {
    if (!chd_plain_has(graph, u, v)) {
        return add(graph, u, v);
    }
    take_out(&graph->neighbours[u], v);
    take_out(&graph->neighbours[v], u);
    graph->edge_count--;
    return CHD_OK;
}

chd_status chd_plain_assign(chd_plain_graph *graph, const chd_edges *edges) {
    graph->edge_count = 0;
    for (int v = 0; v < graph->vertices; v++) {
        graph->neighbours[v].count = 0;
    }
    chd_status status = CHD_OK;
    for (size_t i = 0; i < edges->count && !status; i++) {
        status = add(graph, edges->items[i].u, edges->items[i].v);
    }
    return status;
}

chd_status chd_plain_edges(const chd_plain_graph *graph, chd_edges *edges) {
    edges->count = 0;
    chd_status status = CHD_OK;
    for (int u = 0; u < graph->vertices; u++) {
        const chd_neighbours *list = &graph->neighbours[u];
        for (int i = 0; i < list->count && !status; i++) {
            status = list->items[i] > u ? chd_edges_add(edges, u, list->items[i]) : CHD_OK;
        }
    }
    return status;
}
