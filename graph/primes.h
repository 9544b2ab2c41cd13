/* The prime components of any graph: what is left when it is split at every complete separator.
 * They and their separators depend on the graph alone, whatever the numbering of its vertices
 * (Leimer 1993). Those of a chordal graph are its cliques. */
#ifndef CHD_GRAPH_PRIMES_H
#define CHD_GRAPH_PRIMES_H

#include "graph/adjacency.h"
#include "graph/decomposition.h"

/* Each part's `clique` is a prime component, complete or not, and its separator is complete. The
 * parts are in running-intersection order. The caller clears `primes`. O(vertices · edges). */
chd_status chd_prime_components(const chd_adjacency *graph, chd_decomposition *primes);

/* Whether every two of the set are joined. */
bool chd_is_complete(const chd_adjacency *graph, const uint16_t *set, int size);

/* Replaces the contents of `edges` by those within an ascending set, sorted, with each vertex
 * numbered by its place in the set. */
chd_status chd_induced_edges(const chd_adjacency *graph, const uint16_t *set, int size,
                             chd_edges *edges);

#endif
