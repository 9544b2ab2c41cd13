#include "graph/edges.h"

#include <stdlib.h>

#include "base/array.h"

static chd_edge ordered(int u, int v) {
    return (chd_edge){(uint16_t)(u < v ? u : v), (uint16_t)(u < v ? v : u)};
}

static int compare_edges(const void *left, const void *right) {
    const chd_edge *a = left, *b = right;
    return a->u != b->u ? a->u - b->u : a->v - b->v;
}

chd_status chd_edges_add(chd_edges *edges, int u, int v) {
    chd_edge *items = chd_grow(edges->items, sizeof *items, edges->count + 1, &edges->capacity);
    if (!items) {
        return CHD_ERROR_MEMORY;
    }
    edges->items = items;
    edges->items[edges->count++] = ordered(u, v);
    return CHD_OK;
}

chd_status chd_edges_append(chd_edges *edges, const chd_edges *more) {
    chd_status status = CHD_OK;
    for (size_t i = 0; i < more->count && !status; i++) {
        status = chd_edges_add(edges, more->items[i].u, more->items[i].v);
    }
    return status;
}

void chd_edges_sort(chd_edges *edges) {
    if (edges->count == 0) {
        return;
    }
    qsort(edges->items, edges->count, sizeof *edges->items, compare_edges);
    size_t kept = 1;
    for (size_t i = 1; i < edges->count; i++) {
        if (compare_edges(&edges->items[i], &edges->items[kept - 1]) != 0) {
            edges->items[kept++] = edges->items[i];
        }
    }
    edges->count = kept;
}

enum {
    FEW_PAIRS = 16
};

/* Sorts a list that is sorted but for its last few items. */
static void insert_last(chd_edges *edges, size_t count) {
    for (size_t i = edges->count - count; i < edges->count; i++) {
        chd_edge edge = edges->items[i];
        size_t place = i;
        for (; place > 0 && compare_edges(&edges->items[place - 1], &edge) > 0; place--) {
            edges->items[place] = edges->items[place - 1];
        }
        edges->items[place] = edge;
    }
}

chd_status chd_edges_toggle(chd_edges *edges, const chd_edge *pairs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (chd_edges_add(edges, pairs[i].u, pairs[i].v)) {
            return CHD_ERROR_MEMORY;
        }
    }
    if (count == 0) {
        return CHD_OK;
    }
    if (count > FEW_PAIRS) {
        qsort(edges->items, edges->count, sizeof *edges->items, compare_edges);
    } else {
        insert_last(edges, count);
    }
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        if (kept > 0 && compare_edges(&edges->items[i], &edges->items[kept - 1]) == 0) {
            kept--;
        } else {
            edges->items[kept++] = edges->items[i];
        }
    }
    edges->count = kept;
    return CHD_OK;
}

ptrdiff_t chd_edges_find(const chd_edges *edges, int u, int v) {
    if (edges->count == 0) {
        return -1;
    }
    chd_edge key = ordered(u, v);
    const chd_edge *found = bsearch(&key, edges->items, edges->count, sizeof key, compare_edges);
    return found ? found - edges->items : -1;
}

void chd_edges_clear(chd_edges *edges) {
    free(edges->items);
    *edges = (chd_edges){0};
}

bool chd_archive_edges(chd_archive *archive, chd_edges *edges) {
    edges->items = chd_archive_array(archive, edges->items, sizeof *edges->items, &edges->count,
                                     &edges->capacity);
    return !archive->status;
}
