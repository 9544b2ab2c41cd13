#include "search/exact/subsets.h"

#include <math.h>
#include <stdlib.h>

static void mark_partners(const chd_edges *edges, uint32_t *partners) {
    for (size_t i = 0; i < edges->count; i++) {
        partners[edges->items[i].u] |= 1U << edges->items[i].v;
        partners[edges->items[i].v] |= 1U << edges->items[i].u;
    }
}

chd_status chd_subsets_init(chd_subsets *subsets, const chd_problem *problem, int min_width) {
    const chd_statistics *statistics = chd_scorer_statistics(problem->scorer);
    int variables = chd_statistics_variables(statistics);
    size_t count = (size_t)1 << (variables > min_width ? variables : min_width);
    *subsets = (chd_subsets){.variables = variables,
                             .max_clique = problem->max_clique,
                             .edge_prior = chd_scorer_edge_prior(problem->scorer),
                             .values = calloc(count, sizeof *subsets->values),
                             .filled = 1};
    if (!subsets->values) {
        return CHD_ERROR_MEMORY;
    }
    for (size_t set = 1; set < count; set++) {
        subsets->values[set] = -INFINITY;
    }
    for (int v = 0; v < variables; v++) {
        subsets->discrete |= chd_statistics_levels(statistics, v) ? 1U << v : 0;
    }
    mark_partners(&problem->required, subsets->required);
    mark_partners(&problem->forbidden, subsets->forbidden);
    return CHD_OK;
}

void chd_subsets_clear(chd_subsets *subsets) {
    free(subsets->values);
    subsets->values = NULL;
}

void chd_subsets_fill_next(chd_subsets *subsets, chd_evaluator *evaluator) {
    uint32_t set = subsets->filled++;
    uint16_t members[CHD_SUBSETS_MAX_VARIABLES];
    int size = 0;
    for (uint32_t rest = set; rest; rest &= rest - 1) {
        int v = __builtin_ctz(rest);
        if (size == subsets->max_clique || subsets->forbidden[v] & set ||
            subsets->values[set ^ 1U << v] == -INFINITY) {
            return;
        }
        members[size++] = (uint16_t)v;
    }
    subsets->values[set] =
        chd_set_score(evaluator, members, size) + subsets->edge_prior * size * (size - 1) / 2;
}
