#include "search/recombine.h"

#include <stdlib.h>

#include "base/disjoint_sets.h"
#include "graph/decomposition.h"
#include "search/chain.h"

/* One of the two graphs, with the anchor if there is one. */
typedef struct parent {
    chd_edges edges;
    chd_decomposition tree;
    int *top; /* for each vertex, the first part that holds it */
} parent;

typedef struct membership {
    int group, part;
} membership;

/* The groups are sets of elements of the own graph's junction tree. Element 2i is the link above
 * part i, and 2i + 1 is its clique. */
typedef struct crossing {
    const chd_space *space;
    chd_cache *cache;
    parent own, other;
    int *leaders;  /* a union–find forest over the elements; CHD_NONE where the graphs agree */
    bool *adopted; /* by leader */
    int *stamps;   /* for each vertex, the last group found to hold it */
    uint16_t *region;
    membership *memberships;
} crossing;

static bool separator_within(const chd_part *part, const chd_part *above) {
    int i = 0;
    while (i < part->separator_size &&
           chd_set_holds(above->separator, above->separator_size, part->separator[i])) {
        i++;
    }
    return i == part->separator_size;
}

/* Each part hangs as high as it can, so that no path crosses a link that it need not. */
static chd_status describe(const chd_space *space, const chd_edges *edges, parent *graph) {
    graph->top = malloc((size_t)space->vertices * sizeof *graph->top);
    chd_status status =
        graph->top ? chd_space_anchor(space, edges, &graph->edges) : CHD_ERROR_MEMORY;
    status = status ? status : chd_decompose(space->vertices, &graph->edges, &graph->tree);
    chd_part *parts = graph->tree.parts;
    for (int i = 0; !status && i < graph->tree.count; i++) {
        while (parts[i].parent >= 0 && separator_within(&parts[i], &parts[parts[i].parent])) {
            parts[i].parent = parts[parts[i].parent].parent;
        }
    }
    for (int i = graph->tree.count - 1; !status && i >= 0; i--) {
        for (int j = 0; j < parts[i].clique_size; j++) {
            graph->top[parts[i].clique[j]] = i;
        }
    }
    return status;
}

static int leader_of(const crossing *cross, int element) {
    int *leaders = cross->leaders;
    if (leaders[element] == CHD_NONE) {
        leaders[element] = element;
    }
    return chd_find_root(leaders, element);
}

static void unite(const crossing *cross, int a, int b) {
    int leader = leader_of(cross, a);
    cross->leaders[leader_of(cross, b)] = leader;
}

/* The lowest link that an added edge crosses, or the highest clique that a deleted edge breaks. */
static int element_of(const crossing *cross, chd_edge edge, bool is_own) {
    int a = cross->own.top[edge.u], b = cross->own.top[edge.v];
    return 2 * (a > b ? a : b) + is_own;
}

static void unite_path(const crossing *cross, chd_edge edge) {
    int first = element_of(cross, edge, false);
    int at[] = {cross->own.top[edge.u], cross->own.top[edge.v]}, sought[] = {edge.v, edge.u};
    while (at[0] != at[1]) {
        int side = at[1] > at[0];
        const chd_part *part = &cross->own.tree.parts[at[side]];
        if (chd_set_holds(part->clique, part->clique_size, sought[side])) {
            return;
        }
        unite(cross, first, 2 * at[side]);
        at[side] = part->parent;
    }
}

static bool is_complete(const chd_edges *edges, const uint16_t *set, int size) {
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < i; j++) {
            if (chd_edges_find(edges, set[i], set[j]) < 0) {
                return false;
            }
        }
    }
    return true;
}

/* A clique that is complete in both graphs joins no groups, though several may touch it. */
static void find_groups(const crossing *cross) {
    const chd_edges *theirs = &cross->other.edges;
    for (int i = 0; i < 2 * cross->own.tree.count; i++) {
        cross->leaders[i] = CHD_NONE;
    }
    for (size_t i = 0; i < theirs->count; i++) {
        if (chd_edges_find(&cross->own.edges, theirs->items[i].u, theirs->items[i].v) < 0) {
            unite_path(cross, theirs->items[i]);
        }
    }
    for (int i = 0; i < cross->own.tree.count; i++) {
        const chd_part *part = &cross->own.tree.parts[i];
        if (!is_complete(theirs, part->clique, part->clique_size)) {
            leader_of(cross, 2 * i + 1);
            if (cross->leaders[2 * i] != CHD_NONE ||
                !is_complete(theirs, part->separator, part->separator_size)) {
                unite(cross, 2 * i, 2 * i + 1);
            }
        }
        if (cross->leaders[2 * i] != CHD_NONE && part->parent >= 0 &&
            cross->leaders[2 * part->parent + 1] != CHD_NONE) {
            unite(cross, 2 * i, 2 * part->parent + 1);
        }
    }
}

/* The score of the subgraph induced by a group's region: each vertex given its earlier neighbours
 * there, for a perfect ordering stays perfect in a subgraph. */
static double induced_score(const crossing *cross, const parent *graph, int group, int count) {
    double score = 0;
    for (int i = 0; i < count; i++) {
        int v = cross->region[i], size = 0, given = 0;
        const chd_part *part = &graph->tree.parts[graph->top[v]];
        uint16_t family[CHD_CLIQUE_CAPACITY], parents[CHD_CLIQUE_CAPACITY];
        for (int j = 0; j < part->clique_size; j++) {
            uint16_t w = part->clique[j];
            if (cross->stamps[w] == group && (graph->top[w] < graph->top[v] || w <= v)) {
                family[size++] = parents[given] = w;
                given += w != v;
            }
        }
        score += chd_space_set_score(cross->space, cross->cache, family, size) -
                 chd_space_set_score(cross->space, cross->cache, parents, given) +
                 given * cross->space->edge_prior;
    }
    return score;
}

static int by_group(const void *left, const void *right) {
    const membership *a = left, *b = right;
    return a->group != b->group ? a->group - b->group : a->part - b->part;
}

/* Lists the cliques of each group, which include both ends of its links. Returns the length. */
static int list_memberships(const crossing *cross) {
    int count = 0;
    for (int element = 0; element < 2 * cross->own.tree.count; element++) {
        if (cross->leaders[element] != CHD_NONE) {
            int group = leader_of(cross, element),
                above = cross->own.tree.parts[element / 2].parent;
            cross->memberships[count++] = (membership){group, element / 2};
            if (element % 2 == 0 && above >= 0) {
                cross->memberships[count++] = (membership){group, above};
            }
        }
    }
    qsort(cross->memberships, (size_t)count, sizeof(membership), by_group);
    return count;
}

static void score_groups(const crossing *cross) {
    for (int v = 0; v < cross->space->vertices; v++) {
        cross->stamps[v] = CHD_NONE;
    }
    for (int i = 0, count = list_memberships(cross); i < count;) {
        int group = cross->memberships[i].group, size = 0;
        for (; i < count && cross->memberships[i].group == group; i++) {
            const chd_part *part = &cross->own.tree.parts[cross->memberships[i].part];
            for (int j = 0; j < part->clique_size; j++) {
                if (cross->stamps[part->clique[j]] != group) {
                    cross->stamps[part->clique[j]] = group;
                    cross->region[size++] = part->clique[j];
                }
            }
        }
        cross->adopted[group] = induced_score(cross, &cross->other, group, size) >
                                induced_score(cross, &cross->own, group, size) + CHD_NEGLIGIBLE;
    }
}

static chd_status list_adopted(const crossing *cross, bool is_own, chd_edges *flips) {
    const chd_edges *from = is_own ? &cross->own.edges : &cross->other.edges;
    const chd_edges *against = is_own ? &cross->other.edges : &cross->own.edges;
    for (size_t i = 0; i < from->count; i++) {
        chd_edge edge = from->items[i];
        if (cross->adopted[leader_of(cross, element_of(cross, edge, is_own))] &&
            chd_edges_find(against, edge.u, edge.v) < 0 && chd_edges_add(flips, edge.u, edge.v)) {
            return CHD_ERROR_MEMORY;
        }
    }
    return CHD_OK;
}

static void clear_parent(parent *graph) {
    chd_edges_clear(&graph->edges);
    chd_decomposition_clear(&graph->tree);
    free(graph->top);
}

chd_status chd_recombine(const chd_space *space, chd_cache *cache, chd_edges *own,
                         const chd_edges *other) {
    size_t n = (size_t)space->vertices;
    crossing cross = {space,
                      cache,
                      .leaders = malloc(2 * n * sizeof(int)),
                      .adopted = calloc(2 * n, sizeof(bool)),
                      .stamps = malloc(n * sizeof(int)),
                      .region = malloc(n * sizeof(uint16_t)),
                      .memberships = malloc(3 * n * sizeof(membership))};
    bool allocated =
        cross.leaders && cross.adopted && cross.stamps && cross.region && cross.memberships;
    chd_status status = allocated ? describe(space, own, &cross.own) : CHD_ERROR_MEMORY;
    status = status ? status : describe(space, other, &cross.other);
    chd_edges flips = {0};
    if (!status) {
        find_groups(&cross);
        score_groups(&cross);
        status = list_adopted(&cross, true, &flips);
    }
    status = status ? status : list_adopted(&cross, false, &flips);
    status = status ? status : chd_edges_toggle(own, flips.items, flips.count);
    chd_edges_clear(&flips);
    clear_parent(&cross.own);
    clear_parent(&cross.other);
    free(cross.leaders);
    free(cross.adopted);
    free(cross.stamps);
    free(cross.region);
    free(cross.memberships);
    return status;
}
