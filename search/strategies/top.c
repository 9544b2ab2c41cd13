/* Up to 7 variables every graph is enumerated. Beyond that the list grows best first, from the
 * chains' records, through every single flip and a sample of compound moves. */
#include "search/strategies/top.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "search/climb.h"
#include "search/exact/enumeration.h"
#include "search/moves/moves.h"

enum {
    PROPOSALS_PER_VARIABLE = 100
};

typedef struct ranking {
    chd_scored_graph *graphs; /* best first, with room for one more than `wanted` */
    bool *is_expanded;
    size_t count, wanted;
    double log_total;
} ranking;

/* The score that a graph must beat. */
static double bar(const ranking *list) {
    return list->count < list->wanted ? -INFINITY
                                      : list->graphs[list->count - 1].score + CHD_NEGLIGIBLE;
}

static bool same_edges(const chd_edges *a, const chd_edges *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

/* Offers the graph that the flips make of `edges`. */
static chd_status offer(ranking *list, const chd_edges *edges, const chd_edge *flips, size_t count,
                        double score) {
    if (!(score > bar(list))) {
        return CHD_OK;
    }
    chd_scored_graph fresh = {.score = score};
    chd_status status = chd_edges_append(&fresh.edges, edges);
    status = status ? status : chd_edges_toggle(&fresh.edges, flips, count);
    size_t place = 0;
    bool is_new = !status;
    for (size_t i = 0; is_new && i < list->count; i++) {
        const chd_scored_graph *known = &list->graphs[i];
        place += known->score >= score - CHD_NEGLIGIBLE;
        is_new =
            fabs(known->score - score) > CHD_SAME_SCORE || !same_edges(&known->edges, &fresh.edges);
    }
    if (!is_new) {
        chd_edges_clear(&fresh.edges);
        return status;
    }
    for (size_t i = list->count++; i > place; i--) {
        list->graphs[i] = list->graphs[i - 1];
        list->is_expanded[i] = list->is_expanded[i - 1];
    }
    list->graphs[place] = fresh;
    list->is_expanded[place] = false;
    if (list->count > list->wanted) {
        chd_edges_clear(&list->graphs[--list->count].edges);
    }
    return CHD_OK;
}

static chd_status visit_graph(void *user, const chd_edges *edges, double score) {
    ranking *list = user;
    list->log_total = fmax(list->log_total, score) + log1p(exp(-fabs(list->log_total - score)));
    return offer(list, edges, NULL, 0, score);
}

/* Offers the neighbours of the chain's graph, which is `edges`. The sample goes first, to raise the
 * bar before the scan. */
static chd_status expand(ranking *list, chd_chain *chain, const chd_edges *edges,
                         chd_timer *timer) {
    const chd_space *space = chain->space;
    chd_status status = CHD_OK;
    chd_move move;
    for (int i = 0;
         !status && space->partner_count && i < PROPOSALS_PER_VARIABLE * space->variables; i++) {
        if (chd_propose(chain, (chd_demand){bar(list) - chain->score, 0}, &move)) {
            status = offer(list, edges, &move.flips[move.first], (size_t)(move.last - move.first),
                           chain->score + move.gain);
        }
    }
    chd_climb climb = {0};
    status = status ? status : chd_climb_init(&climb, chain, CHD_CLIMB_BOTH_WAYS);
    if (!status) {
        chd_climb_survey(&climb, bar(list) - chain->score, timer);
    }
    while (!status && climb.queue.count > 0 &&
           chain->score + climb.queue.heap[0].gain > bar(list)) {
        chd_candidate next = chd_queue_pop(&climb.queue);
        status = offer(list, edges, &next.pair, 1,
                       chain->score + chd_climb_gain(&climb, next.pair.u, next.pair.v));
    }
    chd_climb_clear(&climb);
    return status ? status : chain->status;
}

static chd_status grow_best_first(ranking *list, chd_run *run, chd_timer *timer) {
    chd_status status = CHD_OK;
    for (chd_chain *chain = run->chains; !status && chain < run->chains + run->chain_count;
         chain++) {
        status = offer(list, chd_chain_best(chain), NULL, 0, chain->best.score);
        status = status ? status : chain->status;
    }
    chd_edges edges = {0};
    for (size_t i = 0; !status && i < list->count;) {
        if (list->is_expanded[i]) {
            i++;
            continue;
        }
        if (!chd_timer_allows(timer, 0)) {
            break;
        }
        list->is_expanded[i] = true;
        edges.count = 0;
        status = chd_edges_append(&edges, &list->graphs[i].edges);
        chd_chain_assign(run->chains, &edges);
        status = status ? status : run->chains->status;
        status = status ? status : expand(list, run->chains, &edges, timer);
        i = 0;
    }
    chd_edges_clear(&edges);
    return status;
}

chd_status chd_collect_graphs(chd_run *run, chd_chain *leader, chd_timer *timer,
                              chd_outcome *outcome) {
    size_t wanted = run->plan->top > 1 ? (size_t)run->plan->top : 1;
    ranking list = {calloc(wanted + 1, sizeof *list.graphs), calloc(wanted + 1, sizeof(bool)), 0,
                    wanted, -INFINITY};
    chd_status status = list.graphs && list.is_expanded
                            ? offer(&list, chd_chain_best(leader), NULL, 0, leader->best.score)
                            : CHD_ERROR_MEMORY;
    status = status ? status : leader->status;
    if (!status && wanted > 1 && run->space->variables <= CHD_ENUMERATION_MAX_VARIABLES) {
        status = chd_enumerate_graphs(run->space->problem, visit_graph, &list);
        outcome->log_total = list.log_total;
        outcome->proven = true;
    } else if (!status && wanted > 1) {
        timer->stage = "ranking graphs";
        timer->done = NAN;
        timer->limit = fmax(1.25 * timer->limit, chd_timer_seconds(timer) + 0.2);
        status = grow_best_first(&list, run, timer);
    }
    for (size_t i = 0; !status && i < list.count; i++) {
        status = chd_space_score(run->space, leader->cache, &list.graphs[i].edges,
                                 &list.graphs[i].score);
    }
    outcome->graphs = list.graphs;
    outcome->graph_count = list.count;
    free(list.is_expanded);
    return status ? status : list.count ? CHD_OK : CHD_ERROR_GRAPH;
}
