/* Sets of edges by name, chordal or not. For use in children:
 * nothing here is freed. */
#ifndef CHD_BENCH_KIT_EDGES_H
#define CHD_BENCH_KIT_EDGES_H

#include <jansson.h>

#include "bench/kit/library.h"

/* A JSON object with one pair [from, to] for each edge. */
typedef json_t edge_set;

/* Direction and repeats are ignored. */
void edges_add(edge_set *edges, const char *from, const char *to);

typedef struct edge_file {
    edge_set *edges;
    json_t *weights; /* of every pair listed, edge or not, under the keys of an edge set */
    bool has_probabilities;
} edge_file;

/* docs/reference/bench.md has the columns. Quits on a file that is no edge file, a loop, or a name
 * that the data do not have. */
edge_file edges_read(const char *path, const chd_data *data);
edge_set *edges_of_result(const chd_result *result);

/* chd_score for these edges. */
chd_status score_edges(chd_context *context, const chd_data *data, edge_set *edges,
                       chd_result **result);

#endif
