#include "search/sample/mode_table.h"

#include <math.h>

#include "base/order.h"

chd_status chd_mode_table_extend(chd_mode_table *mode_table, const chd_top_graphs *found) {
    chd_top_graphs *set = &mode_table->set;
    if (!mode_table->cumulative) {
        mode_table->cumulative = calloc(set->capacity + 1, sizeof *mode_table->cumulative);
    }
    chd_status status =
        mode_table->cumulative ? chd_top_graphs_merge(set, found) : CHD_ERROR_MEMORY;
    double sum = 0;
    for (size_t i = 0; !status && i < set->count; i++) {
        mode_table->cumulative[i] = sum += exp(set->graphs[i].score - set->graphs[0].score);
    }
    return status;
}

void chd_mode_table_clear(chd_mode_table *mode_table) {
    chd_top_graphs_clear(&mode_table->set);
    free(mode_table->cumulative);
    mode_table->cumulative = NULL;
}

void chd_mode_table_archive(chd_mode_table *mode_table, chd_archive *archive) {
    if (archive->is_loading) {
        chd_mode_table_clear(mode_table);
    }
    chd_top_graphs_archive(&mode_table->set, archive);
    if (archive->is_loading && !archive->status && mode_table->set.count > 0) {
        chd_archive_note(archive, chd_mode_table_extend(mode_table, &(chd_top_graphs){0}));
    }
}

static const chd_listed_graph *place_of(const chd_mode_table *mode_table,
                                        const chd_replica *replica) {
    chd_edges graph = chd_replica_graph(replica);
    return chd_top_graphs_find(&mode_table->set, &graph, replica->chain->score);
}

bool chd_mode_table_holds(const chd_mode_table *mode_table, const chd_replica *replica) {
    return place_of(mode_table, replica) != NULL;
}

chd_status chd_mode_table_note(const chd_mode_table *mode_table, const chd_replica *replica,
                               chd_top_graphs *found) {
    if (!chd_top_graphs_admits(&mode_table->set, replica->chain->score) ||
        chd_mode_table_holds(mode_table, replica)) {
        return CHD_OK;
    }
    chd_edges graph = chd_replica_graph(replica);
    return chd_top_graphs_offer(found, &graph, replica->chain->score, 1);
}

chd_status chd_mode_table_jump(const chd_mode_table *mode_table, chd_replica *replica) {
    const chd_listed_graph *here = place_of(mode_table, replica);
    if (!here) {
        return CHD_OK;
    }
    size_t last = mode_table->set.count - 1;
    double point = chd_random_unit(&replica->chain->random) * mode_table->cumulative[last];
    const chd_listed_graph *there =
        &mode_table->set.graphs[chd_count_below(mode_table->cumulative, last, point)];
    return there == here ? CHD_OK : chd_replica_assign(replica, &there->edges);
}
