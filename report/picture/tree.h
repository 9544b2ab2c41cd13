/* Drawing a junction tree: cliques as boxes, and each separator on the edge that it belongs to. */
#ifndef CHD_REPORT_PICTURE_TREE_H
#define CHD_REPORT_PICTURE_TREE_H

#include <stdio.h>

#include "data/data.h"
#include "graph/decomposition.h"

/* Components are not joined, since an empty separator says nothing. */
chd_status chd_tree_dot(const chd_data *data, const chd_decomposition *decomposition, FILE *stream);

#endif
