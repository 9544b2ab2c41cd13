#include "search/climb.h"

#include <math.h>
#include <stdlib.h>

#include "search/partners.h"

chd_status chd_climb_init(chd_climb *climb, chd_chain *chain, chd_climb_rule rule) {
    size_t n = (size_t)chain->space->vertices;
    *climb = (chd_climb){
        .chain = chain,
        .rule = rule,
        .max_queued = 64 * n + (1 << 18),
        .min = CHD_NEGLIGIBLE,
        .near = malloc(n * sizeof(uint16_t)),
        .farther = malloc(n * sizeof(uint16_t)),
        .components = malloc(n * sizeof(int)),
        .seen_from = malloc(n * sizeof(int)),
        .gains = malloc(n * sizeof(double)),
    };
    return climb->near && climb->farther && climb->components && climb->seen_from && climb->gains
               ? CHD_OK
               : CHD_ERROR_MEMORY;
}

void chd_climb_clear(chd_climb *climb) {
    chd_queue_clear(&climb->queue);
    free(climb->near);
    free(climb->farther);
    free(climb->components);
    free(climb->seen_from);
    free(climb->gains);
    *climb = (chd_climb){0};
}

void chd_climb_archive(chd_climb *climb, chd_archive *archive) {
    chd_queue *queue = &climb->queue;
    size_t vertices = (size_t)climb->chain->space->vertices;
    queue->heap = chd_archive_array(archive, queue->heap, sizeof *queue->heap, &queue->count,
                                    &queue->capacity);
    CHD_ARCHIVE(archive, climb->min);
    CHD_ARCHIVE(archive, climb->scanned);
    CHD_ARCHIVE(archive, climb->has_moved);
    CHD_ARCHIVE(archive, climb->is_finished);
    if (climb->scanned > 0) {
        chd_archive_bytes(archive, climb->components, vertices * sizeof *climb->components);
        chd_archive_bytes(archive, climb->seen_from, vertices * sizeof *climb->seen_from);
    }
}

static bool rule_allows(const chd_climb *climb, const chd_site *site) {
    if (site->is_edge) {
        return climb->rule == CHD_CLIMB_BOTH_WAYS;
    }
    if (climb->rule != CHD_CLIMB_FOREST) {
        return true;
    }
    const chd_chain *chain = climb->chain;
    chd_mask anchor = chd_clique_find(&chain->tree.cliques[site->near_u], chain->space->variables);
    return (site->common & ~anchor) == 0;
}

double chd_climb_gain(chd_climb *climb, int u, int v) {
    chd_chain *chain = climb->chain;
    chd_site site;
    return chd_tree_locate(&chain->tree, u, v, &site) && rule_allows(climb, &site) &&
                   chd_space_is_free(chain->space, u, v)
               ? chd_chain_gain(chain, &site)
               : -INFINITY;
}

static double present_gain(chd_climb *climb, int u, int v, chd_turn *turn) {
    turn->used++;
    return chd_climb_gain(climb, u, v);
}

static void offer(chd_climb *climb, int u, int v, double gain) {
    if (gain > climb->min && chd_queue_push(&climb->queue, u, v, gain)) {
        climb->chain->status = CHD_ERROR_MEMORY;
    }
    if (climb->queue.count == climb->max_queued) {
        climb->min = chd_queue_halve(&climb->queue);
    }
}

static void consider(chd_climb *climb, int u, int v, chd_turn *turn) {
    if (v > u && climb->seen_from[v] != u) {
        climb->seen_from[v] = u;
        offer(climb, u, v, present_gain(climb, u, v, turn));
    }
}

/* Screening bounds the gains between components, so most variables need no row of them. */
static void scan_other_components(chd_climb *climb, int u, chd_turn *turn) {
    const chd_space *space = climb->chain->space;
    bool may_gain = chd_max_gain_outside(space, u, climb->components) > climb->min;
    bool has_row = false;
    for (int v = u + 1; v < space->variables; v++) {
        if (climb->components[v] == climb->components[u]) {
            continue;
        }
        turn->used++;
        if (may_gain && !has_row &&
            chd_max_gain_outside(space, v, climb->components) > climb->min) {
            chd_marginal_gains(climb->chain->cache->evaluator, u, climb->gains);
            has_row = true;
        }
        if (has_row && climb->gains[v] > climb->min && chd_space_is_free(space, u, v)) {
            offer(climb, u, v, climb->gains[v]);
        }
    }
}

/* A legal flip is of an edge, of a pair with a common neighbour, or between two components. */
static void scan_variable(chd_climb *climb, int u, chd_turn *turn) {
    chd_tree *tree = &climb->chain->tree;
    for (int i = chd_tree_neighbours(tree, u, climb->near); i-- > 0;) {
        consider(climb, u, climb->near[i], turn);
        for (int j = chd_tree_neighbours(tree, climb->near[i], climb->farther); j-- > 0;) {
            consider(climb, u, climb->farther[j], turn);
        }
    }
    if (climb->chain->space->problem->max_clique > 1) {
        scan_other_components(climb, u, turn);
    }
}

static void begin_scan(chd_climb *climb) {
    for (int v = 0; v < climb->chain->tree.vertices; v++) {
        climb->components[v] = chd_tree_root(&climb->chain->tree, v);
        climb->seen_from[v] = CHD_NONE;
    }
    climb->has_moved = false;
}

static void renew_gains(chd_climb *climb, int u, int v, chd_turn *turn) {
    for (int i = chd_tree_neighbours(&climb->chain->tree, v, climb->near); i-- > 0;) {
        if (climb->near[i] != u) {
            offer(climb, u, climb->near[i], present_gain(climb, u, climb->near[i], turn));
        }
    }
}

/* An entry whose gain has changed since it was queued is dropped, for a newer one stands in its
 * place. The margin covers the rounding of screened gains. */
static void take_best(chd_climb *climb, chd_turn *turn) {
    chd_candidate best = chd_queue_pop(&climb->queue);
    double gain = present_gain(climb, best.pair.u, best.pair.v, turn);
    if (gain > CHD_NEGLIGIBLE && isfinite(gain) && gain >= best.gain - 1e-4 * (1 + best.gain)) {
        chd_chain_apply(climb->chain, &best.pair, 1, gain);
        climb->has_moved = true;
        if (climb->rule != CHD_CLIMB_FOREST) {
            renew_gains(climb, best.pair.u, best.pair.v, turn);
            renew_gains(climb, best.pair.v, best.pair.u, turn);
        }
    }
}

void chd_climb_advance(chd_climb *climb, chd_turn *turn) {
    int variables = climb->chain->space->variables;
    while (!climb->is_finished && !climb->chain->status && chd_turn_continues(turn)) {
        if (climb->scanned < variables) {
            if (climb->scanned == 0) {
                begin_scan(climb);
            }
            scan_variable(climb, climb->scanned++, turn);
        } else if (climb->queue.count > 0) {
            for (uint64_t until = turn->used + 64; climb->queue.count > 0 && turn->used < until;) {
                take_best(climb, turn);
            }
        } else if (climb->has_moved &&
                   (climb->rule == CHD_CLIMB_BOTH_WAYS || climb->min > CHD_NEGLIGIBLE)) {
            climb->min = CHD_NEGLIGIBLE;
            climb->scanned = 0;
        } else {
            climb->is_finished = true;
        }
    }
}

void chd_climb_salvage(chd_climb *climb) {
    chd_turn uncounted = {0};
    if (climb->scanned < climb->chain->space->variables) {
        climb->rule = CHD_CLIMB_FOREST;
        while (climb->queue.count > 0) {
            take_best(climb, &uncounted);
        }
    }
}

void chd_climb_survey(chd_climb *climb, double min, chd_timer *timer) {
    chd_turn turn = {.steps = UINT64_MAX, .timer = timer};
    climb->min = min;
    begin_scan(climb);
    for (int u = 0; u < climb->chain->space->variables && chd_turn_continues(&turn); u++) {
        scan_variable(climb, u, &turn);
    }
}
