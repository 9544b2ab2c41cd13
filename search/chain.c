#include "search/chain.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As many as the tree has room for cliques, and as many again for links. */
static size_t term_count(const chd_space *space) {
    return 2 * ((size_t)space->vertices + 2);
}

static chd_status init_chain(chd_chain *chain, const chd_space *space, chd_random random) {
    size_t capacity = 16 * (size_t)space->vertices + 256;
    *chain = (chd_chain){
        .space = space,
        .random = random,
        .clique_terms = calloc(term_count(space), sizeof(chd_term)),
        .score = -INFINITY,
        .best = {.score = -INFINITY,
                 .journal = malloc(capacity * sizeof(chd_edge)),
                 .capacity = capacity,
                 .is_written = true},
    };
    if (!chain->clique_terms || !chain->best.journal) {
        return CHD_ERROR_MEMORY;
    }
    chain->link_terms = chain->clique_terms + term_count(space) / 2;
    return chd_tree_init(&chain->tree, space->vertices);
}

chd_chain *chd_chains_new(const chd_space *space, int count, uint64_t seed) {
    chd_chain *chains = aligned_alloc(_Alignof(chd_chain), (size_t)count * sizeof *chains);
    for (int i = 0; chains && i < count; i++) {
        if (init_chain(&chains[i], space, chd_random_stream(seed, (uint64_t)i))) {
            chd_chains_free(chains, i + 1);
            return NULL;
        }
    }
    return chains;
}

void chd_chains_free(chd_chain *chains, int count) {
    for (int i = 0; chains && i < count; i++) {
        chd_tree_clear(&chains[i].tree);
        free(chains[i].clique_terms);
        free(chains[i].best.journal);
        chd_edges_clear(&chains[i].best.edges);
    }
    free(chains);
}

static void note_status(chd_chain *chain, chd_status status) {
    chain->status = chain->status ? chain->status : status;
}

const chd_edges *chd_chain_best(chd_chain *chain) {
    chd_record *best = &chain->best;
    if (!best->is_written) {
        note_status(chain, chd_space_extract(chain->space, &chain->tree, &best->edges));
        note_status(chain, chd_edges_toggle(&best->edges, best->journal, best->length));
        best->is_written = true;
    }
    return &best->edges;
}

static void note_score(chd_chain *chain) {
    if (chain->score > chain->best.score + CHD_NEGLIGIBLE) {
        chain->best.score = chain->score;
        chain->best.length = 0;
        chain->best.is_written = false;
    }
}

void chd_chain_rescore(chd_chain *chain) {
    const chd_tree *tree = &chain->tree;
    double score =
        (double)(tree->edge_count - chain->space->anchor_edges) * chain->space->edge_prior;
    for (int i = 0; i < tree->live_cliques.count; i++) {
        int id = tree->live_cliques.ids[i], up = tree->cliques[id].up;
        score += chd_clique_term(chain, id)->score -
                 (up == CHD_NONE ? 0 : chd_separator_term(chain, up)->score);
    }
    chain->score = score;
}

void chd_chain_assign(chd_chain *chain, const chd_edges *edges) {
    chd_chain_best(chain);
    note_status(chain, chd_space_embed(chain->space, edges, &chain->tree));
    chd_chain_rescore(chain);
    note_score(chain);
}

void chd_chain_restart(chd_chain *chain) {
    const chd_edges *best = chd_chain_best(chain);
    chain->best.score = -INFINITY;
    chd_chain_assign(chain, best);
}

void chd_chain_copy(chd_chain *chain, const chd_chain *from) {
    chd_chain_best(chain);
    chd_tree_copy(&chain->tree, &from->tree);
    memcpy(chain->clique_terms, from->clique_terms, term_count(chain->space) * sizeof(chd_term));
    chain->score = from->score;
    note_score(chain);
}

void chd_chain_archive(chd_chain *chain, chd_archive *archive) {
    chd_record *best = &chain->best;
    chd_archive_note(archive, chain->status);
    CHD_ARCHIVE(archive, chain->random);
    CHD_ARCHIVE(archive, chain->focus);
    CHD_ARCHIVE(archive, chain->score);
    chd_tree_archive(&chain->tree, archive);
    CHD_ARCHIVE(archive, best->score);
    CHD_ARCHIVE(archive, best->is_written);
    if (best->is_written) {
        chd_archive_edges(archive, &best->edges);
    } else if (chd_archive_count(archive, &best->length, best->capacity)) {
        chd_archive_bytes(archive, best->journal, best->length * sizeof *best->journal);
    }
    if (archive->is_loading) { /* their stamps are of another tree */
        memset(chain->clique_terms, 0, term_count(chain->space) * sizeof(chd_term));
    }
}

void chd_chain_apply(chd_chain *chain, const chd_edge *flips, size_t count, double gain) {
    chd_record *best = &chain->best;
    if (!best->is_written && best->length + count > best->capacity) {
        chd_chain_best(chain);
    }
    for (size_t i = 0; i < count; i++) {
        chd_site site;
        bool legal = chd_tree_locate(&chain->tree, flips[i].u, flips[i].v, &site);
        assert(legal);
        (void)legal;
        chd_tree_flip(&chain->tree, &site);
        if (!best->is_written) {
            best->journal[best->length++] = flips[i];
        }
    }
    chain->score += gain;
    note_score(chain);
}

static bool flip_if_legal(chd_tree *tree, chd_edge pair) {
    chd_site site;
    bool legal = chd_tree_locate(tree, pair.u, pair.v, &site) &&
                 chd_mask_size(site.common) + 2 <= CHD_CLIQUE_CAPACITY;
    if (legal) {
        chd_tree_flip(tree, &site);
    }
    return legal;
}

double chd_chain_try(chd_chain *chain, const chd_edge *flips, size_t count) {
    double before = chain->score, gain = -INFINITY;
    size_t made = 0;
    while (made < count && flip_if_legal(&chain->tree, flips[made])) {
        made++;
    }
    if (made == count) {
        chd_chain_rescore(chain);
        gain = isfinite(chain->score) ? chain->score - before : -INFINITY;
    }
    while (made > 0) {
        flip_if_legal(&chain->tree, flips[--made]);
    }
    chain->score = before;
    return gain;
}

double chd_chain_evaluate(chd_chain *chain, chd_key key, const chd_subset *subset) {
    uint16_t set[2 * CHD_CLIQUE_CAPACITY];
    int size = 0;
    CHD_EACH_BIT (i, subset->mask) {
        set[size++] = subset->clique->members[i];
    }
    for (int i = 0; i < subset->extra_count; i++) {
        int place = size++;
        for (; place > 0 && set[place - 1] > subset->extra[i]; place--) {
            set[place] = set[place - 1];
        }
        set[place] = subset->extra[i];
    }
    return chd_space_evaluate(chain->space, chain->cache, key, set, size);
}

static double recall(chd_chain *chain, chd_key key, int size, const chd_subset *subset) {
    const double *known = chd_cache_find(chain->cache, key, size);
    return known ? *known : chd_chain_evaluate(chain, key, subset);
}

double chd_chain_update(chd_chain *chain, chd_key key, int size, const chd_subset *subset) {
    const chd_clique *clique = subset->clique;
    chd_nearby_set set = {clique->members, clique->size,
                          chd_mask_full(clique->size) & ~subset->mask, CHD_NONE};
    int gained = 0;
    for (int i = 0; i < subset->extra_count; i++) {
        chd_mask member = chd_clique_find(clique, subset->extra[i]);
        set.lost &= ~member;
        set.gained = member ? set.gained : subset->extra[i];
        gained += !member;
    }
    double score = gained <= 1 && size <= chain->space->largest_clique
                       ? chd_nearby_score(chain->cache->evaluator, &set, size)
                       : NAN;
    return isnan(score) ? recall(chain, key, size, subset) : score;
}

static chd_key key_of(const chd_chain *chain, const chd_clique *clique, chd_mask mask) {
    chd_key key = {{0}};
    CHD_EACH_BIT (i, mask) {
        key = chd_chain_toggle(chain, key, clique->members[i]);
    }
    return key;
}

void chd_chain_renew(chd_chain *chain, chd_term *term, uint64_t stamp, int clique, chd_mask mask) {
    chd_subset subset = {&chain->tree.cliques[clique], mask, NULL, 0};
    term->key = key_of(chain, subset.clique, mask);
    term->score = recall(chain, term->key, chd_mask_size(mask), &subset);
    term->stamp = stamp;
}

double chd_chain_gain(chd_chain *chain, const chd_site *site) {
    const chd_clique *clique = &chain->tree.cliques[site->near_u];
    const uint16_t pair[] = {(uint16_t)site->u, (uint16_t)site->v};
    chd_mask given = site->common;
    int size = chd_mask_size(given);
    chd_key key = key_of(chain, clique, given), with_u = chd_chain_toggle(chain, key, site->u);

    double both = chd_chain_lookup(chain, chd_chain_toggle(chain, with_u, site->v), size + 2,
                                   (chd_subset){clique, given, pair, 2});
    if (both == -INFINITY) {
        return both;
    }
    double gain = both + chd_chain_lookup(chain, key, size, (chd_subset){clique, given, pair, 0}) -
                  chd_chain_lookup(chain, with_u, size + 1, (chd_subset){clique, given, pair, 1}) -
                  chd_chain_lookup(chain, chd_chain_toggle(chain, key, site->v), size + 1,
                                   (chd_subset){clique, given, pair + 1, 1}) +
                  chain->space->edge_prior;
    return site->is_edge ? -gain : gain;
}

double chd_chain_bytes(int variables) {
    double tree = sizeof(chd_clique) + 2 * sizeof(chd_end) + 32, journal = 16 * sizeof(chd_edge);
    return (variables + 16.0) * (tree + 2 * sizeof(chd_term) + journal + 4 * CHD_EDGE_BYTES);
}
