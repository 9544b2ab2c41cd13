/* What a strategy is: a state that is made, and then advanced round by round.
 *
 * In a round every chain takes a turn of counted work, on whichever thread is free. Between rounds
 * the strategy may look at all its chains together. So budgets, threads, processes, progress and
 * traces are none of its business, and its result cannot depend on them. */
#ifndef CHD_SEARCH_STRATEGY_H
#define CHD_SEARCH_STRATEGY_H

#include "base/timer.h"
#include "search/chain.h"

/* A rough speed of one thread, for planning under a budget of time. */
#define CHD_STEPS_PER_SECOND 4e6

/* One search, as a strategy sees it. The driver owns it all. */
typedef struct chd_run {
    const chd_plan *plan;
    const chd_space *space;
    chd_chain *chains; /* each on a starting graph; the driver collects their records */
    int chain_count;
    double chain_steps; /* the budget of each; an estimate if it is time */
    bool may_end_early; /* the user set no budget */

    bool finished; /* the rest is for the strategy to set */
    bool proven;
    double done;      /* the share of its work, if it knows that better than the budget does */
    double *attempts; /* see chd_note_attempts */
    bool has_attempts;
} chd_run;

typedef struct chd_turn {
    uint64_t steps, used;
    double from, to; /* the shares of the whole budget spent before and after this round */
    chd_timer *timer;
    int worker;
} chd_turn;

/* A turn should ask at least every few dozen steps. */
static inline bool chd_turn_continues(const chd_turn *turn) {
    return turn->used < turn->steps && chd_timer_allows(turn->timer, turn->worker);
}

/* How much of the whole budget is spent, from 0 to 1. */
static inline double chd_turn_progress(const chd_turn *turn) {
    return turn->from + (turn->to - turn->from) * (double)turn->used / (double)turn->steps;
}

typedef struct chd_strategy {
    chd_strategy_traits traits;

    /* A random strategy finds the space's partners ready at its first turn, and its best graph is
     * climbed to a local optimum at the end. Any other gets one chain for each start, and runs
     * until it is finished. */
    chd_status (*make)(chd_run *run, void **state);

    /* Touches only what belongs to this chain. Failures go in the chain's status. */
    void (*advance)(void *state, int chain, chd_turn *turn);

    /* Follows each round, on one thread; may be NULL. */
    void (*exchange)(void *state, double progress);

    /* Follows the last round, however the search ended; may be NULL. */
    void (*conclude)(void *state);

    /* Stores or loads, between rounds, all that the state holds for this chain. Without it a search
     * is not spread over processes, and a checkpoint starts it again. */
    void (*archive)(void *state, int chain, chd_archive *archive);

    /* About how many bytes the state will take; NULL if that is little beside the chains' own. The
     * plan has no scorer yet. */
    double (*bytes)(const chd_plan *plan, int variables, int chains);

    /* Accepts NULL, and a state that `make` left unfinished. */
    void (*free)(void *state);
} chd_strategy;

/* Each gives NULL for an unknown name. The second turns "auto" into the one that suits the plan. */
const chd_strategy *chd_strategy_named(const char *name);
const chd_strategy *chd_choose_strategy(const chd_plan *plan);

/* The default in a row of settings. */
#define CHD_USUALLY(value) #value, value
#define CHD_WORKED_OUT NULL, NAN

/* The range in a row of settings. */
#define CHD_NUMBER(min, max) false, min, max
#define CHD_WHOLE(min, max) true, min, max

/* For each setting, the value that the user gave or else its default. */
void chd_read_settings(const chd_plan *plan, const chd_setting *settings, int count,
                       double *values);

/* Keeps the chains' records as the independent attempts that the outcome counts. A strategy calls
 * it before its chains first share anything; otherwise the driver does at the end. */
void chd_note_attempts(chd_run *run);

#endif
