/* Sets of edges by name, chordal or not, and how well one recovers another. For use in children:
 * nothing here is freed. */
#ifndef CHD_BENCH_KIT_EDGES_H
#define CHD_BENCH_KIT_EDGES_H

#include <jansson.h>

#include "bench/kit/library.h"

/* A JSON object with one pair [from, to] for each edge. */
typedef json_t edge_set;

/* Direction and repeats are ignored. */
void edges_add(edge_set *edges, const char *from, const char *to);

/* Quits on a file that is no edge file, a loop, or a name that the data do not have. */
edge_set *edges_read(const char *path, const chd_data *data);
edge_set *edges_of_result(const chd_result *result);

/* chd_score for these edges. */
chd_status score_edges(chd_context *context, const chd_data *data, edge_set *edges,
                       chd_result **result);

/* Sets the members precision, recall and f1 of `answer`. */
void add_recovery(json_t *answer, edge_set *found, const edge_set *truth);

#endif
