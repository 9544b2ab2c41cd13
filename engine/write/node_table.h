/* The table with a row for each variable, as CSV and as JSON. */
#ifndef CHD_ENGINE_WRITE_NODE_TABLE_H
#define CHD_ENGINE_WRITE_NODE_TABLE_H

#include <stdio.h>

#include "engine/options.h"
#include "model/fit/nodes.h"

void chd_write_node_table(const chd_data *data, const chd_node *nodes, FILE *stream);

/* A new list; NULL if memory runs out. */
json_t *chd_nodes_json(const chd_data *data, const chd_node *nodes);

#endif
