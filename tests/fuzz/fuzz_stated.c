/* Each input is read as bracket form, and as a file of edges, of groups and of positions. */
#include <string.h>

#include "data/read/stated.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "tests/fuzz/harness.h"

enum {
    VARIABLES = 5
};

static void read_edges(chd_context *context, const chd_data *data, const char *value) {
    chd_edges edges;
    insist(chd_set(context, "graph", value) == CHD_OK);
    check_outcome(context, chd_stated_edges(context, data, "graph", &edges));
    for (size_t i = 0; i < edges.count; i++) {
        insist(edges.items[i].u < edges.items[i].v && edges.items[i].v < VARIABLES);
    }
    chd_edges_clear(&edges);
}

static void read_groups(chd_context *context, const chd_data *data, const char *path) {
    chd_groups groups;
    chd_status status =
        chd_groups_read(&context->reporter, data, (chd_stated){.path = path}, &groups);
    check_outcome(context, status);
    for (int j = 0; j < VARIABLES && !status; j++) {
        insist(groups.of_variable[j] >= -1 && groups.of_variable[j] < groups.count);
    }
    chd_groups_clear(&groups);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char table[] = "a,b,c d,=1,\"x,\"\"y\",k\n1,2,3,5,1,0\n2,1,5,3,1,0\n4,4,4,1,2,0\n";
    static chd_data *data;
    chd_context *context = checking_context();
    if (!data) {
        insist(chd_data_read(context, file_holding(table, strlen(table)), &data) == CHD_OK);
        insist(data->count == VARIABLES);
    }
    const char *path = file_holding(bytes, size);
    double positions[2 * VARIABLES];
    read_edges(context, data, path);
    read_groups(context, data, path);
    check_outcome(context, chd_positions_read(&context->reporter, data, (chd_stated){.path = path},
                                              positions));
    if (size > 0 && bytes[0] == '[') { /* anything else would be taken for a path */
        char *text = strndup((const char *)bytes, size);
        insist(text);
        read_edges(context, data, text);
        free(text);
    }
    chd_context_free(context);
    return 0;
}
