/* Up to 7 variables every graph is enumerated. Beyond that the list grows best first, from the
 * chains' records, through every single flip and a sample of compound moves.
 *
 * A listed graph differs little from the one that it was found from, and has the same moves away
 * from that difference. So the moves that once reached the list are kept and tried on every graph,
 * and new ones are sought only near the difference. */
#include "search/strategies/top.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "search/climb.h"
#include "search/exact/enumeration.h"
#include "search/moves/moves.h"
#include "search/strategies/ranking.h"

enum {
    PROPOSALS_PER_VARIABLE = 100,
    PROPOSALS_PER_PLACE = 50 /* for each end of a link near a difference */
};

typedef struct kept_move {
    size_t first, count; /* among all the flips */
    uint64_t hash;
    double gain; /* the most that it has had */
} kept_move;

typedef struct exploration {
    chd_graph_ranking ranked;
    chd_edges flips; /* of all the moves that were ever kept */
    kept_move *moves;
    size_t move_count, move_room;
    chd_scored_graph present; /* the graph being expanded */
    uint64_t present_hash;
    bool *is_near, *region; /* variables within one and two edges of its difference */
} exploration;

static chd_status offer_kept(exploration *list, kept_move *move, double gain) {
    if (!(list->present.score + gain > chd_graph_ranking_bar(&list->ranked))) {
        return CHD_OK;
    }
    move->gain = fmax(move->gain, gain);
    chd_origin made = {list->present_hash ^ move->hash, move->first, move->count, false};
    return chd_graph_ranking_offer(&list->ranked, &list->present.edges, list->flips.items, made,
                                   list->present.score + gain);
}

/* The least gain with which a move could take any listed graph to another. */
static double min_useful_gain(const exploration *list) {
    return chd_graph_ranking_bar(&list->ranked) - list->ranked.graphs->score;
}

static chd_status offer_move(exploration *list, const chd_edge *flips, size_t count, double gain) {
    kept_move fresh = {list->flips.count, count, chd_pairs_hash(flips, count), gain};
    for (size_t i = 0; i < list->move_count; i++) {
        if (list->moves[i].hash == fresh.hash) {
            return offer_kept(list, &list->moves[i], gain);
        }
    }
    if (list->move_count == list->move_room) {
        kept_move *moves = realloc(list->moves, (2 * list->move_room + 64) * sizeof *moves);
        if (!moves) {
            return CHD_ERROR_MEMORY;
        }
        list->moves = moves;
        list->move_room = 2 * list->move_room + 64;
    }
    for (size_t i = 0; i < count; i++) {
        if (chd_edges_add(&list->flips, flips[i].u, flips[i].v)) {
            return CHD_ERROR_MEMORY;
        }
    }
    list->moves[list->move_count] = fresh;
    return offer_kept(list, &list->moves[list->move_count++], gain);
}

/* Drops the moves that have fallen below the bar, and tries the rest. */
static chd_status try_kept_moves(exploration *list, chd_chain *chain) {
    chd_status status = CHD_OK;
    size_t kept = 0;
    for (size_t i = 0; i < list->move_count && !status; i++) {
        kept_move *move = &list->moves[kept];
        *move = list->moves[i];
        kept += move->gain > min_useful_gain(list);
        if (list->present.score + move->gain > chd_graph_ranking_bar(&list->ranked)) {
            status = offer_kept(list, move,
                                chd_chain_try(chain, list->flips.items + move->first, move->count));
        }
    }
    list->move_count = kept;
    return status;
}

static chd_status try_proposals(exploration *list, chd_chain *chain, int count) {
    chd_status status = CHD_OK;
    chd_move move;
    for (int i = 0; !status && chain->space->partner_count && i < count; i++) {
        if (chd_propose(chain,
                        (chd_demand){.min = chd_graph_ranking_bar(&list->ranked) - chain->score},
                        &move)) {
            status = offer_move(list, &move.flips[move.first], (size_t)(move.last - move.first),
                                move.gain);
        }
    }
    return status;
}

static bool holds_any(const chd_clique *clique, const bool *marked) {
    bool any = false;
    for (int i = 0; i < clique->size; i++) {
        any |= marked[clique->members[i]];
    }
    return any;
}

/* Marks the members of every clique that holds a vertex marked in `from`. */
static void mark_neighbours(const chd_tree *tree, const bool *from, bool *to) {
    memset(to, 0, (size_t)tree->vertices * sizeof *to);
    for (int i = 0; i < tree->live_cliques.count; i++) {
        const chd_clique *clique = &tree->cliques[tree->live_cliques.ids[i]];
        for (int j = holds_any(clique, from) ? clique->size : 0; j-- > 0;) {
            to[clique->members[j]] = true;
        }
    }
}

/* Proposes at each clique that holds a marked variable, and at both ends of the link above it. */
static chd_status try_proposals_near(exploration *list, chd_chain *chain, const bool *marked) {
    const chd_tree *tree = &chain->tree;
    chd_status status = CHD_OK;
    for (int i = 0; i < 2 * tree->live_cliques.count && !status; i++) {
        const chd_clique *clique = &tree->cliques[tree->live_cliques.ids[i / 2]];
        if (holds_any(clique, marked)) {
            int link = clique->up == CHD_NONE ? 0 : tree->live_links.places[clique->up / 2];
            int member = clique->members[chd_random_below(&chain->random, clique->size)];
            chain->focus.clique = (chd_focus){i / 2, PROPOSALS_PER_PLACE};
            chain->focus.link = (chd_focus){2 * link + i % 2, PROPOSALS_PER_PLACE};
            chain->focus.variable = (chd_focus){member, PROPOSALS_PER_PLACE};
            status = try_proposals(list, chain, PROPOSALS_PER_PLACE);
        }
    }
    return status;
}

static chd_status try_flips(exploration *list, chd_chain *chain, const bool *region,
                            chd_timer *timer) {
    chd_climb climb;
    chd_status status = chd_climb_init(&climb, chain, CHD_CLIMB_BOTH_WAYS);
    if (!status) {
        chd_climb_survey(&climb, chd_graph_ranking_bar(&list->ranked) - chain->score, region,
                         timer);
    }
    while (!status && climb.queue.count > 0 &&
           chain->score + climb.queue.heap[0].gain > chd_graph_ranking_bar(&list->ranked)) {
        chd_candidate next = chd_queue_pop(&climb.queue);
        status = offer_move(list, &next.pair, 1, chd_climb_gain(&climb, next.pair.u, next.pair.v));
    }
    chd_climb_clear(&climb);
    return status ? status : chain->status;
}

/* Offers the neighbours of the present graph. The scan goes last, when the bar is highest. A flip
 * changes the gain or the legality of another, within a component, only if that lies within two
 * edges of it. */
static chd_status expand(exploration *list, chd_chain *chain, chd_origin made, chd_timer *timer) {
    chd_status status = try_kept_moves(list, chain);
    if (status || made.count == 0) {
        int count = PROPOSALS_PER_VARIABLE * chain->space->variables;
        status = status ? status : try_proposals(list, chain, count);
        return status ? status : try_flips(list, chain, NULL, timer);
    }
    memset(list->region, 0, (size_t)chain->tree.vertices * sizeof *list->region);
    for (size_t i = made.first; i < made.first + made.count; i++) {
        list->region[list->flips.items[i].u] = list->region[list->flips.items[i].v] = true;
    }
    status = try_proposals_near(list, chain, list->region);
    mark_neighbours(&chain->tree, list->region, list->is_near);
    mark_neighbours(&chain->tree, list->is_near, list->region);
    return status ? status : try_flips(list, chain, list->region, timer);
}

static chd_status grow_best_first(exploration *list, chd_run *run, chd_timer *timer) {
    list->is_near = calloc(2 * (size_t)run->space->vertices, sizeof *list->is_near);
    chd_status status = list->is_near ? CHD_OK : CHD_ERROR_MEMORY;
    list->region = status ? NULL : list->is_near + run->space->vertices;
    for (chd_chain *chain = run->chains; !status && chain < run->chains + run->chain_count;
         chain++) {
        status =
            chd_graph_ranking_offer_graph(&list->ranked, chd_chain_best(chain), chain->best.score);
        status = status ? status : chain->status;
    }
    for (size_t i = 0; !status && i < list->ranked.count;) {
        if (list->ranked.origins[i].is_expanded) {
            i++;
            continue;
        }
        if (!chd_timer_allows(timer, 0)) {
            break;
        }
        list->ranked.origins[i].is_expanded = true;
        list->present.edges.count = 0;
        status = chd_edges_append(&list->present.edges, &list->ranked.graphs[i].edges);
        chd_chain_assign(run->chains, &list->present.edges);
        list->present.score = run->chains->score;
        list->present_hash = list->ranked.origins[i].hash;
        status = status ? status : run->chains->status;
        status = status ? status : expand(list, run->chains, list->ranked.origins[i], timer);
        i = 0;
    }
    chd_edges_clear(&list->present.edges);
    chd_edges_clear(&list->flips);
    free(list->moves);
    free(list->is_near);
    return status;
}

chd_status chd_collect_graphs(chd_run *run, chd_chain *leader, chd_timer *timer,
                              chd_outcome *outcome) {
    size_t wanted = run->plan->top > 1 ? (size_t)run->plan->top : 1;
    exploration list = {0};
    chd_graph_ranking *ranked = &list.ranked;
    chd_status status = chd_graph_ranking_init(ranked, wanted);
    status =
        status ? status
               : chd_graph_ranking_offer_graph(ranked, chd_chain_best(leader), leader->best.score);
    status = status ? status : leader->status;
    if (!status && wanted > 1 && run->space->variables <= CHD_ENUMERATION_MAX_VARIABLES) {
        status = chd_enumerate_graphs(run->space->problem, chd_graph_ranking_visit, ranked);
        outcome->log_total = ranked->log_total;
        outcome->proven = true;
    } else if (!status && wanted > 1) {
        timer->stage = "ranking graphs";
        timer->done = NAN;
        timer->limit = fmax(1.25 * timer->limit, chd_timer_seconds(timer) + 0.2);
        status = grow_best_first(&list, run, timer);
    }
    for (size_t i = 0; !status && i < ranked->count; i++) {
        status = chd_space_score(run->space, leader->cache, &ranked->graphs[i].edges,
                                 &ranked->graphs[i].score);
    }
    outcome->graphs = ranked->graphs;
    outcome->graph_count = ranked->count;
    free(ranked->origins);
    return status ? status : ranked->count ? CHD_OK : CHD_ERROR_GRAPH;
}
