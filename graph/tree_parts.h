/* The steps that edits are made of. Between them the tree's invariants need not hold. */
#ifndef CHD_GRAPH_TREE_PARTS_H
#define CHD_GRAPH_TREE_PARTS_H

#include <string.h>

#include "graph/tree.h"

static inline int chd_pool_take(chd_pool *pool) {
    return pool->ids[pool->count++];
}

static inline void chd_pool_return(chd_pool *pool, int id) {
    int place = pool->places[id], last = pool->ids[--pool->count];
    pool->ids[place] = last;
    pool->places[last] = place;
    pool->ids[pool->count] = id;
    pool->places[id] = pool->count;
}

/* A clique with no members and no links. */
static inline int chd_tree_new_clique(chd_tree *tree) {
    int id = chd_pool_take(&tree->live_cliques);
    chd_clique *clique = &tree->cliques[id];
    clique->stamp = ++tree->clock;
    clique->size = 0;
    clique->first = clique->up = CHD_NONE;
    memset(clique->members, 0xff, sizeof clique->members);
    return id;
}

static inline void chd_tree_attach(chd_tree *tree, int end, int clique, chd_mask separator) {
    chd_end *own = &tree->ends[end];
    own->separator = separator;
    own->clique = clique;
    own->previous = CHD_NONE;
    own->next = tree->cliques[clique].first;
    if (own->next != CHD_NONE) {
        tree->ends[own->next].previous = end;
    }
    tree->cliques[clique].first = end;
}

static inline void chd_tree_detach(chd_tree *tree, int end) {
    const chd_end *own = &tree->ends[end];
    if (own->next != CHD_NONE) {
        tree->ends[own->next].previous = own->previous;
    }
    if (own->previous != CHD_NONE) {
        tree->ends[own->previous].next = own->next;
    } else {
        tree->cliques[own->clique].first = own->next;
    }
}

/* Hangs `child`, a root, from `parent`, and returns the child's end. */
static inline int chd_tree_hang(chd_tree *tree, int child, chd_mask in_child, int parent,
                                chd_mask in_parent) {
    int end = 2 * chd_pool_take(&tree->live_links);
    chd_tree_attach(tree, end, child, in_child);
    chd_tree_attach(tree, end ^ 1, parent, in_parent);
    tree->ends[end].size = tree->ends[end ^ 1].size = chd_mask_size(in_child);
    tree->ends[end].stamp = tree->ends[end ^ 1].stamp = ++tree->clock;
    tree->cliques[child].up = end;
    return end;
}

/* The members of `a` that are also in `b`. */
static inline chd_mask chd_clique_overlap(const chd_clique *a, const chd_clique *b) {
    chd_mask overlap = 0;
    for (int i = 0, j = 0; i < a->size && j < b->size;) {
        int x = a->members[i], y = b->members[j];
        overlap |= (chd_mask)(x == y) << i;
        i += x <= y;
        j += y <= x;
    }
    return overlap;
}

#endif
