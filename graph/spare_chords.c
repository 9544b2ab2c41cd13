/* A completion is minimal once no single chord can go (Rose, Tarjan and Lueker 1976). */
#include "graph/bit_matrix.h"
#include "graph/completion.h"

/* An edge can go when its common neighbours are complete and, if both its ends are discrete, are
 * all discrete too. */
static bool is_spare(const chd_bit_matrix *graph, const bool *is_discrete, chd_edge edge,
                     uint16_t *common) {
    int size = chd_matrix_list_common(graph, edge.u, edge.v, common);
    for (int i = 0; i < size; i++) {
        if (is_discrete[edge.u] && is_discrete[edge.v] && !is_discrete[common[i]]) {
            return false;
        }
        for (int j = 0; j < i; j++) {
            if (!chd_matrix_has(graph, common[i], common[j])) {
                return false;
            }
        }
    }
    return true;
}

chd_status chd_drop_spare_chords(const chd_completion_rules *rules, const chd_edges *edges,
                                 chd_edges *completed) {
    chd_bit_matrix graph = {0};
    uint16_t *common = calloc((size_t)rules->vertices + 1, sizeof *common);
    chd_status status =
        common ? chd_matrix_init(&graph, rules->vertices, completed) : CHD_ERROR_MEMORY;
    for (size_t before = 0; !status && completed->count != before;) {
        before = completed->count;
        completed->count = 0;
        for (size_t i = 0; i < before; i++) {
            chd_edge edge = completed->items[i];
            if (chd_edges_find(edges, edge.u, edge.v) < 0 &&
                is_spare(&graph, rules->is_discrete, edge, common)) {
                chd_matrix_join(&graph, edge.u, edge.v, false);
            } else {
                completed->items[completed->count++] = edge;
            }
        }
    }
    chd_matrix_clear(&graph);
    free(common);
    return status;
}
