#include "search/sample/replica.h"

chd_status chd_replica_init(chd_replica *replica, const chd_space *space, uint64_t seed) {
    *replica = (chd_replica){.chain = chd_chains_new(space, 1, seed),
                             .neighbours = calloc(space->vertices, sizeof *replica->neighbours)};
    chd_status status = chd_matrix_init(&replica->adjacent, space->vertices, &replica->edges);
    replica->scratch = calloc(replica->adjacent.row_words, sizeof *replica->scratch);
    return replica->chain && replica->neighbours && replica->scratch ? status : CHD_ERROR_MEMORY;
}

void chd_replica_clear(chd_replica *replica) {
    for (int v = 0; replica->chain && replica->neighbours && v < replica->chain->tree.vertices;
         v++) {
        free(replica->neighbours[v].items);
    }
    chd_chains_free(replica->chain, 1);
    chd_matrix_clear(&replica->adjacent);
    chd_edges_clear(&replica->edges);
    free(replica->neighbours);
    free(replica->scratch);
    *replica = (chd_replica){0};
}

static void mark_edges(chd_replica *replica, bool joined) {
    for (size_t i = 0; i < replica->edges.count; i++) {
        chd_matrix_join(&replica->adjacent, replica->edges.items[i].u, replica->edges.items[i].v,
                        joined);
    }
}

/* The order of the lists does not change a proposal's chance, but does decide which is drawn. */
void chd_replica_archive(chd_replica *replica, chd_archive *archive) {
    mark_edges(replica, false);
    chd_chain_archive(replica->chain, archive);
    if (chd_archive_edges(archive, &replica->edges)) {
        mark_edges(replica, true);
    }
    for (int v = 0; v < replica->chain->tree.vertices; v++) {
        chd_neighbour_list *list = &replica->neighbours[v];
        size_t count = (size_t)list->count, capacity = (size_t)list->capacity;
        list->items =
            chd_archive_array(archive, list->items, sizeof *list->items, &count, &capacity);
        list->count = (int)count;
        list->capacity = (int)capacity;
    }
}

static bool make_room(chd_neighbour_list *list) {
    if (list->count == list->capacity) {
        int capacity = 2 * list->capacity + 8;
        chd_neighbour *items = realloc(list->items, capacity * sizeof *items);
        if (!items) {
            return false;
        }
        *list = (chd_neighbour_list){items, list->count, capacity};
    }
    return true;
}

static chd_status join(chd_replica *replica, int u, int v) {
    chd_neighbour_list *of_u = &replica->neighbours[u], *of_v = &replica->neighbours[v];
    int edge = (int)replica->edges.count;
    if (!make_room(of_u) || !make_room(of_v) || chd_edges_add(&replica->edges, u, v)) {
        return CHD_ERROR_MEMORY;
    }
    of_u->items[of_u->count++] = (chd_neighbour){v, edge};
    of_v->items[of_v->count++] = (chd_neighbour){u, edge};
    chd_matrix_join(&replica->adjacent, u, v, true);
    return CHD_OK;
}

/* The entry for v among the neighbours of u. New edges, at the end, are the likeliest to go. */
static chd_neighbour *entry_of(const chd_replica *replica, int u, int v) {
    chd_neighbour *entry = &replica->neighbours[u].items[replica->neighbours[u].count - 1];
    while (entry->vertex != v) {
        entry--;
    }
    return entry;
}

/* Returns the place of the edge. */
static int drop_neighbour(chd_replica *replica, int u, int v) {
    chd_neighbour *entry = entry_of(replica, u, v);
    int edge = entry->edge;
    *entry = replica->neighbours[u].items[--replica->neighbours[u].count];
    return edge;
}

static void part(chd_replica *replica, int u, int v) {
    drop_neighbour(replica, u, v);
    int place = drop_neighbour(replica, v, u);
    chd_edge last = replica->edges.items[--replica->edges.count];
    if ((size_t)place < replica->edges.count) {
        replica->edges.items[place] = last;
        entry_of(replica, last.u, last.v)->edge = entry_of(replica, last.v, last.u)->edge = place;
    }
    chd_matrix_join(&replica->adjacent, u, v, false);
}

chd_status chd_replica_assign(chd_replica *replica, const chd_edges *edges) {
    for (; replica->edges.count > 0; replica->edges.count--) {
        chd_edge edge = replica->edges.items[replica->edges.count - 1];
        chd_matrix_join(&replica->adjacent, edge.u, edge.v, false);
        replica->neighbours[edge.u].count = replica->neighbours[edge.v].count = 0;
    }
    chd_edges anchored = {0};
    chd_status status = chd_space_anchor(replica->chain->space, &(chd_edges){0}, &anchored);
    status = status ? status : chd_edges_append(&anchored, edges);
    for (size_t i = 0; i < anchored.count && !status; i++) {
        status = join(replica, anchored.items[i].u, anchored.items[i].v);
    }
    chd_edges_clear(&anchored);
    chd_chain_assign(replica->chain, edges);
    return status ? status : replica->chain->status;
}

void chd_replica_apply(chd_replica *replica, const chd_edge *flips, int count, double gain) {
    chd_chain_apply(replica->chain, flips, (size_t)count, gain);
    for (int i = 0; i < count && !replica->chain->status; i++) {
        if (chd_replica_joins(replica, flips[i].u, flips[i].v)) {
            part(replica, flips[i].u, flips[i].v);
        } else {
            replica->chain->status = join(replica, flips[i].u, flips[i].v);
        }
    }
}
