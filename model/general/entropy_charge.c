#include "model/general/entropy_charge.h"

#include <math.h>
#include <stdlib.h>

#include "graph/adjacency.h"
#include "model/general/loglinear.h"

typedef struct charging {
    chd_evaluator *evaluator;
    chd_adjacency graph;
    const uint16_t *variables;
    uint16_t set[CHD_MAX_LOGLINEAR_CLIQUE];
    double total;
} charging;

/* Lists those of the vertices that are joined to v, and returns how many. */
static int list_joined(const charging *self, const uint16_t *vertices, int count, int v,
                       uint16_t *joined) {
    int found = 0;
    for (int i = 0; i < count; i++) {
        joined[found] = vertices[i];
        found += vertices[i] != v && chd_adjacency_has(&self->graph, vertices[i], v);
    }
    return found;
}

/* Σ (−1)^size over the complete subsets of the vertices, which have room to spare after them. */
static int alternating_count(const charging *self, uint16_t *vertices, int count) {
    int sum = 1;
    for (int i = 0; i < count; i++) {
        if (list_joined(self, vertices, count, vertices[i], vertices + count) == count - 1) {
            return 0;
        }
    }
    for (int i = 0; i < count; i++) {
        int earlier = list_joined(self, vertices, i, vertices[i], vertices + count);
        sum -= alternating_count(self, vertices + count, earlier);
    }
    return sum;
}

/* Charges for the set so far, whose common neighbours are given, and for those that extend it. */
static void charge_sets(charging *self, int size, int last, uint16_t *common, int count) {
    int weight = size ? alternating_count(self, common, count) : 0;
    if (weight) {
        double charge = chd_set_log_likelihood(self->evaluator, self->set, size) -
                        chd_set_score(self->evaluator, self->set, size);
        self->total += isfinite(charge) ? weight * charge : INFINITY;
    }
    for (int i = 0; i < count; i++) {
        if (common[i] > last) {
            self->set[size] = self->variables[common[i]];
            int next = list_joined(self, common, count, common[i], common + count);
            charge_sets(self, size + 1, common[i], common + count, next);
        }
    }
}

chd_status chd_entropy_charge(chd_evaluator *evaluator, const uint16_t *variables, int size,
                              const chd_edges *edges, double *charge) {
    charging self = {evaluator, .variables = variables};
    uint16_t *lists = calloc((size_t)size * (CHD_MAX_LOGLINEAR_CLIQUE + 3), sizeof *lists);
    chd_status status = lists ? chd_adjacency_init(&self.graph, size, edges) : CHD_ERROR_MEMORY;
    for (int i = 0; i < size && !status; i++) {
        lists[i] = (uint16_t)i;
    }
    if (!status) {
        charge_sets(&self, 0, -1, lists, size);
    }
    *charge = self.total;
    chd_adjacency_clear(&self.graph);
    free(lists);
    return status;
}
