#include "search/general/near_chordal.h"

#include <math.h>
#include <stdlib.h>

#include "base/log_gamma.h"
#include "graph/decomposition.h"
#include "search/general/pseudo_likelihood.h"

/* From the chordal graph to another. */
typedef struct flips {
    double dropped, added;
} flips;

static int count_variables(const chd_near_chordal *prior) {
    return chd_statistics_variables(chd_scorer_statistics(prior->problem->scorer));
}

static double log_choose(double n, double k) {
    return chd_log_gamma(n + 1) - chd_log_gamma(k + 1) - chd_log_gamma(n - k + 1);
}

/* Nats to name k of n things, where k itself has the probability 1/((k + 1)(k + 2)). */
static double subset_length(double n, double k) {
    return log((k + 1) * (k + 2)) + log_choose(fmax(n, k), k);
}

typedef struct family {
    int place;  /* in a perfect ordering */
    int size;   /* of the earlier neighbours */
    int parent; /* the latest of them */
} family;

/* Along a perfect ordering, a vertex's earlier neighbours are its parent and some of the parent's
 * own. So a chordal graph is a rooted forest, of which C(p − 1, f) · p^f have f edges, and a choice
 * of its other edges among those candidates. */
static chd_status measure_description(chd_near_chordal *prior, const uint16_t *order) {
    int p = count_variables(prior);
    family *families = calloc((size_t)p, sizeof *families);
    if (!families) {
        return CHD_ERROR_MEMORY;
    }
    for (int i = 0; i < p; i++) {
        families[order[i]].place = i;
    }
    const chd_edges *edges = prior->chordal;
    for (const chd_edge *edge = edges->items; edge < edges->items + edges->count; edge++) {
        bool is_u_earlier = families[edge->u].place < families[edge->v].place;
        int earlier = is_u_earlier ? edge->u : edge->v;
        family *later = &families[is_u_earlier ? edge->v : edge->u];
        if (later->size++ == 0 || families[earlier].place > families[later->parent].place) {
            later->parent = earlier;
        }
    }
    double forest = 0, candidates = 0;
    for (int v = 0; v < p; v++) {
        forest += families[v].size > 0;
        candidates += families[v].size > 0 ? families[families[v].parent].size : 0;
    }
    free(families);
    double others = (double)edges->count - forest;
    prior->length = log(fmin(p, (double)edges->count + 1)) + log_choose(p - 1, forest) +
                    forest * log(p) + log_choose(candidates, others);
    return CHD_OK;
}

static chd_status count_chords(chd_near_chordal *prior, const chd_decomposition *cliques) {
    bool *is_chord = calloc(prior->chordal->count + 1, sizeof *is_chord);
    if (!is_chord) {
        return CHD_ERROR_MEMORY;
    }
    prior->chords = 0;
    for (const chd_part *part = cliques->parts; part < cliques->parts + cliques->count; part++) {
        for (int i = 0; i < part->separator_size; i++) {
            for (int j = 0; j < i; j++) {
                ptrdiff_t e =
                    chd_edges_find(prior->chordal, part->separator[i], part->separator[j]);
                prior->chords += !is_chord[e];
                is_chord[e] = true;
            }
        }
    }
    free(is_chord);
    return CHD_OK;
}

chd_status chd_near_chordal_init(chd_near_chordal *prior) {
    chd_decomposition cliques = {0};
    chd_status status = chd_decompose(count_variables(prior), prior->chordal, &cliques);
    status = status ? status : measure_description(prior, cliques.order);
    status = status ? status : count_chords(prior, &cliques);
    chd_decomposition_clear(&cliques);
    return status;
}

static flips count_flips(const chd_near_chordal *prior, const chd_edges *graph) {
    size_t shared = 0;
    for (size_t e = 0; e < graph->count; e++) {
        shared += chd_edges_find(prior->chordal, graph->items[e].u, graph->items[e].v) >= 0;
    }
    return (flips){(double)(prior->chordal->count - shared), (double)(graph->count - shared)};
}

/* The length of a graph's description among all of its size, less that by way of the chordal graph.
 * Only the first makes use of the constraints, so they cannot inflate the difference. */
static double saving(const chd_near_chordal *prior, flips by) {
    double p = count_variables(prior), required = (double)prior->problem->required.count;
    double pairs = p * (p - 1) / 2 - required - (double)prior->problem->forbidden.count;
    double edges = (double)prior->chordal->count - required;
    return log_choose(pairs, edges - by.dropped + by.added) - prior->length -
           subset_length(prior->chords, by.dropped) - subset_length(pairs - edges, by.added);
}

double chd_near_chordal_bonus(const chd_near_chordal *prior, const chd_edges *graph) {
    return fmax(saving(prior, count_flips(prior, graph)), 0);
}

/* What the last flip of each kind took from the saving. The fewer there are, the more that is. */
static chd_flip_costs marginal_costs(const chd_near_chordal *prior, flips by) {
    double own = saving(prior, by);
    return (chd_flip_costs){
        by.dropped > 0 ? saving(prior, (flips){by.dropped - 1, by.added}) - own : 0,
        by.added > 0 ? saving(prior, (flips){by.dropped, by.added - 1}) - own : 0};
}

static chd_status revert_singly(const chd_near_chordal *prior, chd_pseudo_graph *pseudo,
                                chd_flip_costs costs, chd_timer *timer, chd_edges *graph) {
    chd_edges pairs = {0};
    chd_status status = chd_pseudo_assign(pseudo, graph);
    status = status ? status : chd_edges_append(&pairs, graph);
    status =
        status ? status : chd_edges_toggle(&pairs, prior->chordal->items, prior->chordal->count);
    for (size_t i = 0; i < pairs.count && !status; i++) {
        chd_edge pair = pairs.items[i];
        bool is_added = chd_plain_has(&pseudo->graph, pair.u, pair.v);
        chd_rewiring back = {pair.u, is_added ? pair.v : CHD_NO_NEIGHBOUR,
                             is_added ? CHD_NO_NEIGHBOUR : pair.v};
        double threshold = -(is_added ? costs.added : costs.dropped);
        if (!chd_timer_allows(timer, 0) && timer->cancelled) {
            break;
        }
        if (chd_pseudo_gain(pseudo, back, threshold) > threshold) {
            status = chd_pseudo_move(pseudo, back);
        }
    }
    chd_edges_clear(&pairs);
    return status ? status : chd_plain_edges(&pseudo->graph, graph);
}

/* Flips that stand in for each other, as an edge moved from one vertex to the next, can only be
 * taken back together. */
static chd_status revert_groups(const chd_near_chordal *prior, chd_pseudo_graph *pseudo,
                                chd_flip_costs costs, chd_edges *graph) {
    chd_edges kept = {0};
    chd_status status = chd_edges_append(&kept, prior->chordal);
    status = status ? status : chd_pseudo_recombine(pseudo, graph, costs, &kept);
    chd_edges_clear(graph);
    *graph = kept;
    return status;
}

chd_status chd_revert_weak_flips(const chd_near_chordal *prior, chd_timer *timer,
                                 chd_edges *graph) {
    chd_pseudo_graph pseudo;
    chd_status status = chd_pseudo_init(&pseudo, prior->problem->scorer);
    for (double before = INFINITY; !status && !timer->cancelled;) {
        flips by = count_flips(prior, graph);
        if (by.dropped + by.added == before || by.dropped + by.added == 0) {
            break;
        }
        before = by.dropped + by.added;
        chd_flip_costs costs = marginal_costs(prior, by);
        status = revert_singly(prior, &pseudo, costs, timer, graph);
        status = status ? status : revert_groups(prior, &pseudo, costs, graph);
    }
    chd_pseudo_clear(&pseudo);
    return status;
}
