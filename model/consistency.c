#include "model/consistency.h"

#include <stdlib.h>
#include <string.h>

#include "model/ordering.h"

static const double tolerance = CHD_MODEL_TOLERANCE;

bool chd_margin_is_sorted(const chd_margin *clique) {
    int rise = 1;
    for (size_t cell = 1; rise > 0 && cell < clique->cells; cell++) {
        rise = 0;
        for (int j = 0; rise == 0 && j < clique->discrete; j++) {
            rise = chd_margin_codes(clique, j)[cell] - chd_margin_codes(clique, j)[cell - 1];
        }
    }
    return rise > 0;
}

bool chd_counts_add_up(const chd_model *model, const chd_margin *clique) {
    double total = 0;
    for (size_t cell = 0; cell < clique->cells; cell++) {
        total += clique->counts[cell];
    }
    return fabs(total - model->n) <= tolerance * model->n;
}

bool chd_effects_add_up(const chd_model *model, const chd_margin *clique) {
    bool agree = true;
    for (int j = clique->discrete; agree && j < clique->size; j++) {
        int v = clique->variables[j];
        double sum = 0, squares = 0;
        for (size_t cell = 0; cell < clique->cells; cell++) {
            double effect = chd_margin_effects(clique, j)[cell];
            sum += clique->counts[cell] * effect;
            squares += clique->counts[cell] * effect * effect;
        }
        double size = sqrt(model->squares[v] / model->n) + tolerance * fabs(model->means[v]);
        agree = fabs(sum) / model->n <= tolerance * size &&
                squares <= model->squares[v] * (1 + tolerance);
    }
    return agree;
}

static bool are_equal(const chd_model *model, const chd_margin *a, const chd_margin *b) {
    bool equal = a->cells == b->cells &&
                 memcmp(a->codes, b->codes, a->cells * a->discrete * sizeof *a->codes) == 0;
    for (size_t cell = 0; equal && cell < a->cells; cell++) {
        equal = fabs(a->counts[cell] - b->counts[cell]) <= tolerance * a->counts[cell];
        for (int j = a->discrete; equal && j < a->size; j++) {
            equal = fabs(chd_margin_effects(a, j)[cell] - chd_margin_effects(b, j)[cell]) <=
                    tolerance * sqrt(model->squares[a->variables[j]] / a->counts[cell]);
        }
    }
    return equal;
}

/* The parents of v lie in its own home and in that of the latest of them. */
chd_status chd_check_separators(const chd_model *model, const chd_model_graph *graph,
                                chd_limits *limits, int cliques[2]) {
    uint16_t *set = calloc((size_t)model->count, sizeof *set);
    chd_status status = set ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; !status && v < model->count; v++) {
        int size = chd_list_parents(model, graph, v, set), latest = chd_latest_of(graph, set, size);
        if (latest < 0 || graph->homes[latest] == graph->homes[v]) {
            continue;
        }
        cliques[0] = graph->homes[latest];
        cliques[1] = graph->homes[v];
        chd_margin margins[2] = {0};
        for (int i = 0; !status && i < 2; i++) {
            const chd_margin *clique = &model->cliques[cliques[i]];
            status = chd_count_work(limits, (clique->cells + 1) * (size_t)size);
            status =
                status ? status : chd_margin_of(clique, model->columns, set, size, &margins[i]);
        }
        status = status || are_equal(model, &margins[0], &margins[1]) ? status : CHD_ERROR_DATA;
        chd_margin_clear(&margins[0]);
        chd_margin_clear(&margins[1]);
    }
    free(set);
    return status;
}
