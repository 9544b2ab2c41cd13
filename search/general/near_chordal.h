/* A prior that favours graphs which are chordal, or nearly so.
 *
 * Independent edges make all graphs of one size equally likely, and hardly any of those is chordal.
 * The best of them then differs from a chordal truth by chance alone: it loses weak edges from its
 * cliques, and gains the luckiest of all the other pairs. So each size gets a second distribution,
 * which draws a chordal graph and then flips some pairs, and a graph takes whichever of the two
 * describes it more briefly. The nats that this saves are its bonus. */
#ifndef CHD_SEARCH_GENERAL_NEAR_CHORDAL_H
#define CHD_SEARCH_GENERAL_NEAR_CHORDAL_H

#include "search/search.h"

/* The prior about one chordal graph. It borrows both pointers. */
typedef struct chd_near_chordal {
    const chd_problem *problem;
    const chd_edges *chordal; /* sorted */
    double length;            /* of that graph's description, in nats */
    double chords;            /* its edges that lie in a separator, and so keep it chordal */
} chd_near_chordal;

/* Completes a struct whose pointers are set. CHD_ERROR_GRAPH if the graph is not chordal. */
chd_status chd_near_chordal_init(chd_near_chordal *prior);

/* Of any sorted graph within the constraints; at least 0. */
double chd_near_chordal_bonus(const chd_near_chordal *prior, const chd_edges *graph);

/* Takes back each difference between a sorted graph and the chordal one that adds less to the
 * pseudo-likelihood than it takes from the bonus. Being cancelled is no failure. */
chd_status chd_revert_weak_flips(const chd_near_chordal *prior, chd_timer *timer, chd_edges *graph);

#endif
