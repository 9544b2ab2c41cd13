/* The best of two graphs, part by part.
 *
 * A separator of one graph that is complete in the other, and separates there too, lets either
 * side be taken from either graph: an induced subgraph of a chordal graph is chordal, and gluing
 * along a clique keeps it so. Such separators split the differences between two graphs into groups
 * whose gains simply add, so the best of all 2^groups children is found in near-linear time. It is
 * to junction trees what partition crossover (Whitley, Hains and Howe 2009) is to tours. */
#ifndef CHD_SEARCH_RECOMBINE_H
#define CHD_SEARCH_RECOMBINE_H

#include "search/space.h"

/* Gives `own` each group of differences in which `other` scores higher. Both are allowed graphs,
 * and sorted. The result is allowed too, and no worse than either. */
chd_status chd_recombine(const chd_space *space, chd_cache *cache, chd_edges *own,
                         const chd_edges *other);

#endif
