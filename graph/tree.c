/* Making, copying and reading a junction tree. */
#include "graph/tree.h"

#include <assert.h>
#include <stdlib.h>

#include "graph/decomposition.h"
#include "graph/tree_parts.h"

/* A chordal graph has at most one clique per vertex, and an edit briefly needs two more. */
static int capacity(const chd_tree *tree) {
    return tree->vertices + 2;
}

static void remove_everything(chd_tree *tree) {
    for (int i = 0; i < capacity(tree); i++) {
        tree->live_cliques.ids[i] = tree->live_cliques.places[i] = i;
        tree->live_links.ids[i] = tree->live_links.places[i] = i;
    }
    tree->live_cliques.count = tree->live_links.count = 0;
    tree->edge_count = 0;
}

static int add_clique(chd_tree *tree, const uint16_t *members, int size) {
    int id = chd_tree_new_clique(tree);
    tree->cliques[id].size = size;
    for (int i = 0; i < size; i++) {
        tree->cliques[id].members[i] = members[i];
        tree->home[members[i]] = id;
    }
    return id;
}

chd_status chd_tree_init(chd_tree *tree, int vertices) {
    *tree = (chd_tree){.vertices = vertices};
    size_t n = (size_t)capacity(tree);
    tree->bytes =
        n * (sizeof(chd_clique) + 2 * sizeof(chd_end) + sizeof(uint64_t) + 6 * sizeof(int));
    tree->cliques = calloc(1, tree->bytes);
    if (!tree->cliques) {
        return CHD_ERROR_MEMORY;
    }
    tree->ends = (chd_end *)(tree->cliques + n);
    tree->marks = (uint64_t *)(tree->ends + 2 * n);
    tree->home = (int *)(tree->marks + n);
    tree->live_cliques = (chd_pool){tree->home + n, tree->home + 2 * n, 0};
    tree->live_links = (chd_pool){tree->home + 3 * n, tree->home + 4 * n, 0};
    tree->trail = tree->home + 5 * n;

    remove_everything(tree);
    for (int v = 0; v < vertices; v++) {
        add_clique(tree, &(uint16_t){(uint16_t)v}, 1);
    }
    return CHD_OK;
}

void chd_tree_clear(chd_tree *tree) {
    free(tree->cliques);
    *tree = (chd_tree){0};
}

void chd_tree_copy(chd_tree *to, const chd_tree *from) {
    assert(to->vertices == from->vertices);
    memcpy(to->cliques, from->cliques, from->bytes);
    to->edge_count = from->edge_count;
    to->clock = from->clock;
    to->live_cliques.count = from->live_cliques.count;
    to->live_links.count = from->live_links.count;
}

void chd_tree_archive(chd_tree *tree, chd_archive *archive) {
    chd_archive_bytes(archive, tree->cliques, tree->bytes);
    CHD_ARCHIVE(archive, tree->edge_count);
    CHD_ARCHIVE(archive, tree->clock);
    CHD_ARCHIVE(archive, tree->live_cliques.count);
    CHD_ARCHIVE(archive, tree->live_links.count);
}

static void take_parts(chd_tree *tree, const chd_decomposition *decomposition) {
    remove_everything(tree); /* so that part i becomes clique i */
    for (int i = 0; i < decomposition->count; i++) {
        const chd_part *part = &decomposition->parts[i];
        const chd_clique *child = &tree->cliques[add_clique(tree, part->clique, part->clique_size)];
        if (part->parent >= 0) {
            const chd_clique *parent = &tree->cliques[part->parent];
            chd_tree_hang(tree, i, chd_clique_overlap(child, parent), part->parent,
                          chd_clique_overlap(parent, child));
        }
        for (int earlier = part->separator_size; earlier < part->clique_size; earlier++) {
            tree->edge_count += (size_t)earlier;
        }
    }
    assert(chd_tree_is_sound(tree));
}

chd_status chd_tree_assign(chd_tree *tree, const chd_edges *edges) {
    chd_decomposition decomposition = {0};
    chd_status status = chd_decompose(tree->vertices, edges, &decomposition);
    if (!status && chd_largest_clique(&decomposition) > CHD_CLIQUE_CAPACITY) {
        status = CHD_ERROR_LIMIT;
    }
    if (!status) {
        take_parts(tree, &decomposition);
    }
    chd_decomposition_clear(&decomposition);
    return status;
}

/* Each edge is listed by the highest clique that holds it. */
chd_status chd_tree_edges(const chd_tree *tree, chd_edges *edges) {
    for (int i = 0; i < tree->live_cliques.count; i++) {
        const chd_clique *clique = &tree->cliques[tree->live_cliques.ids[i]];
        chd_mask listed = clique->up == CHD_NONE ? 0 : tree->ends[clique->up].separator;
        CHD_EACH_BIT (fresh, chd_mask_full(clique->size) & ~listed) {
            CHD_EACH_BIT (other, listed) {
                if (chd_edges_add(edges, clique->members[fresh], clique->members[other])) {
                    return CHD_ERROR_MEMORY;
                }
            }
            listed |= chd_mask_bit((int)fresh);
        }
    }
    return CHD_OK;
}

int chd_tree_neighbours(chd_tree *tree, int v, uint16_t *neighbours) {
    int count = 0, waiting = 0;
    for (int id = tree->home[v], entry = CHD_NONE;;) {
        const chd_clique *clique = &tree->cliques[id];
        chd_mask own = chd_clique_find(clique, v);
        chd_mask seen = entry == CHD_NONE ? own : tree->ends[entry].separator;
        CHD_EACH_BIT (fresh, chd_mask_full(clique->size) & ~seen) {
            neighbours[count++] = clique->members[fresh];
        }
        CHD_EACH_LINK (end, tree, id) {
            if (end != entry && tree->ends[end].separator & own) {
                tree->trail[waiting++] = end ^ 1;
            }
        }
        if (waiting == 0) {
            return count;
        }
        entry = tree->trail[--waiting];
        id = tree->ends[entry].clique;
    }
}

int chd_tree_root(const chd_tree *tree, int v) {
    int id = tree->home[v];
    while (tree->cliques[id].up != CHD_NONE) {
        id = chd_tree_across(tree, tree->cliques[id].up);
    }
    return id;
}
