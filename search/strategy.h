/* What a strategy is: a state that is made, and then advanced round by round.
 *
 * In a round every chain takes a turn of counted work, on whichever thread is free. Between rounds
 * the strategy may look at all its chains together. So budgets, threads, progress and traces are
 * none of its business, and its result cannot depend on them. */
#ifndef CHD_SEARCH_STRATEGY_H
#define CHD_SEARCH_STRATEGY_H

#include "search/chain.h"
#include "search/watch.h"

/* One search, as a strategy sees it. The driver owns it all. */
typedef struct chd_run {
    const chd_plan *plan;
    const chd_space *space;
    chd_chain *chains; /* each on a starting graph; the driver collects their records */
    int chain_count;
    double expected_steps; /* over all chains; an estimate if the budget is time */
    bool may_end_early;    /* the user set no budget */

    bool finished; /* the rest is for the strategy to set */
    bool proven;
    int independent, agreeing; /* how many separate attempts there were, and how many found the
                                  best; if left at 0, each chain is one attempt */
} chd_run;

typedef struct chd_turn {
    uint64_t steps, used;
    double from, to; /* the shares of the whole budget spent before and after this round */
    chd_watch *watch;
    int worker;
} chd_turn;

/* A turn should ask at least every few dozen steps. */
static inline bool chd_turn_continues(const chd_turn *turn) {
    return turn->used < turn->steps && chd_watch_allows(turn->watch, turn->worker);
}

/* How much of the whole budget is spent, from 0 to 1. */
static inline double chd_turn_progress(const chd_turn *turn) {
    return turn->from + (turn->to - turn->from) * (double)turn->used / (double)turn->steps;
}

typedef struct chd_strategy {
    chd_strategy_traits traits;

    /* How many chains suit the problem. NULL marks a strategy with no random choices: it gets one
     * chain for each start, and runs until it is finished. The others get lists of partners to
     * propose from, and their best graph is climbed to a local optimum at the end. */
    int (*chains)(const chd_space *space, double expected_steps);

    chd_status (*make)(chd_run *run, void **state);

    /* Touches only what belongs to this chain. Failures go in the chain's status. */
    void (*advance)(void *state, int chain, chd_turn *turn);

    /* Follows each round, on one thread; may be NULL. */
    void (*exchange)(void *state, double progress);

    /* Accepts NULL, and a state that `make` left unfinished. */
    void (*free)(void *state);
} chd_strategy;

/* The strategy of that name, or for "auto" the one that suits the plan; NULL if there is none. */
const chd_strategy *chd_choose_strategy(const chd_plan *plan);

/* The graph that a chain starts from. */
const chd_edges *chd_start_of(const chd_run *run, int chain);

/* The value that the user gave to a setting, if any. */
double chd_setting_of(const chd_run *run, const chd_setting *setting, double otherwise);

#endif
