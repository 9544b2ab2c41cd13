/* Random moves on a junction tree. Each is scored without being made, and is a list of legal
 * flips. They serve optimisation: their proposals are not reversible, so they suit no sampler. */
#ifndef CHD_SEARCH_MOVES_MOVES_H
#define CHD_SEARCH_MOVES_MOVES_H

#include "search/chain.h"

enum {
    CHD_MOVE_CAPACITY = 512 /* deletions, and as many additions */
};

/* Deletions grow downwards from the middle of `flips`, and additions upwards. So a branch listed
 * from its root is detached from its leaves inwards and attached from its root outwards, which
 * makes every flip legal. */
typedef struct chd_move {
    double gain;
    int edge_change;
    int first, last; /* the flips are first … last − 1 */
    chd_edge flips[2 * CHD_MOVE_CAPACITY];
} chd_move;

/* A move is wanted if gain − edge_cost · edge_change > least. */
typedef struct chd_demand {
    double min, edge_cost;
    bool favours_partners; /* see moves.c */
} chd_demand;

/* Draws one move, which is one step of work. Returns true if it is wanted and allowed. The space
 * must have its partners. */
bool chd_propose(chd_chain *chain, chd_demand demand, chd_move *move);

static inline void chd_make_move(chd_chain *chain, const chd_move *move) {
    chd_chain_apply(chain, &move->flips[move->first], (size_t)(move->last - move->first),
                    move->gain);
}

#endif
