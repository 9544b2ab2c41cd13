/* Elimination by minimum degree, which gives any graph a chordal cover with small cliques, and a
 * sparse matrix a Cholesky factor with little fill. */
#ifndef CHD_GRAPH_ELIMINATION_H
#define CHD_GRAPH_ELIMINATION_H

#include "graph/edges.h"

/* Owns its arrays. The vertex at position j < `eliminated` had, when it went, the neighbours at the
 * positions later[first[j]] … later[first[j + 1] − 1], ascending. */
typedef struct chd_elimination {
    int *positions; /* of each vertex in the order */
    int eliminated; /* the vertices that remained count as all joined */
    size_t *first;
    uint16_t *later;
} chd_elimination;

/* Stops once each vertex that remains is joined to at least this proportion of the others: 1 for
 * the least fill. It takes a bit for each pair. Clearing is safe after a failure. */
chd_status chd_eliminate(int vertices, const chd_edges *edges, double density,
                         chd_elimination *elimination);
void chd_elimination_clear(chd_elimination *elimination);

/* Fills an empty list with the edges and chords that make them chordal, sorted. Chords lie within
 * prime components, so a chordal graph gets none. The caller clears `cover`, also on failure. */
chd_status chd_chordal_cover(int vertices, const chd_edges *edges, chd_edges *cover);

#endif
