/* A strategy of the search over decomposable graphs. It is advanced as any method of the driver is,
 * but its chains are junction trees, which the search makes, saves and collects for it. */
#ifndef CHD_SEARCH_STRATEGIES_STRATEGY_H
#define CHD_SEARCH_STRATEGIES_STRATEGY_H

#include "search/chain.h"

/* One search, as a strategy sees it. The search owns it all. */
typedef struct chd_run {
    const chd_plan *plan;
    const chd_space *space;
    chd_chain *chains; /* each on a starting graph; the search collects their records */
    int chain_count;
    double chain_steps; /* the budget of each; an estimate if it is time */
    bool may_end_early; /* the user set no budget */

    bool finished; /* the rest is for the strategy to set */
    bool proven;
    bool is_cancelled; /* while its state was made */
    double done;       /* the fraction of its work, if it knows that better than the budget does */
    double *attempts;  /* see chd_note_attempts */
    bool has_attempts;
} chd_run;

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

/* The plan's budget of steps, or else the default; 0 for no limit. The plan may have no scorer yet.
 */
uint64_t chd_search_steps(const chd_plan *plan, const chd_strategy *strategy, int variables);

/* How many chains suit a budget. It never depends on the threads. */
int chd_default_chains(double expected_steps, int variables);

/* The default in a row of settings. */
#define CHD_DEFAULT_OF(value) #value, value
#define CHD_WORKED_OUT NULL, NAN

/* The range in a row of settings. */
#define CHD_NUMBER(min, max) false, min, max
#define CHD_WHOLE(min, max) true, min, max

/* For each setting, the value that the user gave or else its default. */
void chd_read_settings(const chd_plan *plan, const chd_setting *settings, int count,
                       double *values);

/* Keeps the chains' records as the independent attempts that the outcome counts. A strategy calls
 * it before its chains first share anything; otherwise the search does at the end. */
void chd_note_attempts(chd_run *run);

#endif
