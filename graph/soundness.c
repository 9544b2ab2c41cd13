/* Every invariant of a junction tree, checked from scratch. */
#include "graph/tree_parts.h"

static bool is_live(const chd_pool *pool, int id) {
    return id >= 0 && pool->places[id] < pool->count && pool->ids[pool->places[id]] == id;
}

static bool members_are_sound(const chd_tree *tree, const chd_clique *clique) {
    bool sound = clique->size >= 1 && clique->size <= CHD_CLIQUE_CAPACITY;
    for (int i = 0; sound && i < CHD_CLIQUE_CAPACITY; i++) {
        int v = clique->members[i];
        sound = i >= clique->size ? v == UINT16_MAX
                                  : v < tree->vertices && (i == 0 || clique->members[i - 1] < v);
    }
    return sound;
}

/* Each separator is the overlap of its two cliques, neither empty nor the whole of either, and each
 * link is the way up for exactly one of them. Counts the ends. */
static bool links_are_sound(const chd_tree *tree, int id, int *ends) {
    const chd_clique *clique = &tree->cliques[id];
    int previous = CHD_NONE;
    CHD_EACH_LINK (end, tree, id) {
        const chd_end *own = &tree->ends[end];
        const chd_clique *other = &tree->cliques[chd_tree_across(tree, end)];
        if (!is_live(&tree->live_links, end / 2) ||
            !is_live(&tree->live_cliques, chd_tree_across(tree, end)) || own->clique != id ||
            own->previous != previous || own->separator != chd_clique_overlap(clique, other) ||
            own->size != chd_mask_size(own->separator) || own->size == 0 ||
            own->size == clique->size || (clique->up == end) == (other->up == (end ^ 1))) {
            return false;
        }
        previous = end;
        ++*ends;
    }
    return clique->up == CHD_NONE || tree->ends[clique->up].clique == id;
}

static bool reaches_a_root(const chd_tree *tree, int id) {
    for (int steps = 0; steps < tree->live_cliques.count; steps++) {
        if (tree->cliques[id].up == CHD_NONE) {
            return true;
        }
        id = chd_tree_across(tree, tree->cliques[id].up);
    }
    return false;
}

bool chd_tree_is_sound(const chd_tree *tree) {
    int ends = 0, tops = 0;
    size_t edges = 0;
    for (int i = 0; i < tree->live_cliques.count; i++) {
        int id = tree->live_cliques.ids[i];
        const chd_clique *clique = &tree->cliques[id];
        if (!members_are_sound(tree, clique) || !links_are_sound(tree, id, &ends) ||
            !reaches_a_root(tree, id)) {
            return false;
        }
        int shared = clique->up == CHD_NONE ? 0 : tree->ends[clique->up].size;
        tops += clique->size - shared;
        edges += (size_t)(clique->size * (clique->size - 1) - shared * (shared - 1)) / 2;
    }
    for (int v = 0; v < tree->vertices; v++) {
        if (!is_live(&tree->live_cliques, tree->home[v]) ||
            !chd_clique_find(&tree->cliques[tree->home[v]], v)) {
            return false;
        }
    }
    /* Every vertex is in some clique, so it has at least one highest clique. If there are no more
     * of those than vertices, each vertex's cliques are connected: running intersection. */
    return tops == tree->vertices && ends == 2 * tree->live_links.count &&
           edges == tree->edge_count;
}
