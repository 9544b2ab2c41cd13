#include "graph/centrality.h"

#include <math.h>

#include "graph/igraph_bridge.h"

enum {
    MAX_EXACT = 1000, /* vertices; past it, betweenness is estimated… */
    SOURCES = 256,    /* …from the shortest paths that start at this many… */
    BATCH = 16        /* …taken so many at a time, with a report of progress between */
};

static const double min_weight = 1e-6; /* keeps every length finite */

static igraph_error_t copy_weights(const igraph_t *graph, const double *weights, bool as_lengths,
                                   igraph_vector_t *copy) {
    igraph_error_t error = igraph_vector_init(copy, igraph_ecount(graph));
    for (igraph_integer_t e = 0; !error && e < igraph_ecount(graph); e++) {
        double weight = fmax(weights[e], min_weight);
        VECTOR(*copy)[e] = as_lengths ? 1 / weight : weight;
    }
    return error;
}

typedef struct path_count {
    const double *weights;
    double *betweenness;
    int batch, batches, batch_size; /* of sources */
} path_count;

/* Adds the paths from one batch of sources. Each batch is spread over all the vertices. */
static igraph_error_t add_paths(igraph_t *graph, void *user) {
    const path_count *paths = user;
    igraph_integer_t vertices = igraph_vcount(graph);
    igraph_vector_t lengths = {0}, found = {0};
    igraph_vector_int_t sources = {0};
    igraph_error_t error = IGRAPH_ENOMEM;
    if (!copy_weights(graph, paths->weights, true, &lengths) && !igraph_vector_init(&found, 0) &&
        !igraph_vector_int_init(&sources, paths->batch_size)) {
        for (igraph_integer_t i = 0; i < paths->batch_size; i++) {
            VECTOR(sources)
            [i] =
                (i * paths->batches + paths->batch) * vertices / paths->batches / paths->batch_size;
        }
        igraph_vs_t all = igraph_vss_all(), from = igraph_vss_vector(&sources);
#if IGRAPH_VERSION_MAJOR >= 1
        error = igraph_betweenness_subset(graph, &lengths, &found, from, all, all,
                                          IGRAPH_UNDIRECTED, false);
#else
        error =
            igraph_betweenness_subset(graph, &found, all, IGRAPH_UNDIRECTED, from, all, &lengths);
#endif
    }
    for (igraph_integer_t v = 0; v < vertices && !error; v++) {
        paths->betweenness[v] += VECTOR(found)[v];
    }
    igraph_vector_destroy(&lengths);
    igraph_vector_destroy(&found);
    igraph_vector_int_destroy(&sources);
    return error;
}

/* The callback runs between calls of igraph, which holds a lock. */
chd_status chd_betweenness(const chd_reporter *reporter, int vertices, const chd_edges *edges,
                           const double *weights, double *betweenness) {
    for (int v = 0; v < vertices; v++) {
        betweenness[v] = 0;
    }
    if (edges->count == 0) {
        return CHD_OK;
    }
    path_count paths = {weights, betweenness,
                        .batches = vertices <= MAX_EXACT ? 1 : SOURCES / BATCH,
                        .batch_size = vertices <= MAX_EXACT ? vertices : BATCH};
    chd_status status = CHD_OK;
    do {
        status = chd_with_igraph(vertices, edges, add_paths, &paths);
    } while (++paths.batch < paths.batches && !status &&
             chd_progress(reporter, "measuring nodes", (double)paths.batch / paths.batches, NAN));
    int sources = paths.batch * paths.batch_size;
    for (int v = 0; v < vertices; v++) {
        betweenness[v] *= (double)vertices / sources;
    }
    if (!status && paths.batch < paths.batches) {
        chd_note(reporter, "Interrupted, so betweenness is estimated from %d variables, not %d.",
                 sources, SOURCES);
    }
    return status;
}

typedef struct merging {
    const double *weights;
    int *communities;
} merging;

static igraph_error_t merge_greedily(igraph_t *graph, void *user) {
    const merging *work = user;
    igraph_vector_t weights = {0};
    igraph_vector_int_t membership = {0};
    igraph_matrix_int_t merges = {0};
    igraph_error_t error = IGRAPH_ENOMEM;
    if (!copy_weights(graph, work->weights, false, &weights) &&
        !igraph_vector_int_init(&membership, 0) && !igraph_matrix_int_init(&merges, 0, 0)) {
        error = igraph_community_fastgreedy(graph, &weights, &merges, NULL, &membership);
    }
    error = error ? error : igraph_reindex_membership(&membership, NULL, NULL);
    for (igraph_integer_t v = 0; v < igraph_vcount(graph) && !error; v++) {
        work->communities[v] = 1 + (int)VECTOR(membership)[v];
    }
    igraph_vector_destroy(&weights);
    igraph_vector_int_destroy(&membership);
    igraph_matrix_int_destroy(&merges);
    return error;
}

chd_status chd_find_communities(int vertices, const chd_edges *edges, const double *weights,
                                int *communities) {
    for (int v = 0; v < vertices; v++) {
        communities[v] = v + 1;
    }
    return edges->count == 0
               ? CHD_OK
               : chd_with_igraph(vertices, edges, merge_greedily, &(merging){weights, communities});
}
