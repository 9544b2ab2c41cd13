#include "data/read/naming.h"
#include "base/suggestion.h"

chd_status chd_naming_init(chd_naming *naming, chd_reporter *reporter, const chd_data *data) {
    *naming = (chd_naming){.reporter = reporter, .data = data};
    chd_status status = CHD_OK;
    for (int j = 0; j < data->count && !status; j++) {
        status = chd_dictionary_add(&naming->names, data->columns[j].name);
    }
    return status;
}

const char *chd_why_left_out(const chd_data *data, const char *name) {
    for (int j = 0; j < data->left_out_count; j++) {
        if (strcmp(data->left_out[j].name, name) == 0) {
            return data->left_out[j].reason;
        }
    }
    return data->weight_name && strcmp(data->weight_name, name) == 0 ? "counts or weights" : NULL;
}

chd_status chd_name_variable(const chd_naming *naming, const char *place, const char *name,
                             int *variable) {
    if ((*variable = chd_dictionary_index(&naming->names, name)) >= 0) {
        return CHD_OK;
    }
    const chd_data *data = naming->data;
    const char *reason = chd_why_left_out(data, name);
    if (reason) {
        return CHD_FAIL(
            naming->reporter, CHD_ERROR_GRAPH,
            "%s: column %s of %s was left out (%s), so it is not a variable; do not name it here",
            place, CHD_QUOTE(name), data->source, reason);
    }
    return CHD_FAIL(naming->reporter, CHD_ERROR_GRAPH, "%s: %s has no variable %s%s", place,
                    data->source, CHD_QUOTE(name),
                    CHD_SUGGEST(name, naming->names.words, (size_t)data->count));
}

chd_status chd_name_edge(const chd_naming *naming, const char *place, const char *from,
                         const char *to, chd_edges *edges) {
    int u = -1, v = -1;
    chd_status status = chd_name_variable(naming, place, from, &u);
    if (status || (status = chd_name_variable(naming, place, to, &v))) {
        return status;
    }
    if (u == v) {
        return CHD_FAIL(naming->reporter, CHD_ERROR_GRAPH,
                        "%s: the edge from %s to itself is a loop; take it out", place,
                        CHD_QUOTE(from));
    }
    return chd_edges_add(edges, u, v);
}
