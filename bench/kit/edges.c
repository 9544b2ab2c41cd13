#include "bench/kit/edges.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/kit/files.h"
#include "bench/kit/process.h"
#include "bench/kit/records.h"

void edges_add(edge_set *edges, const char *from, const char *to) {
    const char *first = strcmp(from, to) < 0 ? from : to;
    const char *second = first == from ? to : from;
    const char *key = text_of("%zu %s%s", strlen(first), first, second);
    json_object_set_new(edges, key, needed(json_pack("[ss]", first, second)));
}

typedef struct edge_file {
    const char *path;
    json_t *names; /* of the variables, as keys */
    edge_set *edges;
    bool has_header;
} edge_file;

/* Allows for the apostrophe that our CSV files put before a name such as =1+1. */
static const char *known_name(const edge_file *file, const char *name, size_t index) {
    if (json_object_get(file->names, name)) {
        return name;
    }
    if (*name != '\'' || !json_object_get(file->names, name + 1)) {
        quit(EXIT_FAILURE, "%s, edge %zu: the data have no variable '%s'", file->path, index, name);
    }
    return name + 1;
}

static void on_edge(void *user, const json_t *fields, size_t index) {
    edge_file *file = user;
    if (index == 0) {
        file->has_header = strcasecmp(field_at(fields, 0), "from") == 0 &&
                           strcasecmp(field_at(fields, 1), "to") == 0;
    } else if (file->has_header && (*field_at(fields, 0) || *field_at(fields, 1))) {
        const char *from = known_name(file, field_at(fields, 0), index);
        const char *to = known_name(file, field_at(fields, 1), index);
        if (same(from, to)) {
            quit(EXIT_FAILURE, "%s, edge %zu: '%s' is joined to itself", file->path, index, from);
        }
        edges_add(file->edges, from, to);
    }
}

edge_set *edges_read(const char *path, const chd_data *data) {
    edge_file file = {path, needed(json_object()), needed(json_object()), false};
    for (size_t v = 0; v < chd_data_variables(data); v++) {
        json_object_set_new(file.names, chd_data_name(data, v), json_true());
    }
    read_records(path, on_edge, &file);
    if (!file.has_header) {
        quit(EXIT_FAILURE, "%s: an edge file is comma-separated, and its header begins from,to",
             path);
    }
    return file.edges;
}

edge_set *edges_of_result(const chd_result *result) {
    edge_set *edges = needed(json_object());
    for (size_t e = 0; e < chd_result_length(result, "edges"); e++) {
        edges_add(edges, chd_result_item_string(result, "edges", e, "from"),
                  chd_result_item_string(result, "edges", e, "to"));
    }
    return edges;
}

chd_status score_edges(chd_context *context, const chd_data *data, edge_set *edges,
                       chd_result **result) {
    const char *path = NULL;
    if (json_object_size(edges) == 0) {
        path = scratch_path("no-edges.csv");
        FILE *file = open_file(path, "w");
        fputs("from,to\n", file);
        close_file(file, path);
    }
    check(context, chd_set(context, "graph", path));
    const char *key = NULL;
    json_t *pair = NULL;
    json_object_foreach (edges, key, pair) {
        check(context, chd_add_edge(context, "graph", field_at(pair, 0), field_at(pair, 1)));
    }
    return chd_score(context, data, result);
}

void add_recovery(json_t *answer, edge_set *found, const edge_set *truth) {
    double hits = 0;
    const char *key = NULL;
    json_t *pair = NULL;
    json_object_foreach (found, key, pair) {
        hits += json_object_get(truth, key) != NULL;
    }
    double claimed = (double)json_object_size(found);
    double actual = (double)json_object_size(truth);
    json_object_set_new(answer, "precision", json_figure(hits / claimed));
    json_object_set_new(answer, "recall", json_figure(hits / actual));
    json_object_set_new(answer, "f1", json_figure(2 * hits / (claimed + actual)));
}
