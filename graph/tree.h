/* A chordal graph, held as its junction tree and edited one edge at a time.
 *
 * The nodes are the maximal cliques. There is one tree for each connected component, so no
 * separator is empty. A link has two ends, numbered e and e ^ 1, each belonging to one clique. A
 * subset of a clique is a mask: bit i stands for members[i].
 *
 * All the memory a tree can ever need is taken when it is made, so an edit cannot fail. The fields
 * are for reading; only this layer writes them. */
#ifndef CHD_GRAPH_TREE_H
#define CHD_GRAPH_TREE_H

#include "graph/edges.h"
#include "graph/mask.h"

enum {
    CHD_CLIQUE_CAPACITY = 64,
    CHD_NONE = -1
};

typedef struct chd_clique {
    uint64_t stamp; /* new whenever the members change, so that others can cache by it */
    int size;
    int first;                             /* its first end, or CHD_NONE */
    int up;                                /* its end that leads to the root, or CHD_NONE */
    uint16_t members[CHD_CLIQUE_CAPACITY]; /* ascending, then padded with UINT16_MAX */
} chd_clique;

typedef struct chd_end {
    chd_mask separator; /* within its own clique */
    int clique;
    int next, previous; /* among that clique's ends */
    int size;           /* of the separator */
    uint64_t stamp;     /* new whenever the separator changes */
} chd_end;

/* Which numbers are in use: the first `count` of `ids`, a permutation with inverse `places`. */
typedef struct chd_pool {
    int *ids, *places;
    int count;
} chd_pool;

typedef struct chd_tree {
    int vertices;
    size_t edge_count;
    uint64_t clock; /* the latest stamp or mark */
    chd_clique *cliques;
    chd_end *ends;
    int *home; /* for each vertex, some clique that holds it */
    chd_pool live_cliques, live_links;

    uint64_t *marks; /* scratch, one per clique */
    int *trail;      /* scratch, one per clique */
    size_t bytes;    /* of the one block that starts at `cliques` and holds every array */
} chd_tree;

#define CHD_EACH_LINK(end, tree, clique)                                                           \
    for (int(end) = (tree)->cliques[clique].first; (end) != CHD_NONE;                              \
         (end) = (tree)->ends[end].next)

/* A graph with no edges. chd_tree_clear is safe after a failure, and on all zeros. */
chd_status chd_tree_init(chd_tree *tree, int vertices);
void chd_tree_clear(chd_tree *tree);

/* Each needs both trees to have the same number of vertices. */
void chd_tree_copy(chd_tree *to, const chd_tree *from);
void chd_tree_archive(chd_tree *tree, chd_archive *archive);

/* Replaces the graph. Returns CHD_ERROR_GRAPH if it is not chordal, and CHD_ERROR_LIMIT if a clique
 * is too large. */
chd_status chd_tree_assign(chd_tree *tree, const chd_edges *edges);

/* Appends the edges, in no particular order. */
chd_status chd_tree_edges(const chd_tree *tree, chd_edges *edges);

/* Writes the neighbours of v and returns their number. O(degree + links of v's cliques). */
int chd_tree_neighbours(chd_tree *tree, int v, uint16_t *neighbours);

/* The clique at the root of v's component, which names the component until the next edit. */
int chd_tree_root(const chd_tree *tree, int v);

/* Where a pair of vertices lies in the tree. It holds until the next edit. */
typedef struct chd_site {
    int u, v;
    bool is_edge;
    int near_u, near_v; /* the closest cliques that hold u and v: one clique, for an edge */
    chd_mask common;    /* the common neighbours S, within near_u; not for an illegal deletion */
    int exit;           /* the end by which the path leaves near_u, or CHD_NONE */
    int cut;            /* an end between the two cliques whose separator is S, or CHD_NONE */
    bool cut_above_u;   /* whether `cut` lies between near_u and the root */
} chd_site;

/* Returns whether adding or deleting u–v leaves the graph chordal (Frydenberg and Lauritzen 1989;
 * Giudici and Green 1999). It walks only the path between two cliques of u and v. */
bool chd_tree_locate(chd_tree *tree, int u, int v, chd_site *site);

/* Writes the ends by which the path from near_u to near_v leaves each clique, and returns their
 * number: 0 if there is no such path, or if it is longer than `capacity`. */
int chd_tree_path(chd_tree *tree, const chd_site *site, int *ends, int capacity);

/* Adds or deletes a legal edge whose clique fits CHD_CLIQUE_CAPACITY. Flipping the same pair again
 * is always legal, and undoes it. O(links of the cliques touched + length of the path). */
void chd_tree_flip(chd_tree *tree, const chd_site *site);

/* Checks every invariant, slowly. Debug builds do so after each edit. */
bool chd_tree_is_sound(const chd_tree *tree);

/* The clique on the other side of an end. */
static inline int chd_tree_across(const chd_tree *tree, int end) {
    return tree->ends[end ^ 1].clique;
}

/* How many members are below v: its position, if it is one. The padding lets the compiler compare
 * whole blocks at once. */
static inline int chd_clique_rank(const chd_clique *clique, int v) {
    uint16_t below = 0;
    for (const uint16_t *block = clique->members; block < clique->members + clique->size;
         block += 16) {
        for (int i = 0; i < 16; i++) {
            below = (uint16_t)(below + (block[i] < (uint16_t)v));
        }
    }
    return below;
}

/* The mask of v, which is empty if v is not a member. */
static inline chd_mask chd_clique_find(const chd_clique *clique, int v) {
    int position = chd_clique_rank(clique, v) % CHD_CLIQUE_CAPACITY;
    return (chd_mask)(clique->members[position] == v) << position;
}

#endif
