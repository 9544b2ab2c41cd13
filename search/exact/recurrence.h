/* Dynamic programming over junction trees, after Kangas, Niinimäki and Koivisto (2014), in a form
 * that moves one variable at a time and so needs one table in place of three.
 *
 * For a complete set S and a disjoint set R, let B(S, R) be the most that the variables of R can
 * add to the score, if they are joined only to each other and to S. Then B(S, ∅) = 0, the optimum
 * is B(∅, all), and B(S, R) is the best of
 *
 *     forget x ∈ S      B(S − x, R)
 *     introduce v ∈ R   f(S + v) − f(S) + B(S + v, R − v)
 *     split R in two    B(S, Q) + B(S, R − Q)
 *
 * or −∞ if a required edge leads from R to outside S ∪ R. It takes O(4^p) time and O(3^p) space.
 *
 * A state is a number in base 3 whose digit for a variable is 1 in S, 2 in R and otherwise 0. Each
 * move lowers digits, so states are solved in ascending order. Those that differ only in the digits
 * of the first few variables form a block, and a move in the other digits is one pass over whole
 * blocks, within the first-level cache. */
#ifndef CHD_SEARCH_EXACT_RECURRENCE_H
#define CHD_SEARCH_EXACT_RECURRENCE_H

#include "search/exact/subsets.h"

enum {
    CHD_BLOCK_VARIABLES = 5,
    CHD_BLOCK_STATES = 243
};

typedef struct chd_state {
    uint32_t given, rest; /* S and R */
} chd_state;

/* Owns its arrays, and borrows `subsets`, which must be filled before any block is solved. */
typedef struct chd_recurrence {
    const chd_subsets *subsets;
    uint32_t block_count, blocks_solved;
    uint32_t *ternary; /* a bit mask read as a number in base 3 */
    double **blocks;   /* NULL where S cannot be complete */
    double *storage, *unused;
    chd_state within[CHD_BLOCK_STATES]; /* the states of the first block */
} chd_recurrence;

/* `room` is how many blocks have an S within the clique limit. Clearing is safe after a failure. */
chd_status chd_recurrence_init(chd_recurrence *r, const chd_subsets *subsets, size_t room);
void chd_recurrence_clear(chd_recurrence *r);

/* Solves the next block, and returns its first state. */
chd_state chd_recurrence_solve_next(chd_recurrence *r);

/* B of a state that is solved. */
double chd_recurrence_best(const void *recurrence, chd_state state);

/* Any table of B in which every state is solved. Borrows all. */
typedef struct chd_solution {
    const chd_subsets *subsets;
    double (*best)(const void *table, chd_state state);
    const void *table;
} chd_solution;

/* The best graph, whose edges the caller clears; CHD_ERROR_GRAPH if there is none. */
chd_status chd_trace_optimum(const chd_solution *solution, chd_scored_graph *optimum);

#endif
