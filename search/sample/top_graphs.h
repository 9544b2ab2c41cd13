/* The best-scoring distinct graphs of a stream, and how often each came. The bar only rises, so a
 * graph that is listed has been counted since it first came. */
#ifndef CHD_SEARCH_SAMPLE_TOP_GRAPHS_H
#define CHD_SEARCH_SAMPLE_TOP_GRAPHS_H

#include "search/sample/sample.h"

typedef struct chd_listed_graph {
    chd_edges edges; /* in no order */
    double score;
    uint64_t fingerprint;
    uint64_t visits;
} chd_listed_graph;

/* Owns its graphs. It starts as all zeros but for `capacity`. */
typedef struct chd_top_graphs {
    chd_listed_graph *graphs; /* best first */
    size_t count, capacity;
} chd_top_graphs;

/* The edges are borrowed, and may be in any order. */
chd_status chd_top_graphs_offer(chd_top_graphs *list, const chd_edges *edges, double score,
                                uint64_t visits);
chd_status chd_top_graphs_merge(chd_top_graphs *list, const chd_top_graphs *other);

/* Frees the graphs, and leaves an empty list of the same capacity. */
void chd_top_graphs_clear(chd_top_graphs *list);

void chd_top_graphs_archive(chd_top_graphs *list, chd_archive *archive);

/* Whether a new graph with this score would be listed. */
bool chd_top_graphs_admits(const chd_top_graphs *list, double score);

/* NULL if the graph is not listed. O(log count) if no listed graph has its score. */
chd_listed_graph *chd_top_graphs_find(const chd_top_graphs *list, const chd_edges *edges,
                                      double score);

/* Moves the first `top` graphs into the distribution, each with the weight exp(score − log_total).
 */
chd_status chd_top_graphs_publish(chd_top_graphs *list, size_t top, double log_total,
                                  chd_distribution *distribution);

#endif
