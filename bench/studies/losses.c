#include "bench/studies/losses.h"

#include <math.h>

#include "bench/kit/library.h"

/* A small sample may never show one of a variable's values, and the library learns the levels from
 * the data. So an empty cell gets a count far below rounding error. It shows only under MAPU, where
 * it turns an infinite loss into one of 440 nats or more. */
static const double trace = 1e-200, impossible_loss = 400;

static const char *const names[VARIABLES] = {"a", "b", "c", "d", "e", "f", "g"};
static const char *const predictives[PREDICTIVES] = {"map", "evu", "evj", "half"};

static chd_table *all_cells(chd_context *context) {
    chd_table *cells = NULL;
    check(context, chd_table_new(context, CELLS, &cells));
    for (int v = 0; v < VARIABLES; v++) {
        const char *labels[CELLS];
        for (unsigned cell = 0; cell < CELLS; cell++) {
            labels[cell] = cell >> v & 1 ? "yes" : "no";
        }
        check(context, chd_table_add_labels(context, cells, names[v], labels));
    }
    return cells;
}

static chd_data *data_of(chd_context *context, const int counts[static CELLS]) {
    double weights[CELLS];
    for (unsigned cell = 0; cell < CELLS; cell++) {
        weights[cell] = fmax(counts[cell], trace);
    }
    chd_table *cells = all_cells(context);
    chd_data *data = NULL;
    check(context, chd_table_add_numbers(context, cells, "count", weights));
    check(context, chd_set(context, "counts", "count"));
    check(context, chd_data_new(context, cells, &data));
    chd_table_free(cells);
    return data;
}

static chd_result *fit_network(chd_context *context, const chd_data *data, const network *shape) {
    for (int v = 0; v < VARIABLES; v++) {
        for (int u = 0; u < v; u++) {
            if (shape->parents[v] >> u & 1) {
                check(context, chd_add_edge(context, "graph", names[u], names[v]));
            }
        }
    }
    chd_result *fit = NULL;
    check(context, chd_score(context, data, &fit));
    return fit;
}

static losses losses_under(const chd_model *model, const network *shape) {
    chd_context *context = needed(chd_context_new());
    chd_table *cells = all_cells(context);
    losses found;
    for (int p = 0; p < PREDICTIVES; p++) {
        chd_result *answers = NULL;
        if (p != EVJ || shape->has_jeffreys) {
            check(context, chd_set(context, "predictive", predictives[p]));
            check(context, chd_predict_table(context, model, cells, &answers));
        }
        for (unsigned cell = 0; cell < CELLS; cell++) {
            double loss =
                answers ? -chd_result_item_number(answers, "predictions", cell, "log_likelihood")
                        : NAN;
            found.of[p][cell] = !answers || loss < impossible_loss ? loss : INFINITY;
        }
        chd_result_free(answers);
    }
    chd_table_free(cells);
    chd_context_free(context);
    return found;
}

losses losses_after(const network *shape, const int counts[static CELLS]) {
    chd_context *context = needed(chd_context_new());
    chd_data *data = data_of(context, counts);
    chd_result *fit = fit_network(context, data, shape);
    chd_model *model = NULL;
    check(context, chd_model_new(context, fit, &model));
    losses found = losses_under(model, shape);
    chd_model_free(model);
    chd_result_free(fit);
    chd_data_free(data);
    chd_context_free(context);
    return found;
}
