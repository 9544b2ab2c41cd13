#include "tests/support/enumerate.h"

#include "tests/support/testing.h"

enum {
    MAX_VERTICES = 8,
    MAX_ENUMERATED = 6
};

small_graph small_edge(int u, int v) {
    return u < v ? 1U << (v * (v - 1) / 2 + u) : 1U << (u * (u - 1) / 2 + v);
}

int small_members(unsigned set, uint16_t *members) {
    int size = 0;
    for (; set; set &= set - 1) {
        members[size++] = (uint16_t)__builtin_ctz(set);
    }
    return size;
}

small_graph small_clique(unsigned set) {
    small_graph graph = 0;
    for (int v = 1; v < MAX_VERTICES; v++) {
        if (set >> v & 1) {
            graph |= (set & ((1U << v) - 1)) << (v * (v - 1) / 2);
        }
    }
    return graph;
}

small_graph small_from_edges(const chd_edges *edges) {
    small_graph graph = 0;
    for (size_t i = 0; i < edges->count; i++) {
        graph |= small_edge(edges->items[i].u, edges->items[i].v);
    }
    return graph;
}

chd_edges small_to_edges(small_graph graph, int vertices) {
    chd_edges edges = {0};
    for (int u = 0; u < vertices; u++) {
        for (int v = u + 1; v < vertices; v++) {
            require(!(graph & small_edge(u, v)) || chd_edges_add(&edges, u, v) == CHD_OK);
        }
    }
    return edges;
}

static bool is_complete(small_graph graph, unsigned set) {
    return (small_clique(set) & ~graph) == 0;
}

/* A graph is chordal when it can be taken apart by removing vertices whose neighbours are complete
 * (Fulkerson and Gross 1965). Leaves those neighbours in `parents`. */
static bool take_apart(small_graph graph, int vertices, unsigned *parents) {
    unsigned left = (1U << vertices) - 1, before = 0;
    while (left != before) {
        before = left;
        for (int v = 0; v < vertices; v++) {
            unsigned neighbours = 0;
            for (int u = 0; u < vertices; u++) {
                neighbours |= u != v && (graph & small_edge(u, v)) ? left & 1U << u : 0;
            }
            if (left >> v & 1 && is_complete(graph, neighbours)) {
                parents[v] = neighbours;
                left &= ~(1U << v);
            }
        }
    }
    return left == 0;
}

bool small_is_chordal(small_graph graph, int vertices) {
    unsigned parents[MAX_VERTICES];
    return take_apart(graph, vertices, parents);
}

bool small_is_admissible(small_graph graph, int vertices, unsigned discrete) {
    return small_is_chordal(graph | discrete << (vertices * (vertices - 1) / 2), vertices + 1);
}

int small_largest_clique(small_graph graph, int vertices) {
    int largest = 0;
    for (unsigned set = 1; set < 1U << vertices; set++) {
        if (__builtin_popcount(set) > largest && is_complete(graph, set)) {
            largest = __builtin_popcount(set);
        }
    }
    return largest;
}

double small_score(small_graph graph, int vertices, const double *f) {
    for (unsigned set = 1; set < 1U << vertices; set++) {
        if (isinf(f[set]) && is_complete(graph, set)) {
            return -INFINITY;
        }
    }
    unsigned parents[MAX_VERTICES] = {0};
    require(take_apart(graph, vertices, parents));
    double score = 0;
    for (int v = 0; v < vertices; v++) {
        score += f[parents[v] | 1U << v] - f[parents[v]];
    }
    return score;
}

const small_graph *all_chordal_graphs(int vertices, size_t *count) {
    static small_graph graphs[1 << (MAX_ENUMERATED * (MAX_ENUMERATED - 1) / 2)];
    static size_t found, counts[MAX_ENUMERATED + 1];
    require(vertices <= MAX_ENUMERATED);
    if (found == 0) {
        for (small_graph graph = 0; graph < sizeof graphs / sizeof *graphs; graph++) {
            if (small_is_chordal(graph, MAX_ENUMERATED)) {
                graphs[found++] = graph;
            }
            /* The graphs on fewer vertices are those that use only the low bits. */
            for (int k = MAX_ENUMERATED; k >= 0 && graph >> (k * (k - 1) / 2) == 0; k--) {
                counts[k] = found;
            }
        }
    }
    *count = counts[vertices];
    return graphs;
}
