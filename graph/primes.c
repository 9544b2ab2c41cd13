/* MCS-M numbers the vertices as maximum cardinality search would number a minimal triangulation,
 * whose separators include every complete minimal separator of the graph (Berry, Pogorelcnik and
 * Simonet 2010). The fill is never stored: the earlier neighbours of a vertex in the triangulation
 * are the boundary of its connected component among the later vertices. */
#include "graph/primes.h"

#include <stdlib.h>
#include <string.h>

#include "base/order.h"

typedef struct vertex {
    int label;    /* earlier neighbours in the triangulation */
    int position; /* in the order; −1 until it is numbered */
    int seen;     /* the latest walk to reach it */
    int next;     /* in its bucket */
    int part;     /* the component that took it away, counted from 1 in the order found; or 0 */
} vertex;

typedef struct splitting {
    const chd_adjacency *graph;
    vertex *vertices;
    int *buckets;               /* by label: the first vertex that waits, or −1 */
    uint16_t *inside, *outside; /* a walk's vertices, and its boundary */
    int walks;
} splitting;

/* Raises the label of each vertex that a path from `start` reaches through lower labels alone. */
static void raise_labels(splitting *job, int start) {
    const chd_adjacency *graph = job->graph;
    int walk = ++job->walks, highest = job->vertices[start].label;
    for (int level = 0; level <= highest; level++) {
        job->buckets[level] = -1;
    }
    for (int v = start, level = -1; v >= 0;) {
        for (size_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
            vertex *reached = &job->vertices[graph->neighbours[i]];
            if (reached->position < 0 && reached->seen != walk) {
                int bucket = reached->label > level ? reached->label++ : level;
                reached->seen = walk;
                reached->next = job->buckets[bucket];
                job->buckets[bucket] = graph->neighbours[i];
            }
        }
        while (level < highest && (level < 0 || job->buckets[level] < 0)) {
            level++;
        }
        v = level < highest ? job->buckets[level] : -1;
        job->buckets[level] = v >= 0 ? job->vertices[v].next : -1;
    }
}

static void number_vertices(splitting *job, uint16_t *order) {
    int count = job->graph->vertices;
    for (int v = 0; v < count; v++) {
        job->vertices[v].position = -1;
        order[v] = (uint16_t)v;
    }
    for (int position = 0; position < count; position++) {
        int best = position;
        for (int i = position + 1; i < count; i++) {
            best = job->vertices[order[i]].label > job->vertices[order[best]].label ? i : best;
        }
        uint16_t chosen = order[best];
        order[best] = order[position];
        order[position] = chosen;
        job->vertices[chosen].position = position;
        raise_labels(job, chosen);
    }
}

static bool is_joined_to_all(const chd_adjacency *graph, int v, const uint16_t *set, int size) {
    while (size > 0 && chd_adjacency_has(graph, v, set[size - 1])) {
        size--;
    }
    return size == 0;
}

/* Lists what remains of the component of `start` among the vertices from it on, and the boundary.
 * Returns the size of the first, or 0 as soon as the boundary proves not to be complete. */
static int walk_component(splitting *job, int start, int *boundary) {
    const chd_adjacency *graph = job->graph;
    int walk = ++job->walks, size = 1;
    job->inside[0] = (uint16_t)start;
    job->vertices[start].seen = walk;
    *boundary = 0;
    for (int done = 0; done < size; done++) {
        int v = job->inside[done];
        for (size_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
            uint16_t w = graph->neighbours[i];
            if (job->vertices[w].seen == walk || job->vertices[w].part) {
                continue;
            }
            job->vertices[w].seen = walk;
            if (job->vertices[w].position > job->vertices[start].position) {
                job->inside[size++] = w;
            } else if (is_joined_to_all(graph, w, job->outside, *boundary)) {
                *boundary = chd_insert_vertex(job->outside, *boundary, w);
            } else {
                return 0;
            }
        }
    }
    return size;
}

/* Takes the components away from the last to the first. */
static void split(splitting *job, chd_decomposition *primes) {
    const uint16_t *order = primes->order;
    uint16_t *next = primes->storage;
    for (int i = job->graph->vertices - 1; i >= 0; i--) {
        bool starts_clique =
            i == 0 || job->vertices[order[i]].label <= job->vertices[order[i - 1]].label;
        int boundary = 0, size = starts_clique ? walk_component(job, order[i], &boundary) : 0;
        if (size == 0) {
            continue;
        }
        primes->parts[primes->count++] =
            (chd_part){next + boundary, boundary + size, next, boundary, .parent = -1};
        memcpy(next, job->outside, (size_t)boundary * sizeof *next);
        next += boundary;
        memcpy(next, job->outside, (size_t)boundary * sizeof *next);
        for (int j = 0; j < size; j++) {
            next[boundary + j] = job->inside[j];
            job->vertices[job->inside[j]].part = primes->count;
        }
        qsort(next, (size_t)boundary + (size_t)size, sizeof *next, chd_compare_vertices);
        next += boundary + size;
    }
}

/* A separator is complete, so the first component to take one of its vertices away held it all. */
static void reverse_and_link(const splitting *job, chd_decomposition *primes) {
    for (int i = 0, j = primes->count - 1; i < j; i++, j--) {
        chd_part swapped = primes->parts[i];
        primes->parts[i] = primes->parts[j];
        primes->parts[j] = swapped;
    }
    for (chd_part *part = primes->parts; part < primes->parts + primes->count; part++) {
        for (int i = 0; i < part->separator_size; i++) {
            int holder = primes->count - job->vertices[part->separator[i]].part;
            part->parent = holder > part->parent ? holder : part->parent;
        }
    }
}

chd_status chd_prime_components(const chd_adjacency *graph, chd_decomposition *primes) {
    chd_status status = chd_decompose(graph->vertices, &graph->edges, primes);
    if (status != CHD_ERROR_GRAPH) {
        return status;
    }
    size_t room = (size_t)graph->vertices + 1;
    /* Each vertex of a separator has an edge to the vertices that go with it. */
    *primes = (chd_decomposition){
        .parts = calloc(room, sizeof *primes->parts),
        .order = calloc(room, sizeof *primes->order),
        .storage = calloc(room + 2 * graph->edges.count, sizeof *primes->storage),
    };
    splitting job = {graph, .vertices = calloc(room, sizeof(vertex)),
                     .buckets = calloc(room, sizeof(int)), .inside = calloc(room, sizeof(uint16_t)),
                     .outside = calloc(room, sizeof(uint16_t))};
    bool has_memory = primes->parts && primes->order && primes->storage && job.vertices &&
                      job.buckets && job.inside && job.outside;
    if (has_memory) {
        number_vertices(&job, primes->order);
        split(&job, primes);
        reverse_and_link(&job, primes);
    } else {
        chd_decomposition_clear(primes);
    }
    free(job.vertices);
    free(job.buckets);
    free(job.inside);
    free(job.outside);
    return has_memory ? CHD_OK : CHD_ERROR_MEMORY;
}

bool chd_is_complete(const chd_adjacency *graph, const uint16_t *set, int size) {
    while (size > 1 && is_joined_to_all(graph, set[size - 1], set, size - 1)) {
        size--;
    }
    return size <= 1;
}

chd_status chd_induced_edges(const chd_adjacency *graph, const uint16_t *set, int size,
                             chd_edges *edges) {
    edges->count = 0;
    chd_status status = CHD_OK;
    for (int i = 0; i < size; i++) {
        for (size_t j = graph->first[set[i]]; j < graph->first[set[i] + 1] && !status; j++) {
            const uint16_t *found = bsearch(&graph->neighbours[j], set + i, (size_t)(size - i),
                                            sizeof *set, chd_compare_vertices);
            status = found ? chd_edges_add(edges, i, (int)(found - set)) : CHD_OK;
        }
    }
    return status;
}
