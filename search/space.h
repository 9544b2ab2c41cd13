/* The space of allowed graphs, in the form that chains use. Threads share it.
 *
 * A graph on mixed data is admissible when it stays chordal with one more vertex, the anchor,
 * joined to every discrete variable. So chains carry that vertex, with its edges fixed, and sets
 * are scored as if it were not there. Being chordal is then the only structural test. */
#ifndef CHD_SEARCH_SPACE_H
#define CHD_SEARCH_SPACE_H

#include "graph/tree.h"
#include "scoring/cache.h"
#include "search/search.h"

typedef struct chd_space {
    const chd_problem *problem; /* borrowed */
    int variables;
    int vertices; /* one more than the variables if there is an anchor */
    size_t anchor_edges;
    int largest_clique; /* counting the anchor */
    int dwell;          /* how many proposals in a row are made at one place */
    int min_updated;    /* sets this large are scored from the inverse of a clique near them */
    double edge_prior;
    chd_key *keys; /* one per vertex; the anchor's is zero */

    int partner_count;    /* 0 until chd_find_partners has run */
    uint16_t *partners;   /* for each variable that many most dependent others, best first */
    float *partner_gains; /* their marginal gains; NULL unless every pair was screened */
} chd_space;

/* chd_space_clear is safe after a failure, and on all zeros. */
chd_status chd_space_init(chd_space *space, const chd_problem *problem);
void chd_space_clear(chd_space *space);

/* Whether the constraints let this pair be flipped. */
bool chd_space_is_free(const chd_space *space, int u, int v);

/* A cache for one of `threads` threads, able to score any set that the space allows. */
chd_status chd_space_cache(const chd_space *space, int threads, chd_cache *cache);

/* Evaluates and remembers a set of vertices: −∞ if no allowed graph holds it. */
double chd_space_evaluate(const chd_space *space, chd_cache *cache, chd_key key,
                          const uint16_t *set, int size);

/* The same for any ascending set, through the cache. */
double chd_space_set_score(const chd_space *space, chd_cache *cache, const uint16_t *set, int size);

/* Fills an empty list with a sorted graph and the anchor's edges, sorted. */
chd_status chd_space_anchor(const chd_space *space, const chd_edges *edges, chd_edges *anchored);

/* Puts a graph on the variables into a tree on the vertices, and takes it out again, sorted. */
chd_status chd_space_embed(const chd_space *space, const chd_edges *edges, chd_tree *tree);
chd_status chd_space_extract(const chd_space *space, const chd_tree *tree, chd_edges *edges);

/* The score of an allowed graph from scratch, summed in an order that depends on the graph alone.
 */
chd_status chd_space_score(const chd_space *space, chd_cache *cache, const chd_edges *edges,
                           double *score);

/* One cache for each worker. The caller frees them, also on failure. */
chd_status chd_space_caches(const chd_space *space, int workers, chd_cache **caches);
void chd_caches_free(chd_cache *caches, int workers);

#endif
