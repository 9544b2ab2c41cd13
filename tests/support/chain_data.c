#include "tests/support/chain_data.h"

#include <stdio.h>

#include "base/random.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    ROWS = 120
};

static void add_column(chd_context *context, chd_table *table, const char *name,
                       const double *values, bool discrete) {
    const char *labels[ROWS];
    for (int row = 0; row < ROWS; row++) {
        labels[row] = values[row] > 0 ? "high" : "low";
    }
    require(discrete ? !chd_table_add_labels(context, table, name, labels)
                     : !chd_table_add_numbers(context, table, name, values));
}

fitted_chain fit_chain(const char *const *names, int count, int discrete) {
    fitted_chain chain = {.context = chd_context_new()};
    chd_table *table = NULL;
    require(chain.context && !chd_table_new(chain.context, ROWS, &table));
    chd_random random = chd_random_stream(1, 0);
    double values[ROWS] = {0};
    for (int v = 0; v < count; v++) {
        for (int row = 0; row < ROWS; row++) {
            values[row] = (v % 3 ? 0.7 : -0.5) * values[row] + chd_random_unit(&random) - 0.5;
        }
        char name[16];
        snprintf(name, sizeof name, "v%d", v);
        add_column(chain.context, table, names ? names[v] : name, values, v < discrete);
    }
    require(!chd_data_new(chain.context, table, &chain.data));
    chd_table_free(table);
    for (int v = 1; v < count; v++) {
        require(!chd_add_edge(chain.context, "graph", chd_data_name(chain.data, v - 1),
                              chd_data_name(chain.data, v)));
    }
    require(!chd_score(chain.context, chain.data, &chain.result));
    return chain;
}

void free_chain(fitted_chain *chain) {
    chd_result_free(chain->result);
    chd_data_free(chain->data);
    chd_context_free(chain->context);
}

const char *chain_output(const fitted_chain *chain, const char *output, const char *file) {
    const char *path = scratch_path(file);
    if (chd_result_write(chain->context, chain->result, output, path)) {
        fail_msg("%s", chd_message(chain->context));
    }
    return path;
}
