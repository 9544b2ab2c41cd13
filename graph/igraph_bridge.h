/* The one way into igraph, which is not thread-safe and whose default error handler aborts. */
#ifndef CHD_GRAPH_IGRAPH_BRIDGE_H
#define CHD_GRAPH_IGRAPH_BRIDGE_H

#include <igraph.h>

#include "graph/edges.h"

/* Work on a graph that the bridge owns. It destroys whatever else it makes, and does not call the
 * bridge again. */
typedef igraph_error_t chd_igraph_task(igraph_t *graph, void *user);

/* Runs the task on an undirected graph whose edge i is edges->items[i]. Meanwhile it holds the one
 * lock, and igraph returns its errors, prints nothing and keeps no attributes. The
 * host's handlers are back in place on return.
 *
 * IGRAPH_ENOMEM becomes CHD_ERROR_MEMORY, and any other error
 * CHD_ERROR_GRAPH. Never call it from a chain. */
chd_status chd_with_igraph(int vertices, const chd_edges *edges, chd_igraph_task *task, void *user);

#endif
