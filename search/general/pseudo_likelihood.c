#include "search/general/pseudo_likelihood.h"

#include <math.h>
#include <stdlib.h>

#include "base/disjoint_sets.h"
#include "base/random.h"

/* From experiment: the gain of an edge at the end with more neighbours seldom exceeds that at the
 * other end by this many nats. Less turns down good moves, and more takes longer. */
static const double max_asymmetry = 6;

/* A difference in score that rounding could explain. */
static const double negligible = 1e-7;

chd_status chd_pseudo_init(chd_pseudo_graph *pseudo, const chd_scorer *scorer) {
    int variables = chd_statistics_variables(chd_scorer_statistics(scorer));
    *pseudo = (chd_pseudo_graph){.edge_prior = chd_scorer_edge_prior(scorer),
                                 .terms = calloc((size_t)variables, sizeof(double))};
    chd_status status =
        pseudo->terms ? chd_plain_init(&pseudo->graph, variables) : CHD_ERROR_MEMORY;
    return status ? status : chd_nodewise_new(scorer, CHD_NODEWISE_CRITERION, &pseudo->nodewise);
}

void chd_pseudo_clear(chd_pseudo_graph *pseudo) {
    chd_plain_clear(&pseudo->graph);
    chd_nodewise_free(pseudo->nodewise);
    free(pseudo->terms);
    *pseudo = (chd_pseudo_graph){0};
}

chd_status chd_pseudo_assign(chd_pseudo_graph *pseudo, const chd_edges *edges) {
    chd_nodewise *nodewise = pseudo->nodewise;
    chd_status status = chd_plain_assign(&pseudo->graph, edges);
    for (int v = 0; v < pseudo->graph.vertices && !status; v++) {
        const chd_neighbours *list = &pseudo->graph.neighbours[v];
        status = nodewise->methods->assign(nodewise, v, list->items, list->count);
        pseudo->terms[v] = status ? 0 : nodewise->methods->score(nodewise, v);
    }
    return status;
}

static void charge_if_new(chd_pseudo_graph *pseudo, int v, int out, int in, bool is_bound) {
    const chd_neighbours *list = &pseudo->graph.neighbours[v];
    uint64_t key = chd_scramble((uint64_t)(2 * v + (is_bound && in >= 0) + 1) << 32);
    for (int i = 0; i < list->count; i++) {
        key += list->items[i] == out ? 0 : chd_scramble(list->items[i]);
    }
    key += in < 0 ? 0 : chd_scramble((uint64_t)in);
    uint16_t *slot = &pseudo->seen[key % CHD_SEEN_SLOTS], tag = (uint16_t)(key >> 48);
    if (*slot != tag) {
        *slot = tag;
        pseudo->steps +=
            pseudo->nodewise->methods->first_cost(pseudo->nodewise, v, out, in, is_bound);
    }
}

static inline double gain_at(chd_pseudo_graph *pseudo, int v, int out, int in, bool is_bound) {
    const chd_nodewise_methods *methods = pseudo->nodewise->methods;
    if (pseudo->seen) {
        charge_if_new(pseudo, v, out, in, is_bound);
    }
    return (is_bound ? methods->bound : methods->gain)(pseudo->nodewise, v, out, in);
}

static double sum_gains(chd_pseudo_graph *pseudo, bool is_bound, chd_rewiring move,
                        double threshold) {
    int v = move.vertex;
    double prior = ((move.in >= 0) - (move.out >= 0)) * pseudo->edge_prior;
    double own = gain_at(pseudo, v, move.out, move.in, is_bound);
    if (own + max_asymmetry / 2 + prior < threshold) {
        return -INFINITY;
    }
    double others = move.out >= 0 ? gain_at(pseudo, move.out, v, CHD_NO_NEIGHBOUR, is_bound) : 0;
    others += move.in >= 0 ? gain_at(pseudo, move.in, CHD_NO_NEIGHBOUR, v, is_bound) : 0;
    return (own + others) / 2 + prior;
}

double chd_pseudo_gain(chd_pseudo_graph *pseudo, chd_rewiring move, double threshold) {
    const chd_nodewise_methods *methods = pseudo->nodewise->methods;
    const chd_neighbours *lists = pseudo->graph.neighbours;
    if (isinf(pseudo->terms[move.vertex]) || (move.out >= 0 && isinf(pseudo->terms[move.out])) ||
        (move.in >= 0 && isinf(pseudo->terms[move.in]))) {
        return -INFINITY;
    }
    if (move.out < 0 && lists[move.in].count < lists[move.vertex].count) {
        move = (chd_rewiring){move.in, CHD_NO_NEIGHBOUR, move.vertex};
    } else if (move.in < 0 && lists[move.out].count > lists[move.vertex].count) {
        move = (chd_rewiring){move.out, move.vertex, CHD_NO_NEIGHBOUR};
    }
    return methods->bound && sum_gains(pseudo, true, move, threshold) < threshold
               ? -INFINITY
               : sum_gains(pseudo, false, move, threshold);
}

chd_status chd_pseudo_move(chd_pseudo_graph *pseudo, chd_rewiring move) {
    chd_nodewise *nodewise = pseudo->nodewise;
    int v = move.vertex;
    chd_status status = nodewise->methods->change(nodewise, v, move.out, move.in);
    if (!status && move.out >= 0) {
        status = nodewise->methods->change(nodewise, move.out, v, CHD_NO_NEIGHBOUR);
        status = status ? status : chd_plain_flip(&pseudo->graph, v, move.out);
    }
    if (!status && move.in >= 0) {
        status = nodewise->methods->change(nodewise, move.in, CHD_NO_NEIGHBOUR, v);
        status = status ? status : chd_plain_flip(&pseudo->graph, v, move.in);
    }
    return status;
}

/* Adds each vertex's part of the score to its component. */
static chd_status add_scores(chd_pseudo_graph *pseudo, const chd_edges *edges, int *parents,
                             double sign, double *gains) {
    chd_status status = chd_pseudo_assign(pseudo, edges);
    for (int v = 0; v < pseudo->graph.vertices && !status; v++) {
        gains[chd_find_root(parents, v)] +=
            sign * (pseudo->terms[v] + pseudo->graph.neighbours[v].count * pseudo->edge_prior) / 2;
    }
    return status;
}

chd_status chd_pseudo_recombine(chd_pseudo_graph *pseudo, const chd_edges *other,
                                chd_flip_costs costs, chd_edges *best) {
    int *parents = calloc((size_t)pseudo->graph.vertices, sizeof *parents);
    double *gains = calloc((size_t)pseudo->graph.vertices, sizeof *gains);
    chd_edges difference = {0};
    chd_status status = parents && gains ? chd_edges_append(&difference, best) : CHD_ERROR_MEMORY;
    status = status ? status : chd_edges_toggle(&difference, other->items, other->count);
    for (int v = 0; v < pseudo->graph.vertices && !status; v++) {
        parents[v] = v;
    }
    for (size_t i = 0; i < difference.count && !status; i++) {
        int root = chd_find_root(parents, difference.items[i].u);
        parents[root] = chd_find_root(parents, difference.items[i].v);
    }
    status = status ? status : add_scores(pseudo, best, parents, -1, gains);
    status = status ? status : add_scores(pseudo, other, parents, 1, gains);
    for (size_t i = 0; i < difference.count && !status; i++) {
        chd_edge pair = difference.items[i];
        gains[chd_find_root(parents, pair.u)] -=
            chd_edges_find(other, pair.u, pair.v) < 0 ? costs.dropped : costs.added;
    }
    size_t better = 0;
    for (size_t i = 0; i < difference.count && !status; i++) {
        if (gains[chd_find_root(parents, difference.items[i].u)] > negligible) {
            difference.items[better++] = difference.items[i];
        }
    }
    status = status ? status : chd_edges_toggle(best, difference.items, better);
    chd_edges_clear(&difference);
    free(parents);
    free(gains);
    return status;
}
