/* The best few distinct graphs among those offered. */
#ifndef CHD_SEARCH_STRATEGIES_RANKING_H
#define CHD_SEARCH_STRATEGIES_RANKING_H

#include "search/chain.h"

/* How a listed graph came to be there. */
typedef struct chd_origin {
    uint64_t hash;       /* of its edges */
    size_t first, count; /* the caller's flips that made it; none if it was offered whole */
    bool is_expanded;    /* for the caller to set */
} chd_origin;

/* The caller frees both arrays and the graphs' edges, also on failure. */
typedef struct chd_graph_ranking {
    chd_scored_graph *graphs; /* best first, with room for one more than `wanted` */
    chd_origin *origins;
    size_t count, wanted;
    double log_total; /* of exp(score), over the graphs visited */
} chd_graph_ranking;

chd_status chd_graph_ranking_init(chd_graph_ranking *list, size_t wanted);

/* The score that a graph must beat. */
double chd_graph_ranking_bar(const chd_graph_ranking *list);

/* Flipping some pairs changes a graph's hash by theirs, in XOR. */
uint64_t chd_pairs_hash(const chd_edge *pairs, size_t count);

/* Offers the graph that the origin's part of `flips` makes of `edges`. */
chd_status chd_graph_ranking_offer(chd_graph_ranking *list, const chd_edges *edges,
                                   const chd_edge *flips, chd_origin made, double score);
chd_status chd_graph_ranking_offer_graph(chd_graph_ranking *list, const chd_edges *edges,
                                         double score);

/* The same, as a visitor of an enumeration. */
chd_status chd_graph_ranking_visit(void *list, const chd_edges *edges, double score);

#endif
