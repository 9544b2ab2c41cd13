#include "search/sample/walker.h"

chd_status chd_walker_init(chd_walker *walker, const chd_space *space, uint64_t seed) {
    *walker = (chd_walker){.chain = chd_chains_new(space, 1, seed),
                           .neighbours = calloc(space->vertices, sizeof *walker->neighbours)};
    chd_status status = chd_matrix_init(&walker->adjacent, space->vertices, &walker->edges);
    walker->scratch = calloc(walker->adjacent.row_words, sizeof *walker->scratch);
    return walker->chain && walker->neighbours && walker->scratch ? status : CHD_ERROR_MEMORY;
}

void chd_walker_clear(chd_walker *walker) {
    for (int v = 0; walker->chain && walker->neighbours && v < walker->chain->tree.vertices; v++) {
        free(walker->neighbours[v].items);
    }
    chd_chains_free(walker->chain, 1);
    chd_matrix_clear(&walker->adjacent);
    chd_edges_clear(&walker->edges);
    free(walker->neighbours);
    free(walker->scratch);
    *walker = (chd_walker){0};
}

static void mark_edges(chd_walker *walker, bool joined) {
    for (size_t i = 0; i < walker->edges.count; i++) {
        chd_matrix_join(&walker->adjacent, walker->edges.items[i].u, walker->edges.items[i].v,
                        joined);
    }
}

/* The order of the lists does not change a proposal's chance, but does decide which is drawn. */
void chd_walker_archive(chd_walker *walker, chd_archive *archive) {
    mark_edges(walker, false);
    chd_chain_archive(walker->chain, archive);
    if (chd_archive_edges(archive, &walker->edges)) {
        mark_edges(walker, true);
    }
    for (int v = 0; v < walker->chain->tree.vertices; v++) {
        chd_neighbours *list = &walker->neighbours[v];
        size_t count = (size_t)list->count, capacity = (size_t)list->capacity;
        list->items =
            chd_archive_array(archive, list->items, sizeof *list->items, &count, &capacity);
        list->count = (int)count;
        list->capacity = (int)capacity;
    }
}

static bool make_room(chd_neighbours *list) {
    if (list->count == list->capacity) {
        int capacity = 2 * list->capacity + 8;
        chd_neighbour *items = realloc(list->items, capacity * sizeof *items);
        if (!items) {
            return false;
        }
        *list = (chd_neighbours){items, list->count, capacity};
    }
    return true;
}

static chd_status join(chd_walker *walker, int u, int v) {
    chd_neighbours *of_u = &walker->neighbours[u], *of_v = &walker->neighbours[v];
    int edge = (int)walker->edges.count;
    if (!make_room(of_u) || !make_room(of_v) || chd_edges_add(&walker->edges, u, v)) {
        return CHD_ERROR_MEMORY;
    }
    of_u->items[of_u->count++] = (chd_neighbour){v, edge};
    of_v->items[of_v->count++] = (chd_neighbour){u, edge};
    chd_matrix_join(&walker->adjacent, u, v, true);
    return CHD_OK;
}

/* The entry for v among the neighbours of u. New edges, at the end, are the likeliest to go. */
static chd_neighbour *entry_of(const chd_walker *walker, int u, int v) {
    chd_neighbour *entry = &walker->neighbours[u].items[walker->neighbours[u].count - 1];
    while (entry->vertex != v) {
        entry--;
    }
    return entry;
}

/* Returns the place of the edge. */
static int drop_neighbour(chd_walker *walker, int u, int v) {
    chd_neighbour *entry = entry_of(walker, u, v);
    int edge = entry->edge;
    *entry = walker->neighbours[u].items[--walker->neighbours[u].count];
    return edge;
}

static void part(chd_walker *walker, int u, int v) {
    drop_neighbour(walker, u, v);
    int place = drop_neighbour(walker, v, u);
    chd_edge last = walker->edges.items[--walker->edges.count];
    if ((size_t)place < walker->edges.count) {
        walker->edges.items[place] = last;
        entry_of(walker, last.u, last.v)->edge = entry_of(walker, last.v, last.u)->edge = place;
    }
    chd_matrix_join(&walker->adjacent, u, v, false);
}

chd_status chd_walker_assign(chd_walker *walker, const chd_edges *edges) {
    for (; walker->edges.count > 0; walker->edges.count--) {
        chd_edge edge = walker->edges.items[walker->edges.count - 1];
        chd_matrix_join(&walker->adjacent, edge.u, edge.v, false);
        walker->neighbours[edge.u].count = walker->neighbours[edge.v].count = 0;
    }
    chd_edges anchored = {0};
    chd_status status = chd_space_anchor(walker->chain->space, &(chd_edges){0}, &anchored);
    status = status ? status : chd_edges_append(&anchored, edges);
    for (size_t i = 0; i < anchored.count && !status; i++) {
        status = join(walker, anchored.items[i].u, anchored.items[i].v);
    }
    chd_edges_clear(&anchored);
    chd_chain_assign(walker->chain, edges);
    return status ? status : walker->chain->status;
}

void chd_walker_apply(chd_walker *walker, const chd_edge *flips, int count, double gain) {
    chd_chain_apply(walker->chain, flips, (size_t)count, gain);
    for (int i = 0; i < count && !walker->chain->status; i++) {
        if (chd_walker_joins(walker, flips[i].u, flips[i].v)) {
            part(walker, flips[i].u, flips[i].v);
        } else {
            walker->chain->status = join(walker, flips[i].u, flips[i].v);
        }
    }
}
