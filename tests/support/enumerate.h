/* Small graphs by brute force, sharing no code with graph/ or search/.
 *
 * A set of vertices is a bit mask. A graph is a bit mask of pairs, in which u < v has bit
 * v(v − 1)/2 + u, so up to 8 vertices fit. */
#ifndef CHD_TESTS_SUPPORT_ENUMERATE_H
#define CHD_TESTS_SUPPORT_ENUMERATE_H

#include "graph/edges.h"

typedef uint32_t small_graph;

/* The graph of the one edge u–v, given either way round. */
small_graph small_edge(int u, int v);

/* The graph that joins every pair in the set. */
small_graph small_clique(unsigned set);

/* Lists the members of a set in ascending order, and returns how many there are. */
int small_members(unsigned set, uint16_t *members);

small_graph small_from_edges(const chd_edges *edges);

/* Sorted. The caller clears the list. */
chd_edges small_to_edges(small_graph graph, int vertices);

bool small_is_chordal(small_graph graph, int vertices);

/* Whether it stays chordal with one more vertex joined to the set `discrete`; up to 7 vertices. */
bool small_is_admissible(small_graph graph, int vertices, unsigned discrete);

int small_largest_clique(small_graph graph, int vertices);

/* Σ f(clique) − Σ f(separator) of a chordal graph, where f[set] is given for all 2^vertices sets.
 * It is −∞ if f is −∞ on any complete set. */
double small_score(small_graph graph, int vertices, const double *f);

/* Every chordal graph on up to 6 vertices, ascending. The array lasts until the program exits. */
const small_graph *all_chordal_graphs(int vertices, size_t *count);

#endif
