/* Every graph on a few variables, scored from a table of each variable's terms. */
#include <math.h>

#include "search/exact/enumeration.h"
#include "search/posterior/posterior.h"

enum {
    MAX_VARIABLES = CHD_ENUMERATION_MAX_VARIABLES
};

typedef struct enumeration {
    chd_target target;
    double terms[MAX_VARIABLES][1 << MAX_VARIABLES]; /* by the mask of the neighbours */
    double by_size[MAX_VARIABLES * (MAX_VARIABLES - 1) / 2 + 1];

    /* The graph so far, and who is shown it. */
    unsigned masks[MAX_VARIABLES];
    chd_edge edges[MAX_VARIABLES * (MAX_VARIABLES - 1) / 2];
    chd_graph_visitor *visit;
    void *user;
} enumeration;

static chd_status tabulate(enumeration *self, chd_nodewise *nodewise) {
    const chd_target *target = &self->target;
    chd_status status = CHD_OK;
    for (int v = 0; v < target->variables; v++) {
        for (unsigned mask = 0; mask < 1U << target->variables && !status; mask++) {
            uint16_t neighbours[MAX_VARIABLES];
            int count = 0;
            for (int u = 0; u < target->variables; u++) {
                neighbours[count] = (uint16_t)u;
                count += u != v && (mask >> u & 1);
            }
            status = nodewise->methods->assign(nodewise, v, neighbours, count);
            self->terms[v][mask] =
                target->weight * nodewise->methods->score(nodewise, v) + target->by_degree[count];
        }
    }
    for (size_t chosen = 0; (double)chosen <= target->free_pairs; chosen++) {
        size_t size = chosen + target->problem->required.count;
        self->by_size[size] = chd_size_prior(target, size);
    }
    return status;
}

/* Decides the pairs from u–v on, both ways. */
static chd_status branch(enumeration *self, int u, int v, size_t size) {
    const chd_problem *problem = self->target.problem;
    int variables = self->target.variables;
    if (u >= variables - 1) {
        double score = self->by_size[size];
        for (int w = 0; w < variables; w++) {
            score += self->terms[w][self->masks[w]];
        }
        return isfinite(score) ? self->visit(self->user, &(chd_edges){self->edges, size, 0}, score)
                               : CHD_OK;
    }
    if (v == variables) {
        return branch(self, u + 1, u + 2, size);
    }
    chd_status status =
        chd_edges_find(&problem->required, u, v) < 0 ? branch(self, u, v + 1, size) : CHD_OK;
    if (!status && chd_edges_find(&problem->forbidden, u, v) < 0) {
        self->edges[size] = (chd_edge){(uint16_t)u, (uint16_t)v};
        self->masks[u] ^= 1U << v;
        self->masks[v] ^= 1U << u;
        status = branch(self, u, v + 1, size + 1);
        self->masks[u] ^= 1U << v;
        self->masks[v] ^= 1U << u;
    }
    return status;
}

static chd_status enumerate(void *graphs, chd_graph_visitor *visit, void *user) {
    enumeration *self = graphs;
    self->visit = visit;
    self->user = user;
    return branch(self, 0, 1, 0);
}

chd_status chd_posterior_exactly(const chd_sampling_plan *plan, chd_target_settings settings,
                                 chd_distribution *distribution) {
    *distribution = (chd_distribution){0};
    enumeration self = {0};
    chd_nodewise *nodewise = NULL;
    chd_status status = chd_target_init(&self.target, &plan->problem, settings);
    status = status || self.target.variables <= MAX_VARIABLES ? status : CHD_ERROR_LIMIT;
    status = status ? status : chd_nodewise_new(plan->problem.scorer, settings.form, &nodewise);
    status = status ? status : tabulate(&self, nodewise);
    status = status ? status : chd_sum_over_graphs(plan, enumerate, &self, distribution);
    chd_nodewise_free(nodewise);
    chd_target_clear(&self.target);
    return status;
}
