/* The kinds of move, and the random choices that they share. */
#ifndef CHD_SEARCH_MOVES_KINDS_H
#define CHD_SEARCH_MOVES_KINDS_H

#include "search/moves/moves.h"

/* Fills in an empty move, or returns false if its draw gave none or one that is clearly unwanted.
 */
typedef bool chd_move_kind(chd_chain *chain, chd_demand demand, chd_move *move);

/* edges.c */
chd_move_kind chd_delete_edge, chd_add_nearby_edge, chd_turn_diagonal;

/* branches.c */
chd_move_kind chd_cut_branch, chd_hand_over_branch, chd_share_branch;

/* approach.c */
chd_move_kind chd_approach_partner, chd_approach_stranger;

static inline void chd_list_flip(chd_move *move, int u, int v) {
    move->flips[move->last++] = (chd_edge){(uint16_t)u, (uint16_t)v};
}

static inline void chd_list_addition(chd_move *move, int u, int v) {
    chd_list_flip(move, u, v);
    move->edge_change++;
}

static inline void chd_list_deletion(chd_move *move, int u, int v) {
    move->flips[--move->first] = (chd_edge){(uint16_t)u, (uint16_t)v};
    move->edge_change--;
}

static inline bool chd_chance(chd_chain *chain, double probability) {
    return chd_random_bits(&chain->random) >> 48 < (uint64_t)(probability * 65536);
}

/* A position in a mask that is not empty: the first at or after a random member of the clique.
 * That is not quite uniform, but it needs no loop. */
static inline int chd_any_position(chd_chain *chain, const chd_clique *clique, chd_mask mask) {
    chd_mask later = mask & ~(chd_mask)0 << chd_random_below(&chain->random, clique->size);
    return chd_mask_first(later ? later : mask);
}

/* A member outside a mask that is not full. */
static inline uint16_t chd_any_outside(chd_chain *chain, const chd_clique *clique, chd_mask mask) {
    return clique->members[chd_any_position(chain, clique, chd_mask_full(clique->size) & ~mask)];
}

/* A random number below `count`, which serves for several proposals in a row. In a large graph the
 * first of them waits on main memory, and the rest find their cliques and scores at hand. */
static inline int chd_any_place(chd_chain *chain, chd_focus *focus, int count) {
    if (focus->left == 0 || focus->place >= count) {
        *focus = (chd_focus){chd_random_below(&chain->random, count), chain->space->dwell};
    }
    focus->left--;
    return focus->place;
}

/* The tree must have a link. */
static inline int chd_any_end(chd_chain *chain) {
    const chd_pool *links = &chain->tree.live_links;
    int choice = chd_any_place(chain, &chain->focus.link, 2 * links->count);
    return 2 * links->ids[choice >> 1] + (choice & 1);
}

/* A short random walk onwards from the clique entered by `entry`, through cliques that hold the
 * members `*held`. Any of them could stand in its place in another junction tree of the graph.
 * Returns the last clique, and leaves `*held` as a mask within it. */
static inline int chd_wander(chd_chain *chain, int entry, chd_mask *held) {
    const chd_tree *tree = &chain->tree;
    while (chd_chance(chain, 0.6)) {
        int ways[33], count = 0;
        CHD_EACH_LINK (end, tree, tree->ends[entry].clique) {
            ways[count] = end;
            count += (end != entry) & ((tree->ends[end].separator & *held) == *held);
            if (count == 32) {
                break;
            }
        }
        if (count == 0) {
            break;
        }
        entry = ways[chd_random_below(&chain->random, count)] ^ 1;
        *held = chd_mask_carry(*held, tree->ends[entry ^ 1].separator, tree->ends[entry].separator);
    }
    return tree->ends[entry].clique;
}

#endif
