/* Random moves on a junction tree. Each is scored without being made, and is a list of legal
 * flips. They serve optimisation: they are not reversible, so they suit no sampler. */
#ifndef CHD_SEARCH_MOVES_H
#define CHD_SEARCH_MOVES_H

#include "search/chain.h"

enum {
    CHD_MOVE_CAPACITY = 512 /* additions, and as many deletions */
};

/* Additions grow upwards from the middle of `flips` and deletions downwards, so that a branch
 * listed from its root is detached from its leaves inwards, and attached from its root outwards. */
typedef struct chd_move {
    double gain;
    int edge_change;
    int first, last; /* the flips are first … last − 1 */
    int kind;
    chd_edge flips[2 * CHD_MOVE_CAPACITY];
} chd_move;

/* A move is wanted if gain − edge_cost · edge_change exceeds `least`. */
typedef struct chd_demand {
    double least, edge_cost;
} chd_demand;

/* Draws one move. Returns true if it is wanted, and the constraints allow it. */
bool chd_propose(chd_chain *chain, chd_demand demand, chd_move *move);

static inline void chd_make_move(chd_chain *chain, const chd_move *move) {
    chd_chain_apply(chain, &move->flips[move->first], (size_t)(move->last - move->first),
                    move->gain);
}

#endif
