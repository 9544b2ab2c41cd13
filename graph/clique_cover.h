/* Maximal cliques that between them hold every edge and vertex of any graph. */
#ifndef CHD_GRAPH_CLIQUE_COVER_H
#define CHD_GRAPH_CLIQUE_COVER_H

#include "graph/decomposition.h"

/* Fills in the parts' cliques alone, each grown from the first edge that no earlier one holds. A
 * graph may have exponentially many more. The caller clears `cover`, also on failure. */
chd_status chd_cover_by_cliques(int vertices, const chd_edges *edges, chd_decomposition *cover);

#endif
