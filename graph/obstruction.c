#include "graph/obstruction.h"

#include <stdlib.h>

#include "graph/adjacency.h"
#include "graph/igraph_bridge.h"

static igraph_error_t test_chordality(igraph_t *graph, void *user) {
    return igraph_is_chordal(graph, NULL, NULL, user, NULL, NULL);
}

/* Of the subgraph on the first `vertices` vertices. */
static chd_status is_chordal(int vertices, const chd_edges *edges, igraph_bool_t *chordal) {
    chd_edges within = {0};
    chd_status status = CHD_OK;
    for (size_t i = 0; i < edges->count && !status; i++) {
        if (edges->items[i].v < vertices) {
            status = chd_edges_add(&within, edges->items[i].u, edges->items[i].v);
        }
    }
    if (!status) {
        status = chd_with_igraph(vertices, &within, test_chordality, chordal);
    }
    chd_edges_clear(&within);
    return status;
}

/* The first vertex that closes a chordless cycle among those before it, or -1. By bisection. */
static chd_status find_apex(const chd_adjacency *graph, int *apex) {
    igraph_bool_t chordal = true;
    chd_status status = is_chordal(graph->vertices, &graph->edges, &chordal);
    int good = 3, bad = chordal ? 0 : graph->vertices;
    while (!status && bad - good > 1) {
        int middle = (good + bad) / 2;
        status = is_chordal(middle, &graph->edges, &chordal);
        *(chordal ? &good : &bad) = middle;
    }
    *apex = bad - 1;
    return status;
}

/* Searches breadth first from one neighbour of the apex, round all its others, for one that is not
 * joined to the first. A shortest path has no chord. Returns that neighbour, or -1. */
static int go_round(const chd_adjacency *graph, int apex, int from, int *previous, int *queue) {
    for (int v = 0; v < apex; v++) {
        previous[v] = -1;
    }
    previous[from] = queue[0] = from;
    for (int head = 0, tail = 1; head < tail; head++) {
        int u = queue[head];
        for (size_t i = graph->first[u]; i < graph->first[u + 1]; i++) {
            int v = graph->neighbours[i];
            if (v >= apex || previous[v] >= 0) {
                continue;
            }
            previous[v] = u;
            if (!chd_adjacency_has(graph, apex, v)) {
                queue[tail++] = v;
            } else if (u != from) {
                return v;
            }
        }
    }
    return -1;
}

/* Writes a chordless cycle through the apex, less the apex itself. */
static chd_status trace_cycle(const chd_adjacency *graph, int apex, uint16_t *path, int *length) {
    int *previous = calloc(2 * (size_t)graph->vertices, sizeof *previous);
    if (!previous) {
        return CHD_ERROR_MEMORY;
    }
    for (int from = apex - 1; from >= 0 && *length == 0; from--) {
        int v = chd_adjacency_has(graph, apex, from)
                    ? go_round(graph, apex, from, previous, previous + graph->vertices)
                    : -1;
        for (; v >= 0; v = v == from ? -1 : previous[v]) {
            path[(*length)++] = (uint16_t)v;
        }
    }
    free(previous);
    return CHD_OK;
}

static chd_status find_cycle(int vertices, const chd_edges *edges, int *apex, uint16_t *path,
                             int *length) {
    *length = 0;
    chd_adjacency graph;
    chd_status status = chd_adjacency_init(&graph, vertices, edges);
    if (!status) {
        status = find_apex(&graph, apex);
    }
    if (!status && *apex >= 0) {
        status = trace_cycle(&graph, *apex, path, length);
    }
    chd_adjacency_clear(&graph);
    return status;
}

chd_status chd_chordless_cycle(int vertices, const chd_edges *edges, uint16_t *cycle, int *length) {
    int apex = 0;
    chd_status status = find_cycle(vertices, edges, &apex, cycle, length);
    if (*length > 0) {
        cycle[(*length)++] = (uint16_t)apex;
    }
    return status;
}

chd_status chd_join_discrete(int vertices, const chd_edges *edges, const bool *is_discrete,
                             chd_edges *starred) {
    *starred = (chd_edges){0};
    chd_status status = chd_edges_append(starred, edges);
    for (int v = 0; v < vertices && !status; v++) {
        status = is_discrete[v] ? chd_edges_add(starred, v, vertices) : CHD_OK;
    }
    return status;
}

chd_status chd_forbidden_path(int vertices, const chd_edges *edges, const bool *is_discrete,
                              uint16_t *path, int *length) {
    *length = 0;
    chd_edges starred;
    chd_status status = chd_join_discrete(vertices, edges, is_discrete, &starred);
    int apex = 0;
    if (!status) {
        status = find_cycle(vertices + 1, &starred, &apex, path, length);
    }
    chd_edges_clear(&starred);
    return status;
}

static igraph_error_t add_fill_in(igraph_t *graph, void *user) {
    igraph_vector_int_t ends;
    igraph_error_t error = igraph_vector_int_init(&ends, 0);
    if (error) {
        return error;
    }
    error = igraph_is_chordal(graph, NULL, NULL, NULL, &ends, NULL);
    for (igraph_integer_t i = 0; !error && i < igraph_vector_int_size(&ends); i += 2) {
        if (chd_edges_add(user, (int)VECTOR(ends)[i], (int)VECTOR(ends)[i + 1])) {
            error = IGRAPH_ENOMEM;
        }
    }
    igraph_vector_int_destroy(&ends);
    return error;
}

chd_status chd_triangulate(int vertices, const chd_edges *edges, chd_edges *chordal) {
    *chordal = (chd_edges){0};
    chd_status status = chd_edges_append(chordal, edges);
    if (!status) {
        status = chd_with_igraph(vertices, edges, add_fill_in, chordal);
    }
    chd_edges_sort(chordal);
    return status;
}
