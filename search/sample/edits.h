/* The three ways in which the sampler changes a graph. Each is named by a few vertices, is defined
 * on the graph alone, and is undone by an edit of its own kind.
 *
 * Each function works out an edit without making it. It returns false if the vertices name none, or
 * one that would leave the graph not chordal. Required and forbidden edges are not its concern. */
#ifndef CHD_SEARCH_SAMPLE_EDITS_H
#define CHD_SEARCH_SAMPLE_EDITS_H

#include "search/sample/walker.h"

enum {
    CHD_LARGEST_BRANCH = 64
};

typedef struct chd_edit {
    double gain; /* not finite if the new graph has a clique that is not allowed */
    int edge_change;
    int count;
    chd_edge flips[2 * CHD_LARGEST_BRANCH]; /* each legal in its turn */
} chd_edit;

/* Adds or deletes u–v. The same pair undoes it. */
bool chd_edit_flip(chd_walker *walker, int u, int v, chd_edit *edit);

/* If the edge a–b lies in just two cliques, which differ in one vertex each, replaces it by the
 * edge between those two vertices. Turning that edge undoes it. */
bool chd_edit_turn(chd_walker *walker, int a, int b, chd_edit *edit);

/* Takes a branch from `giver` and joins it to `taker`. The branch is the component that holds u of
 * the graph on the neighbours of `giver` that are not `taker` or its neighbours. It may have up to
 * `most` vertices. The same u undoes it, with giver and taker exchanged. */
bool chd_edit_hand_over(chd_walker *walker, int u, int giver, int taker, int most, chd_edit *edit);

#endif
