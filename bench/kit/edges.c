#include "bench/kit/edges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/kit/files.h"
#include "bench/kit/process.h"
#include "bench/kit/records.h"

static const char *key_of(const char *from, const char *to) {
    const char *first = strcmp(from, to) < 0 ? from : to;
    return text_of("%zu %s%s", strlen(first), first, first == from ? to : from);
}

void edges_add(edge_set *edges, const char *from, const char *to) {
    json_object_set_new(edges, key_of(from, to), needed(json_pack("[ss]", from, to)));
}

typedef struct edge_reader {
    const char *path;
    json_t *names; /* of the variables, as keys */
    edge_file found;
    bool has_header;
    size_t weight_column, selected_column; /* 0 if there is none */
} edge_reader;

/* Allows for the apostrophe that our CSV files put before a name such as =1+1. */
static const char *known_name(const edge_reader *file, const char *name, size_t index) {
    if (json_object_get(file->names, name)) {
        return name;
    }
    if (*name != '\'' || !json_object_get(file->names, name + 1)) {
        quit(EXIT_FAILURE, "%s, edge %zu: the data have no variable '%s'", file->path, index, name);
    }
    return name + 1;
}

static size_t column_named(const json_t *header, const char *name) {
    for (size_t i = 2; i < json_array_size(header); i++) {
        if (strcasecmp(field_at(header, i), name) == 0) {
            return i;
        }
    }
    return 0;
}

static void read_header(edge_reader *file, const json_t *header) {
    static const char *const weights[] = {"probability", "support", "weight"};
    file->has_header =
        strcasecmp(field_at(header, 0), "from") == 0 && strcasecmp(field_at(header, 1), "to") == 0;
    for (size_t i = 0; i < COUNT_OF(weights) && !file->weight_column; i++) {
        file->weight_column = column_named(header, weights[i]);
    }
    file->found.has_probabilities = column_named(header, "probability") > 0;
    file->selected_column = column_named(header, "selected");
}

static void add_pair(edge_reader *file, const char *from, const char *to, const json_t *fields) {
    double weight = file->weight_column ? number_in(field_at(fields, file->weight_column)) : 0;
    json_object_set_new(file->found.weights, key_of(from, to),
                        json_real(isnan(weight) ? 0 : weight));
    if (file->selected_column ? number_in(field_at(fields, file->selected_column)) != 0
                              : !file->found.has_probabilities || weight > 0.5) {
        edges_add(file->found.edges, from, to);
    }
}

static void on_edge(void *user, const json_t *fields, size_t index) {
    edge_reader *file = user;
    if (index == 0) {
        read_header(file, fields);
    } else if (file->has_header && (*field_at(fields, 0) || *field_at(fields, 1))) {
        const char *from = known_name(file, field_at(fields, 0), index);
        const char *to = known_name(file, field_at(fields, 1), index);
        if (same(from, to)) {
            quit(EXIT_FAILURE, "%s, edge %zu: '%s' is joined to itself", file->path, index, from);
        }
        add_pair(file, from, to, fields);
    }
}

edge_file edges_read(const char *path, const chd_data *data) {
    edge_reader file = {.path = path,
                        .names = needed(json_object()),
                        .found = {needed(json_object()), needed(json_object()), false}};
    for (size_t v = 0; v < chd_data_variables(data); v++) {
        json_object_set_new(file.names, chd_data_name(data, v), json_true());
    }
    read_records(path, on_edge, &file);
    if (!file.has_header) {
        quit(EXIT_FAILURE, "%s: an edge file is comma-separated, and its header begins from,to",
             path);
    }
    return file.found;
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
