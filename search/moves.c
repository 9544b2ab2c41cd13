#include "search/moves.h"

#include <math.h>

static void list_addition(chd_move *move, int u, int v) {
    move->flips[move->last++] = (chd_edge){(uint16_t)u, (uint16_t)v};
    move->edge_change++;
}

static void list_deletion(chd_move *move, int u, int v) {
    move->flips[--move->first] = (chd_edge){(uint16_t)u, (uint16_t)v};
    move->edge_change--;
}

static int random_position(chd_chain *chain, chd_mask mask) {
    return chd_mask_nth(mask, chd_random_below(&chain->random, chd_mask_size(mask)));
}

static bool flip_pair(chd_chain *chain, int u, int v, chd_move *move) {
    chd_site site;
    if (u == v || !chd_tree_locate(&chain->tree, u, v, &site)) {
        return false;
    }
    (site.is_edge ? list_deletion : list_addition)(move, u, v);
    move->gain = chd_chain_gain(chain, &site);
    return true;
}

bool chd_propose(chd_chain *chain, chd_demand demand, chd_move *move) {
    const chd_space *space = chain->space;
    const chd_tree *tree = &chain->tree;
    move->first = move->last = CHD_MOVE_CAPACITY;
    move->edge_change = 0;
    int u = chd_random_below(&chain->random, space->variables), v;
    const chd_clique *home = &tree->cliques[tree->home[u]];
    int kind = chd_random_below(&chain->random, 4);
    if (kind == 0) {
        v = home->members[chd_random_below(&chain->random, home->size)];
    } else if (kind == 1 && home->up != CHD_NONE) {
        const chd_clique *next = &tree->cliques[chd_tree_across(tree, home->up)];
        v = next->members[random_position(chain, chd_mask_full(next->size) &
                                                     ~tree->ends[home->up ^ 1].separator)];
    } else if (kind == 2) {
        v = space->partners[u * space->partner_count +
                            chd_random_below(&chain->random, space->partner_count)];
    } else {
        v = chd_random_below(&chain->random, space->variables);
    }
    return flip_pair(chain, u, v, move) && isfinite(move->gain) &&
           move->gain - demand.edge_cost * move->edge_change > demand.least &&
           chd_space_is_free(space, u, v);
}
