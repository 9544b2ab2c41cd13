/* The best-scoring distinct graphs of a stream, and how often each came. The bar only rises, so a
 * graph that is listed has been counted since it first came. */
#ifndef CHD_SEARCH_SAMPLE_SHORTLIST_H
#define CHD_SEARCH_SAMPLE_SHORTLIST_H

#include "search/sample/sample.h"

typedef struct chd_listed_graph {
    chd_edges edges; /* in no order */
    double score;
    uint64_t fingerprint;
    uint64_t visits;
} chd_listed_graph;

/* Owns its graphs. It starts as all zeros but for `capacity`. */
typedef struct chd_shortlist {
    chd_listed_graph *graphs; /* best first */
    size_t count, capacity;
} chd_shortlist;

/* The edges are borrowed, and may be in any order. */
chd_status chd_shortlist_offer(chd_shortlist *list, const chd_edges *edges, double score,
                               uint64_t visits);
chd_status chd_shortlist_merge(chd_shortlist *list, const chd_shortlist *other);

/* Frees the graphs, and leaves an empty list of the same capacity. */
void chd_shortlist_clear(chd_shortlist *list);

void chd_shortlist_archive(chd_shortlist *list, chd_archive *archive);

/* Whether a new graph with this score would be listed. */
bool chd_shortlist_admits(const chd_shortlist *list, double score);

/* NULL if the graph is not listed. O(log count) if no listed graph has its score. */
chd_listed_graph *chd_shortlist_find(const chd_shortlist *list, const chd_edges *edges,
                                     double score);

/* Moves the first `top` graphs into the distribution, each with the share exp(score − log_total).
 */
chd_status chd_shortlist_publish(chd_shortlist *list, size_t top, double log_total,
                                 chd_distribution *distribution);

#endif
