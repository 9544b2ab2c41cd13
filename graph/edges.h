/* A graph at rest: a plain list of edges, the form in which graphs cross between layers. */
#ifndef CHD_GRAPH_EDGES_H
#define CHD_GRAPH_EDGES_H

#include <stdint.h>

#include "base/archive.h"

typedef struct chd_edge {
    uint16_t u, v;
} chd_edge;

/* All zeros is the empty list. The list owns `items`. */
typedef struct chd_edges {
    chd_edge *items;
    size_t count, capacity;
} chd_edges;

/* Stores the edge with u < v. */
chd_status chd_edges_add(chd_edges *edges, int u, int v);
chd_status chd_edges_append(chd_edges *edges, const chd_edges *more);

/* Sorts by (u, v) and drops repeats. */
void chd_edges_sort(chd_edges *edges);

/* Flips pairs in a sorted list, which stays sorted: a pair named twice is as it was. */
chd_status chd_edges_toggle(chd_edges *edges, const chd_edge *pairs, size_t count);

/* The position of u–v, given either way round, in a sorted list; -1 if absent. O(log count). */
ptrdiff_t chd_edges_find(const chd_edges *edges, int u, int v);

/* Frees the items and leaves the empty list. */
void chd_edges_clear(chd_edges *edges);

bool chd_archive_edges(chd_archive *archive, chd_edges *edges);

#endif
