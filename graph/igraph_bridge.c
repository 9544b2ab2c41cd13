#include "graph/igraph_bridge.h"

#include <pthread.h>

/* igraph's handlers and its clean-up stack are global, so this lock must be too. */
static pthread_mutex_t igraph_lock = PTHREAD_MUTEX_INITIALIZER;

static igraph_error_t run_task(int vertices, const chd_edges *edges, chd_igraph_task *task,
                               void *user) {
    igraph_vector_int_t ends;
    igraph_error_t error = igraph_vector_int_init(&ends, 2 * (igraph_integer_t)edges->count);
    if (error) {
        return error;
    }
    for (size_t i = 0; i < edges->count; i++) {
        VECTOR(ends)[2 * i] = edges->items[i].u;
        VECTOR(ends)[2 * i + 1] = edges->items[i].v;
    }
    igraph_t graph;
    error = igraph_create(&graph, &ends, vertices, IGRAPH_UNDIRECTED);
    igraph_vector_int_destroy(&ends);
    if (!error) {
        error = task(&graph, user);
        igraph_destroy(&graph);
    }
    return error;
}

chd_status chd_with_igraph(int vertices, const chd_edges *edges, chd_igraph_task *task,
                           void *user) {
    pthread_mutex_lock(&igraph_lock);
    igraph_error_handler_t *on_error = igraph_set_error_handler(igraph_error_handler_ignore);
    igraph_warning_handler_t *on_warning =
        igraph_set_warning_handler(igraph_warning_handler_ignore);
    igraph_interruption_handler_t *on_interruption = igraph_set_interruption_handler(NULL);
    igraph_progress_handler_t *on_progress = igraph_set_progress_handler(NULL);
    igraph_status_handler_t *on_status = igraph_set_status_handler(NULL);
    igraph_attribute_table_t *table = igraph_set_attribute_table(NULL);

    igraph_error_t error = run_task(vertices, edges, task, user);

    igraph_set_attribute_table(table);
    igraph_set_status_handler(on_status);
    igraph_set_progress_handler(on_progress);
    igraph_set_interruption_handler(on_interruption);
    igraph_set_warning_handler(on_warning);
    igraph_set_error_handler(on_error);
    pthread_mutex_unlock(&igraph_lock);
    return error == IGRAPH_SUCCESS  ? CHD_OK
           : error == IGRAPH_ENOMEM ? CHD_ERROR_MEMORY
                                    : CHD_ERROR_GRAPH;
}
