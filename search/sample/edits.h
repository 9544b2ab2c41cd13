/* The three ways in which the sampler changes a graph. Each is named by a few vertices, is defined
 * on the graph alone, and is undone by an edit of its own kind.
 *
 * Each function works out an edit without making it, and returns false if the vertices name none.
 * Most edits are rejected on their gain, so the costlier tests wait for chd_edit_is_allowed. */
#ifndef CHD_SEARCH_SAMPLE_EDITS_H
#define CHD_SEARCH_SAMPLE_EDITS_H

#include "search/sample/replica.h"

enum {
    CHD_LARGEST_BRANCH = 64
};

typedef struct chd_edit {
    double gain; /* not finite if the new graph has a clique that is not allowed */
    int edge_change;
    int count;
    enum {
        CHD_KEEPS_CHORDAL,
        CHD_IF_ADDABLE,
        CHD_IF_CUT_OFF
    } legality;
    chd_edge flips[2 * CHD_LARGEST_BRANCH]; /* in an order that keeps the graph chordal */
} chd_edit;

/* Adds or deletes u–v. The same pair undoes it. */
bool chd_edit_flip(chd_replica *replica, int u, int v, chd_edit *edit);

/* If the edge a–b lies in just two cliques, which differ in one vertex each, replaces it by the
 * edge between those two vertices. Turning that edge undoes it. */
bool chd_edit_turn(chd_replica *replica, int a, int b, chd_edit *edit);

/* Takes a branch from `giver` and joins it to `taker`. The branch is the component that holds u of
 * the graph on the neighbours of `giver` that are not `taker` or its neighbours. The same u
 * undoes it, with giver and taker exchanged.
 *
 * It gives up once the gain of the vertices scored so far is further than `patience` from zero.
 * On the way back those gains are the same but for their sign, so this favours neither way. */
bool chd_edit_hand_over(chd_replica *replica, int u, int giver, int taker, double patience,
                        chd_edit *edit);

/* Whether the graph would stay chordal, and keep to the required and forbidden edges. */
bool chd_edit_is_allowed(chd_replica *replica, const chd_edit *edit);

#endif
