/* The driver of every long search or sampler, whether over graphs, subsets or partitions.
 *
 * A method is a state made of chains. The driver advances it in rounds. In a round every chain
 * takes a turn of counted work, on whichever thread or process is free; between rounds the method
 * may look at all its chains together, and the driver may save it. So budgets, threads, processes,
 * progress and checkpoints are none of a method's business, and its result cannot depend on them.
 *
 *     chd_driver_init(&state.driver, &method, &state, &settings);
 *     … make the chains, and a workspace for each of driver.workers …
 *     chd_driver_run(&state.driver);
 *     … read the result …
 *     chd_driver_clear(&state.driver);
 *
 * search/subsets/chains.c is the shortest example. */
#ifndef CHD_SEARCH_DRIVER_H
#define CHD_SEARCH_DRIVER_H

#include "base/thread_pool.h"
#include "search/budget.h"
#include "search/hooks.h"

/* Everything is borrowed. A budget of zero sets no limit. */
typedef struct chd_run_settings {
    uint64_t seed;
    int chains, threads;
    uint64_t steps; /* over all chains */
    double seconds;
    chd_progress_callback *progress;
    void *user;
    chd_hooks hooks;
} chd_run_settings;

/* Those of any plan that has members of the same names. */
#define CHD_RUN_SETTINGS_OF(plan)                                                                  \
    ((chd_run_settings){(plan)->seed, (plan)->chains, (plan)->threads, (plan)->steps,              \
                        (plan)->seconds, (plan)->progress, (plan)->user, (plan)->hooks})

/* It needs `advance` or `round`; the rest may be NULL. */
typedef struct chd_method {
    /* Works while chd_turn_continues, adding to turn->used. It touches only what belongs to this
     * chain and to turn->worker, and keeps any failure for `exchange` to return. */
    void (*advance)(void *state, int chain, chd_turn *turn);

    /* Follows each round on one thread, with every chain up to date. It may set driver.finished,
     * and the timer's `best_score` and `done`. */
    chd_status (*exchange)(void *state);

    /* Instead of those two, for a method with its own schedule: one round, through
     * chd_driver_for_chains. Rounds go on until it sets driver.finished, which it must do soon
     * after driver.agreed.is_over. */
    chd_status (*round)(void *state);

    /* Store or load one chain, and what the chains have in common, which includes driver.budget.
     * Without the first a run is not spread over processes, and a checkpoint starts it again. */
    chd_item_archiver *archive_chain;
    void (*archive)(void *state, chd_archive *archive);

    /* Lends the snapshot the `graphs` and any `tallies` from which a later release could go on, or
     * sets its `chains` to 0 if there is nothing to save yet. Without it a run is never saved. */
    chd_status (*describe)(void *state, chd_snapshot *snapshot);
} chd_method;

/* Borrows the method and the state. It must not move once it is made. */
typedef struct chd_driver {
    const chd_method *method;
    void *state;
    int chains, workers;
    chd_hooks hooks;
    chd_timer timer;
    chd_budget budget;
    chd_thread_pool *pool;
    chd_turn *turns;         /* one per chain */
    chd_round_status agreed; /* before the latest round */
    bool finished;           /* the method has nothing left to do */
    chd_ending ending;       /* set by chd_driver_run */
} chd_driver;

/* Starts the clock and the threads, for at least one chain. The caller clears the driver, also on
 * failure; clearing one that is all zeros is safe too. */
chd_status chd_driver_init(chd_driver *driver, const chd_method *method, void *state,
                           const chd_run_settings *settings);
void chd_driver_clear(chd_driver *driver);

/* Loads the resumed snapshot, if any, and runs rounds until the method is finished, the budget is
 * spent or the caller cancels. Cancelling is an ending, not a failure. */
chd_status chd_driver_run(chd_driver *driver);

/* Runs the task for each chain that this process owns, and meanwhile reports progress. */
void chd_driver_for_chains(chd_driver *driver, chd_task *task, void *job);

/* Takes each chain, as its turn left it, from the process that owns it. */
chd_status chd_driver_gather(chd_driver *driver);

#endif
