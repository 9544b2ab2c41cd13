/* One walk through the space of graphs: where it is, its score there, and the best it has seen. */
#ifndef CHD_SEARCH_CHAIN_H
#define CHD_SEARCH_CHAIN_H

#include "base/random.h"
#include "search/space.h"

/* Gains smaller than this are rounding error. */
#define CHD_NEGLIGIBLE 1e-7

/* Scores closer than this, summed by different routes, count as equal. */
#define CHD_SAME_SCORE 1e-4

/* A clique's or a separator's part in the score, valid while the stamp matches the tree's. */
typedef struct chd_term {
    chd_key key;
    double score;
    uint64_t stamp;
} chd_term;

/* The best graph is kept as the flips made since the chain left it, so a new record costs nothing.
 * Only when that journal fills is the graph written out. */
typedef struct chd_record {
    double score;
    chd_edge *journal;
    size_t length, capacity;
    bool is_written;
    chd_edges edges; /* sorted; valid if is_written */
} chd_record;

/* Where proposals of one kind are being made, and for how many more. */
typedef struct chd_focus {
    int place, left;
} chd_focus;

typedef struct chd_chain {
    _Alignas(
        64) const chd_space *space; /* borrowed; aligned so that no threads share a cache line */
    chd_cache *cache;               /* borrowed from whichever thread is advancing the chain */
    chd_random random;
    struct {
        chd_focus clique, link, variable;
    } focus;
    chd_tree tree;
    chd_term *clique_terms, *link_terms;
    double score;
    chd_record best;
    chd_status status; /* the first failure, after which the record is not to be trusted */
} chd_chain;

/* An array of chains, each with a random stream of its own; NULL if memory runs out. A chain has no
 * graph until it has been given a cache, and then one by chd_chain_assign or chd_chain_copy. */
chd_chain *chd_chains_new(const chd_space *space, int count, uint64_t seed);
void chd_chains_free(chd_chain *chains, int count);

/* Each jumps to another graph, and keeps the record and the random stream. */
void chd_chain_assign(chd_chain *chain, const chd_edges *edges);
void chd_chain_copy(chd_chain *chain, const chd_chain *from);

/* After a change of scorer: moves to the best graph, and scores it afresh as the record. */
void chd_chain_restart(chd_chain *chain);

/* All of the chain but its cache. */
void chd_chain_archive(chd_chain *chain, chd_archive *archive);

/* Sums the score afresh, which sheds the rounding error of many small changes. */
void chd_chain_rescore(chd_chain *chain);

/* Flips each pair in turn, all of which must be legal, for a known total gain. */
void chd_chain_apply(chd_chain *chain, const chd_edge *flips, size_t count, double gain);

/* What flipping each pair in turn would gain: −∞ if that is not legal, or leads to a clique
 * that is not allowed. The graph stays as it is, but its tree may not. O(cliques). */
double chd_chain_try(chd_chain *chain, const chd_edge *flips, size_t count);

/* The best graph seen, which the chain owns until it next moves. */
const chd_edges *chd_chain_best(chd_chain *chain);

/* The gain of the legal flip at a site: −∞ or NaN if its clique is not allowed. */
double chd_chain_gain(chd_chain *chain, const chd_site *site);

/* ---- Scoring sets near the present graph. Inline, for these are the hot loop. ---- */

/* Some members of a clique, and some vertices from outside it. */
typedef struct chd_subset {
    const chd_clique *clique;
    chd_mask mask;
    const uint16_t *extra;
    int extra_count;
} chd_subset;

double chd_chain_evaluate(chd_chain *chain, chd_key key, const chd_subset *subset);
void chd_chain_renew(chd_chain *chain, chd_term *term, uint64_t stamp, int clique, chd_mask mask);

/* f of a large subset of a clique. Its last bits depend on the clique, so it is never cached. */
double chd_chain_update(chd_chain *chain, chd_key key, int size, const chd_subset *subset);

/* f of a subset whose key and size are known. */
static inline double chd_chain_lookup(chd_chain *chain, chd_key key, int size, chd_subset subset) {
    if (subset.clique && size >= chain->space->min_updated) {
        return chd_chain_update(chain, key, size, &subset);
    }
    const double *known = chd_cache_find(chain->cache, key, size);
    return known ? *known : chd_chain_evaluate(chain, key, &subset);
}

static inline chd_key chd_chain_toggle(const chd_chain *chain, chd_key key, int v) {
    return chd_key_toggle(key, chain->space->keys[v]);
}

static inline const chd_term *chd_clique_term(chd_chain *chain, int id) {
    const chd_clique *clique = &chain->tree.cliques[id];
    chd_term *term = &chain->clique_terms[id];
    if (term->stamp != clique->stamp) {
        chd_chain_renew(chain, term, clique->stamp, id, chd_mask_full(clique->size));
    }
    return term;
}

static inline const chd_term *chd_separator_term(chd_chain *chain, int end) {
    const chd_end *own = &chain->tree.ends[end];
    chd_term *term = &chain->link_terms[end >> 1];
    if (term->stamp != own->stamp) {
        chd_chain_renew(chain, term, own->stamp, own->clique, own->separator);
    }
    return term;
}

/* For estimates of memory, a graph is taken to have four edges a variable. */
#define CHD_EDGE_BYTES (4.0 * sizeof(chd_edge))
double chd_chain_bytes(int variables);

#endif
