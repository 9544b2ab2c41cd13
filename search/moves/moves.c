/* The mix of moves. */
#include <math.h>

#include "search/moves/kinds.h"

#define TWICE(kind) kind, kind
#define FIVE_TIMES(kind) kind, TWICE(kind), TWICE(kind)

/* The results change little with these frequencies. The first few kinds need no link. */
static chd_move_kind *const mix[] = {
    FIVE_TIMES(chd_delete_edge),
    TWICE(chd_approach_partner),
    chd_approach_partner,
    chd_approach_stranger,
    FIVE_TIMES(chd_add_nearby_edge),
    TWICE(chd_turn_diagonal),
    TWICE(chd_cut_branch),
    TWICE(chd_share_branch),
    FIVE_TIMES(chd_hand_over_branch),
    FIVE_TIMES(chd_hand_over_branch),
};

enum {
    MIX_SIZE = sizeof mix / sizeof mix[0],
    WITHOUT_LINKS = 9,

    /* From experiment: while a graph with hubs takes shape, so many of the last draws are better
     * spent on partners. */
    SPARED_FOR_PARTNERS = 3
};

bool chd_propose(chd_chain *chain, chd_demand demand, chd_move *move) {
    move->first = move->last = CHD_MOVE_CAPACITY;
    move->edge_change = 0;
    int kind =
        chd_random_below(&chain->random, chain->tree.live_links.count ? MIX_SIZE : WITHOUT_LINKS);
    chd_move_kind *draw = demand.favours_partners && kind >= MIX_SIZE - SPARED_FOR_PARTNERS
                              ? chd_approach_partner
                              : mix[kind];
    bool wanted = draw(chain, demand, move) &&
                  move->gain - demand.edge_cost * move->edge_change > demand.min &&
                  isfinite(move->gain);
    for (int i = move->first; wanted && i < move->last; i++) {
        wanted = chd_space_is_free(chain->space, move->flips[i].u, move->flips[i].v);
    }
    return wanted;
}
