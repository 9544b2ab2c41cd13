#include "search/climb.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "search/partners.h"

enum {
    MIN_HUB_DEGREE = 128 /* the pairs of so many neighbours are worth screening */
};

chd_status chd_climb_init(chd_climb *climb, chd_chain *chain, chd_climb_rule rule) {
    size_t n = (size_t)chain->space->vertices;
    *climb = (chd_climb){
        .chain = chain,
        .rule = rule,
        .max_queued = 64 * n + (1 << 18),
        .min = CHD_NEGLIGIBLE,
        .hub = CHD_NONE,
        .hub_neighbours = malloc(n * sizeof(uint16_t)),
        .near = malloc(n * sizeof(uint16_t)),
        .farther = malloc(n * sizeof(uint16_t)),
        .components = malloc(n * sizeof(int)),
        .seen_from = malloc(n * sizeof(int)),
        .gains = malloc(n * sizeof(double)),
    };
    return climb->hub_neighbours && climb->near && climb->farther && climb->components &&
                   climb->seen_from && climb->gains
               ? CHD_OK
               : CHD_ERROR_MEMORY;
}

void chd_climb_clear(chd_climb *climb) {
    chd_queue_clear(&climb->queue);
    free(climb->hub_neighbours);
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
    if (space->problem->max_clique < 2) {
        return;
    }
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

static bool allows_triangles(const chd_climb *climb) {
    return climb->rule != CHD_CLIMB_FOREST && climb->chain->space->problem->max_clique > 2;
}

/* Offers the pairs of u with the first `count` of `farther`, whose one common neighbour is the hub.
 */
static void offer_through_hub(chd_climb *climb, int u, int hub, int count, bool is_in_order,
                              chd_turn *turn) {
    turn->used += (uint64_t)count;
    count = allows_triangles(climb)
                ? chd_screen_given(climb->chain->cache->evaluator, u, hub, climb->min, is_in_order,
                                   climb->farther, count)
                : 0;
    for (int i = 0; i < count; i++) {
        offer(climb, u, climb->farther[i], chd_climb_gain(climb, u, climb->farther[i]));
    }
}

/* It follows all the other neighbours of u, so whatever is still unseen has no second way to u. */
static void scan_hub(chd_climb *climb, int u, chd_turn *turn) {
    int count = 0, variables = climb->chain->space->variables;
    for (int i = 0; i < climb->hub_degree; i++) {
        int v = climb->farther[count] = climb->hub_neighbours[i];
        count += (v > u) & (v < variables) & (climb->seen_from[v] != u);
    }
    offer_through_hub(climb, u, climb->hub, count, true, turn);
}

/* A legal flip is of an edge, of a pair with a common neighbour, or between two components. */
static void scan_own_component(chd_climb *climb, int u, chd_turn *turn) {
    chd_tree *tree = &climb->chain->tree;
    int degree = chd_tree_neighbours(tree, u, climb->near);
    bool has_hub = false;
    for (int i = 0; i < degree; i++) {
        has_hub |= climb->near[i] == climb->hub;
    }
    for (int i = degree; i-- > 0;) {
        int middle = climb->near[i];
        consider(climb, u, middle, turn);
        int count = middle == climb->hub ? 0 : chd_tree_neighbours(tree, middle, climb->farther);
        if (!has_hub && count >= MIN_HUB_DEGREE && middle < climb->chain->space->variables) {
            memcpy(climb->hub_neighbours, climb->farther, (size_t)count * sizeof *climb->farther);
            climb->hub = middle;
            climb->hub_degree = count;
            has_hub = true;
            continue;
        }
        while (count-- > 0) {
            consider(climb, u, climb->farther[count], turn);
        }
    }
    if (has_hub) {
        scan_hub(climb, u, turn);
    }
}

static void begin_scan(chd_climb *climb) {
    for (int v = 0; v < climb->chain->tree.vertices; v++) {
        climb->components[v] = chd_tree_root(&climb->chain->tree, v);
        climb->seen_from[v] = CHD_NONE;
    }
    climb->has_moved = false;
    climb->hub = CHD_NONE;
}

/* Marks what u reaches in two steps other than through the hub, and returns whether the hub is its
 * neighbour. It spoils the last scan's lists, and an old mark only costs time. */
static bool mark_other_ways(chd_climb *climb, int u, int hub) {
    chd_tree *tree = &climb->chain->tree;
    bool is_joined = false;
    climb->hub = CHD_NONE;
    for (int i = chd_tree_neighbours(tree, u, climb->hub_neighbours); i-- > 0;) {
        int middle = climb->hub_neighbours[i];
        is_joined |= middle == hub;
        climb->seen_from[middle] = u;
        for (int j = middle == hub ? 0 : chd_tree_neighbours(tree, middle, climb->farther);
             j-- > 0;) {
            climb->seen_from[climb->farther[j]] = u;
        }
    }
    return is_joined;
}

static void renew_gains(chd_climb *climb, int u, int v, chd_turn *turn) {
    int degree = chd_tree_neighbours(&climb->chain->tree, v, climb->near), count = 0;
    bool screens = degree >= MIN_HUB_DEGREE && mark_other_ways(climb, u, v);
    for (int i = degree; i-- > 0;) {
        int w = climb->near[i];
        if (w != u && screens && climb->seen_from[w] != u && w < climb->chain->space->variables) {
            climb->farther[count++] = (uint16_t)w;
        } else if (w != u) {
            offer(climb, u, w, present_gain(climb, u, w, turn));
        }
    }
    if (screens) {
        offer_through_hub(climb, u, v, count, false, turn);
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
            scan_own_component(climb, climb->scanned, turn);
            scan_other_components(climb, climb->scanned++, turn);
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

void chd_climb_survey(chd_climb *climb, double min, const bool *region, chd_timer *timer) {
    chd_turn turn = {.steps = UINT64_MAX, .timer = timer};
    climb->min = min;
    begin_scan(climb);
    for (int u = 0; u < climb->chain->space->variables && chd_turn_continues(&turn); u++) {
        if (!region || region[u]) {
            scan_own_component(climb, u, &turn);
        }
        scan_other_components(climb, u, &turn);
    }
}
