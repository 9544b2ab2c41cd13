#include "search/top.h"

#include <stdlib.h>

chd_status chd_collect_graphs(chd_run *run, chd_chain *leader, chd_watch *watch,
                              chd_outcome *outcome) {
    (void)watch;
    outcome->graphs = calloc(1, sizeof *outcome->graphs);
    if (!outcome->graphs) {
        return CHD_ERROR_MEMORY;
    }
    outcome->graph_count = 1;
    chd_scored_graph *best = outcome->graphs;
    chd_status status = chd_edges_append(&best->edges, chd_chain_best(leader));
    status = status ? status : leader->status;
    return status ? status : chd_space_score(run->space, leader->cache, &best->edges, &best->score);
}
