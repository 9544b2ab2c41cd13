#include "graph/network.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"

enum {
    MAX_EXACT = 1000, /* vertices; past it, closeness is estimated from the paths… */
    SOURCES = 256     /* …that start at this many */
};

void chd_network_clear(chd_network *network) {
    chd_edges_clear(&network->edges);
    free(network->weights);
    *network = (chd_network){0};
}

double chd_weight_between(const chd_network *network, chd_edge pair) {
    ptrdiff_t place = chd_edges_find(&network->edges, pair.u, pair.v);
    return place < 0 ? 0 : network->weights[place];
}

const char *chd_centrality_name(int centrality) {
    static const char *const names[] = {"strength", "expected_influence", "closeness",
                                        "bridge_strength", "bridge_expected_influence"};
    return names[centrality];
}

typedef struct arc {
    int to;
    double length;
} arc;

/* Dijkstra's algorithm. igraph's holds a lock, for which the threads of a bootstrap would queue. */
typedef struct paths {
    int vertices;
    size_t *starts; /* the arcs of v are from starts[v] up to starts[v + 1] */
    arc *arcs, *heap;
    size_t heap_size;
    double *distances;
    int *components, *members; /* of each vertex, from 1; and the vertices in order of component */
} paths;

static void list_arcs(const chd_network *network, paths *work) {
    const chd_edge *edges = network->edges.items;
    for (size_t e = 0; e < network->edges.count; e++) {
        work->starts[edges[e].u]++;
        work->starts[edges[e].v]++;
    }
    for (int v = 0; v < work->vertices; v++) {
        work->starts[v + 1] += work->starts[v];
    }
    for (size_t e = 0; e < network->edges.count; e++) {
        double length = 1 / fmax(fabs(network->weights[e]), 1e-6);
        work->arcs[--work->starts[edges[e].u]] = (arc){edges[e].v, length};
        work->arcs[--work->starts[edges[e].v]] = (arc){edges[e].u, length};
    }
}

/* Returns its size, and points `largest` at its vertices. */
static int find_largest_component(paths *work, const int **largest) {
    int best = 0;
    *largest = work->members;
    for (int root = 0, end = 0; root < work->vertices; root++) {
        if (work->components[root]) {
            continue;
        }
        int first = end;
        work->components[work->members[end++] = root] = root + 1;
        for (int next = first; next < end; next++) {
            int v = work->members[next];
            for (size_t a = work->starts[v]; a < work->starts[v + 1]; a++) {
                if (!work->components[work->arcs[a].to]) {
                    work->components[work->members[end++] = work->arcs[a].to] = root + 1;
                }
            }
        }
        if (end - first > best) {
            best = end - first;
            *largest = work->members + first;
        }
    }
    return best;
}

static void push(paths *work, arc item) {
    size_t i = work->heap_size++;
    for (; i > 0 && work->heap[(i - 1) / 2].length > item.length; i = (i - 1) / 2) {
        work->heap[i] = work->heap[(i - 1) / 2];
    }
    work->heap[i] = item;
}

static arc pop(paths *work) {
    arc *heap = work->heap, nearest = heap[0], last = heap[--work->heap_size];
    size_t i = 0;
    for (size_t child = 1; child < work->heap_size; i = child, child = 2 * i + 1) {
        child += child + 1 < work->heap_size && heap[child + 1].length < heap[child].length;
        if (heap[child].length >= last.length) {
            break;
        }
        heap[i] = heap[child];
    }
    heap[i] = last;
    return nearest;
}

static void add_distances_from(paths *work, int source, double *sums) {
    for (int v = 0; v < work->vertices; v++) {
        work->distances[v] = v == source ? 0 : INFINITY;
    }
    for (push(work, (arc){source, 0}); work->heap_size;) {
        arc reached = pop(work);
        if (reached.length > work->distances[reached.to]) {
            continue;
        }
        sums[reached.to] += reached.length;
        for (size_t a = work->starts[reached.to]; a < work->starts[reached.to + 1]; a++) {
            arc next = {work->arcs[a].to, reached.length + work->arcs[a].length};
            if (next.length < work->distances[next.to]) {
                work->distances[next.to] = next.length;
                push(work, next);
            }
        }
    }
}

/* `closeness` comes in as zeros. */
static void measure_closeness(const chd_reporter *reporter, paths *work, double *closeness) {
    chd_reporter quiet = {.on_progress = reporter->on_progress,
                          .progress_user = reporter->progress_user};
    chd_limits limits = {&quiet, "measuring nodes", .done = NAN};
    const int *members = NULL;
    int size = find_largest_component(work, &members), sources = size > MAX_EXACT ? SOURCES : size;
    for (int i = 0; i < sources && !chd_count_work(&limits, work->starts[work->vertices] / 64);
         i++) {
        add_distances_from(work, members[i * size / sources], closeness);
    }
    for (int v = 0; v < work->vertices; v++) {
        closeness[v] = limits.is_cancelled ? NAN
                       : closeness[v] > 0  ? (double)sources / size / closeness[v]
                                           : 0;
    }
}

static void add_up_weights(const chd_network *network, const int *communities, double *values) {
    size_t count = (size_t)network->vertices;
    for (size_t i = 0; i < CHD_CENTRALITY_COUNT * count; i++) {
        values[i] = 0;
    }
    for (size_t e = 0; e < network->edges.count; e++) {
        int ends[] = {network->edges.items[e].u, network->edges.items[e].v};
        double weight = network->weights[e];
        bool is_bridge = communities[ends[0]] != communities[ends[1]] || communities[ends[0]] < 0;
        for (int i = 0; i < 2; i++) {
            double *own = values + ends[i];
            own[CHD_STRENGTH * count] += fabs(weight);
            own[CHD_EXPECTED_INFLUENCE * count] += weight;
            own[CHD_BRIDGE_STRENGTH * count] += is_bridge ? fabs(weight) : 0;
            own[CHD_BRIDGE_EXPECTED_INFLUENCE * count] += is_bridge ? weight : 0;
        }
    }
}

chd_status chd_measure_centralities(const chd_reporter *reporter, const chd_network *network,
                                    const int *communities, double *values) {
    size_t count = (size_t)network->vertices, arcs = 2 * network->edges.count + 1;
    paths work = {.vertices = network->vertices,
                  .starts = calloc(count + 1, sizeof *work.starts),
                  .arcs = calloc(2 * arcs, sizeof *work.arcs),
                  .distances = calloc(count, sizeof *work.distances),
                  .components = calloc(2 * count, sizeof *work.components)};
    bool has_room = work.starts && work.arcs && work.distances && work.components;
    if (has_room) {
        work.heap = work.arcs + arcs;
        work.members = work.components + count;
        add_up_weights(network, communities, values);
        list_arcs(network, &work);
        measure_closeness(reporter, &work, values + CHD_CLOSENESS * count);
    }
    free(work.starts);
    free(work.arcs);
    free(work.distances);
    free(work.components);
    return has_room ? CHD_OK : CHD_ERROR_MEMORY;
}
