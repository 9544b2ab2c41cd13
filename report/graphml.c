/* A fit as GraphML, written by igraph. */
#include <stdlib.h>

#include "base/printing.h"
#include "data/read/stated.h"
#include "engine/context.h"
#include "engine/options.h"
#include "engine/write/fit_outputs.h"
#include "graph/igraph_bridge.h"

typedef struct graphml_job {
    const chd_fit *fit;
    chd_groups groups;
    FILE *stream;
} graphml_job;

/* XML cannot hold most control characters, so they are spelt out. */
static igraph_error_t set_text(igraph_t *graph, const char *attribute, int v, const char *text) {
    chd_string string;
    if (!chd_string_open(&string)) {
        return IGRAPH_ENOMEM;
    }
    while (*text) {
        char escape[CHD_ESCAPE_SIZE + 1];
        size_t control = chd_escape_control(text, escape);
        fwrite(control ? escape : text, 1, control ? CHD_ESCAPE_SIZE : 1, string.stream);
        text += control ? control : 1;
    }
    char *safe = chd_string_close(&string);
    igraph_error_t error = safe ? SETVAS(graph, attribute, v, safe) : IGRAPH_ENOMEM;
    free(safe);
    return error;
}

static igraph_error_t describe_variable(igraph_t *graph, const graphml_job *job, int v) {
    const chd_column *column = &job->fit->data->columns[v];
    igraph_error_t error = set_text(graph, "name", v, column->name);
    /* Not "type", which to igraph marks a bipartite graph. */
    error = error ? error : SETVAS(graph, "kind", v, column->levels ? "discrete" : "gaussian");
    int group = job->groups.of_variable ? job->groups.of_variable[v] : -1;
    return error || group < 0 ? error : set_text(graph, "group", v, job->groups.names[group]);
}

static igraph_error_t describe_edge(igraph_t *graph, const chd_fit *fit, igraph_integer_t e) {
    igraph_error_t error = SETEAN(graph, "strength", e, fit->edges[e].strength);
    error = error ? error : SETEAN(graph, "support", e, fit->edges[e].support);
    return error || !chd_fit_is_mixed(fit)
               ? error
               : SETEAS(graph, "measure", e, chd_measure_name(&fit->edges[e]));
}

static igraph_error_t write_graph(igraph_t *graph, void *user) {
    const graphml_job *job = user;
    igraph_error_t error = SETGAN(graph, "score", job->fit->score);
    for (int v = 0; !error && v < job->fit->data->count; v++) {
        error = describe_variable(graph, job, v);
    }
    for (size_t e = 0; !error && e < job->fit->edge_count; e++) {
        error = describe_edge(graph, job->fit, (igraph_integer_t)e);
    }
    return error ? error : igraph_write_graph_graphml(graph, job->stream, true);
}

chd_status chd_write_graphml(chd_context *context, const void *body, const char *path,
                             FILE *stream) {
    (void)path;
    const chd_fit *fit = body;
    const char *groups = chd_option_text(context, "groups");
    graphml_job job = {.fit = fit, .stream = stream};
    chd_edges edges = {0};
    chd_status status =
        groups ? chd_groups_read(&context->reporter, fit->data, groups, &job.groups) : CHD_OK;
    for (size_t e = 0; !status && e < fit->edge_count; e++) {
        status = chd_edges_add(&edges, fit->edges[e].u, fit->edges[e].v);
    }
    if (!status) {
        status = chd_with_igraph(fit->data->count, &edges, true, write_graph, &job);
        if (ferror(stream)) {
            status = CHD_OK; /* the caller finds that, and knows the file's name */
        } else if (status && status != CHD_ERROR_MEMORY) {
            status =
                CHD_FAIL(&context->reporter, CHD_ERROR_IO, "igraph could not write the GraphML");
        }
    }
    chd_edges_clear(&edges);
    chd_groups_clear(&job.groups);
    return status;
}
