/* One independent chain: a walker on each level of the ladder, and exchanges between them.
 *
 * In a sweep each walker makes a few steps, and then the even pairs of levels or, by turns, the odd
 * ones may exchange walkers. A walker thus keeps going up or down until it is refused, and crosses
 * the ladder in linear time where random pairs would take quadratic. */
#ifndef CHD_SEARCH_SAMPLE_STACK_H
#define CHD_SEARCH_SAMPLE_STACK_H

#include "search/sample/ladder.h"

typedef enum chd_heading {
    CHD_ADRIFT, /* it has not yet been at the top */
    CHD_COOLING,
    CHD_WARMING /* it has been at the top, and at the bottom since */
} chd_heading;

typedef struct chd_rung {
    chd_walker walker;
    chd_heading heading;
} chd_rung;

/* Owns its walkers. It starts as all zeros but for `random`. */
typedef struct chd_stack {
    chd_random random;
    chd_rung rungs[CHD_MOST_LEVELS];
    int count;
    int lowest;     /* the levels below this one stand still */
    uint64_t place; /* steps into the present sweep */
    uint64_t sweeps, steps, accepted, round_trips;
    chd_readings readings[CHD_MOST_LEVELS];
} chd_stack;

/* Adds a walker on top, at an allowed graph. */
chd_status chd_stack_push(chd_stack *stack, const chd_space *space, chd_cache *cache,
                          const chd_edges *edges);
void chd_stack_clear(chd_stack *stack);

/* Lends the walkers the cache of the thread that will move them. */
void chd_stack_borrow(chd_stack *stack, chd_cache *cache);

/* Makes up to `most` steps, `stride` to a walker in each sweep, and stops early at the end of a
 * walker's turn. Returns whether it ended a sweep. */
bool chd_stack_advance(chd_stack *stack, const chd_ladder *ladder, uint64_t stride, uint64_t most);

/* Sheds the rounding error of the walkers' scores, and returns the first failure of any. */
chd_status chd_stack_settle(chd_stack *stack);

#endif
