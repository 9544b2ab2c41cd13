#include "search/general/candidates.h"

#include <math.h>
#include <stdlib.h>

/* From experiment, in nats. */
static const double noise = 1;

typedef struct candidate {
    double promise;
    chd_edge pair;
} candidate;

static int compare_candidates(const void *a, const void *b) {
    const candidate *x = a, *y = b;
    if (x->promise != y->promise) {
        return x->promise > y->promise ? -1 : 1;
    }
    return x->pair.u != y->pair.u ? x->pair.u - y->pair.u : x->pair.v - y->pair.v;
}

/* NaN where the vertex has no regression. */
static double gain_at(chd_pseudo_graph *pseudo, int v, int other, bool is_edge) {
    chd_nodewise *nodewise = pseudo->nodewise;
    return isinf(pseudo->terms[v])
               ? NAN
               : nodewise->methods->gain(nodewise, v, is_edge ? other : CHD_NO_NEIGHBOUR,
                                         is_edge ? CHD_NO_NEIGHBOUR : other);
}

/* Either regression is a valid test of the pair, so the one that shows more dependence is taken. */
static double promise_of(chd_pseudo_graph *pseudo, int u, int v, bool is_edge) {
    double at_u = gain_at(pseudo, u, v, is_edge), at_v = gain_at(pseudo, v, u, is_edge);
    double gain = is_edge ? fmin(at_u, at_v) : fmax(at_u, at_v);
    return isnan(gain) ? 0 : gain;
}

chd_status chd_choose_candidates(chd_pseudo_graph *pseudo, const chd_problem *problem,
                                 bool are_edges, size_t count, chd_random *random,
                                 chd_edges *candidates) {
    candidate *kept = calloc(2 * count + 1, sizeof *kept);
    if (!kept) {
        return CHD_ERROR_MEMORY;
    }
    const chd_edges *fixed = are_edges ? &problem->required : &problem->forbidden;
    size_t held = 0;
    double bar = -INFINITY;
    for (int u = 0; u < pseudo->graph.vertices; u++) {
        for (int v = u + 1; v < pseudo->graph.vertices; v++) {
            if (chd_plain_has(&pseudo->graph, u, v) != are_edges ||
                chd_edges_find(fixed, u, v) >= 0) {
                continue;
            }
            double promise = promise_of(pseudo, u, v, are_edges) + noise * chd_random_unit(random);
            if (promise > bar) {
                kept[held++] = (candidate){promise, {(uint16_t)u, (uint16_t)v}};
            }
            if (held > 2 * count) {
                qsort(kept, held, sizeof *kept, compare_candidates);
                bar = kept[held = count].promise;
            }
        }
    }
    qsort(kept, held, sizeof *kept, compare_candidates);
    chd_status status = CHD_OK;
    for (size_t i = 0; i < held && i < count && !status; i++) {
        status = chd_edges_add(candidates, kept[i].pair.u, kept[i].pair.v);
    }
    free(kept);
    return status;
}
