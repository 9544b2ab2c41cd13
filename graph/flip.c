/* Adding and deleting an edge by a local edit of the junction tree. */
#include <assert.h>

#include "graph/tree_parts.h"

static void remove_link(chd_tree *tree, int end) {
    chd_tree_detach(tree, end);
    chd_tree_detach(tree, end ^ 1);
    chd_pool_return(&tree->live_links, end / 2);
}

static void make_root(chd_tree *tree, int id) {
    for (int toward_root = CHD_NONE;;) {
        int up = tree->cliques[id].up;
        tree->cliques[id].up = toward_root;
        if (up == CHD_NONE) {
            return;
        }
        toward_root = up ^ 1;
        id = tree->ends[toward_root].clique;
    }
}

/* The clique of `end` lies wholly in the clique across it, which takes over its links. */
static void absorb(chd_tree *tree, int end) {
    int gone = tree->ends[end].clique, keeper = chd_tree_across(tree, end);
    chd_clique *clique = &tree->cliques[gone];
    chd_mask from = tree->ends[end].separator, to = tree->ends[end ^ 1].separator;
    if (clique->up != end) {
        tree->cliques[keeper].up = clique->up;
    }
    remove_link(tree, end);
    for (int moved = clique->first, next = 0; moved != CHD_NONE; moved = next) {
        next = tree->ends[moved].next;
        chd_tree_attach(tree, moved, keeper, chd_mask_carry(tree->ends[moved].separator, from, to));
    }
    for (int i = 0; i < clique->size; i++) {
        int *home = &tree->home[clique->members[i]];
        *home = *home == gone ? keeper : *home;
    }
    chd_pool_return(&tree->live_cliques, gone);
}

static void absorb_unless_maximal(chd_tree *tree, int id) {
    CHD_EACH_LINK (end, tree, id) {
        if (tree->ends[end].size == tree->cliques[id].size) {
            absorb(tree, end);
            return;
        }
    }
}

static void insert_member(chd_clique *clique, int v) {
    int i = clique->size++;
    for (; i > 0 && clique->members[i - 1] > v; i--) {
        clique->members[i] = clique->members[i - 1];
    }
    clique->members[i] = (uint16_t)v;
}

/* A new clique with the members `kept` of another. */
static int clique_from(chd_tree *tree, int source, chd_mask kept) {
    int id = chd_tree_new_clique(tree);
    chd_clique *clique = &tree->cliques[id];
    CHD_EACH_BIT (i, kept) {
        clique->members[clique->size++] = tree->cliques[source].members[i];
    }
    return id;
}

/* Cutting the path at S leaves two trees. The new clique S+u+v joins them again, between the
 * cliques nearest u and v, and absorbs either of those that it holds. */
static void add_edge(chd_tree *tree, const chd_site *site) {
    assert(chd_mask_size(site->common) + 2 <= CHD_CLIQUE_CAPACITY);
    if (site->cut != CHD_NONE) {
        tree->cliques[tree->ends[site->cut].clique].up = CHD_NONE;
        remove_link(tree, site->cut);
    }
    int middle = clique_from(tree, site->near_u, site->common);
    chd_clique *joint = &tree->cliques[middle];
    insert_member(joint, site->u);
    insert_member(joint, site->v);
    assert(joint->size >= 2 && joint->size <= CHD_CLIQUE_CAPACITY);

    bool u_below = site->cut_above_u;
    int lower = u_below ? site->near_u : site->near_v, upper = site->near_u + site->near_v - lower;
    chd_mask all = chd_mask_full(joint->size);
    chd_mask with_lower = all & ~chd_clique_find(joint, u_below ? site->v : site->u);
    chd_mask with_upper = all & ~chd_clique_find(joint, u_below ? site->u : site->v);
    make_root(tree, lower);
    int lower_end = chd_tree_hang(tree, lower, chd_clique_overlap(&tree->cliques[lower], joint),
                                  middle, with_lower);
    int upper_end = 1 ^ chd_tree_hang(tree, middle, with_upper, upper,
                                      chd_clique_overlap(&tree->cliques[upper], joint));
    if (tree->ends[lower_end].size == tree->cliques[lower].size) {
        absorb(tree, lower_end);
    }
    if (tree->ends[upper_end].size == tree->cliques[upper].size) {
        absorb(tree, upper_end);
    }
    tree->edge_count++;
}

/* The one clique S+u+v splits into S+u and S+v, which share out its links. */
static void delete_edge(chd_tree *tree, const chd_site *site) {
    int with_u = site->near_u;
    chd_clique *clique = &tree->cliques[with_u];
    int at_u = chd_clique_rank(clique, site->u), at_v = chd_clique_rank(clique, site->v);
    int with_v = clique_from(tree, with_u, site->common | chd_mask_bit(at_v));
    tree->home[site->v] = with_v;

    for (int end = clique->first, next = 0; end != CHD_NONE; end = next) {
        chd_mask separator = tree->ends[end].separator;
        next = tree->ends[end].next;
        if (separator & chd_mask_bit(at_v)) {
            chd_tree_detach(tree, end);
            chd_tree_attach(tree, end, with_v, chd_mask_without(separator, at_u));
        } else {
            tree->ends[end].separator = chd_mask_without(separator, at_v);
        }
    }
    for (int i = at_v + 1; i < clique->size; i++) {
        clique->members[i - 1] = clique->members[i];
    }
    clique->members[--clique->size] = UINT16_MAX;
    clique->stamp = ++tree->clock;

    bool root_beyond_v = clique->up != CHD_NONE && tree->ends[clique->up].clique == with_v;
    if (root_beyond_v) {
        tree->cliques[with_v].up = clique->up;
        clique->up = CHD_NONE;
    }
    chd_mask in_u = chd_mask_without(site->common, at_v),
             in_v = chd_mask_without(site->common, at_u);
    if (site->common && root_beyond_v) {
        chd_tree_hang(tree, with_u, in_u, with_v, in_v);
    } else if (site->common) {
        chd_tree_hang(tree, with_v, in_v, with_u, in_u);
    }
    absorb_unless_maximal(tree, with_u);
    absorb_unless_maximal(tree, with_v);
    tree->edge_count--;
}

void chd_tree_flip(chd_tree *tree, const chd_site *site) {
    if (site->is_edge) {
        delete_edge(tree, site);
    } else {
        add_edge(tree, site);
    }
    assert(chd_tree_is_sound(tree));
}
