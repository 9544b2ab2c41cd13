/* The state of a run of chains, which advances in counted rounds. Chains meet only between rounds,
 * so nothing depends on the threads.
 *
 * The even chains pool their finds in one mode table, and the odd chains in another. With a single
 * mode table all would agree, whatever it had missed. */
#ifndef CHD_SEARCH_SAMPLE_SAMPLER_H
#define CHD_SEARCH_SAMPLE_SAMPLER_H

#include "search/sample/sample_store.h"
#include "search/sample/tempered_chain.h"
#include "search/tally.h"

enum {
    CHD_MODE_TABLES = 2,
    CHD_DEFAULT_SAMPLING_CHAINS = 4
};

typedef enum chd_keeping {
    CHD_KEEP_NOTHING,
    CHD_KEEP_TALLIES,
    CHD_KEEP_ALL
} chd_keeping;

typedef enum chd_stage {
    CHD_STARTING,
    CHD_EQUILIBRATED, /* the top replicas are ready for a probe */
    CHD_PROBED,
    CHD_TUNING,
    CHD_TUNED,
    CHD_SEARCHING_MODES,
    CHD_DRAWING,
    CHD_DONE
} chd_stage;

/* Where a run has got to, as plain data that a snapshot can hold. */
typedef struct chd_schedule {
    /* The stretch in hand has steps `left`, but ends once the part `end` of the budget is spent. */
    double left, end;
    chd_keeping keeping;
    chd_stage stage; /* which follows it */

    bool is_scattered;
    int repeats;                          /* of the stage */
    double landings, turns;               /* of the bottom replicas, while tuning */
    double mode_search_end, last_revised; /* in steps, as are the rest */
    uint64_t burn_in;
    double next_look;
    chd_ending ending;
} chd_schedule;

/* Owns everything it points to, but for the plan. */
typedef struct chd_sampler {
    const chd_sampling_plan *plan;
    chd_space space;
    chd_driver driver;
    chd_cache *caches; /* one per worker */

    uint64_t max_steps;    /* UINT64_MAX if there is no limit on them */
    double expected_steps; /* a guess, for a budget of time */
    uint64_t steps;
    uint64_t earlier_steps; /* of another release, whose snapshot this run goes on from */
    chd_schedule schedule;
    bool are_apart; /* of other processes' chains only the steps are up to date */

    int chains;
    chd_ladder ladder;
    chd_mode_table mode_tables[CHD_MODE_TABLES];
    chd_tempered_chain *tempered;
    chd_tally *tallies;
    chd_sample_store *stores;
    chd_status *statuses;
} chd_sampler;

/* The chains have no replicas yet. chd_sampler_clear is safe after a failure. */
chd_status chd_sampler_init(chd_sampler *sampler, const chd_method *method,
                            const chd_sampling_plan *plan);
void chd_sampler_clear(chd_sampler *sampler);

/* Runs a task for each chain, counts their steps, and returns the first failure that any left in
 * `statuses`. */
chd_status chd_sampler_for_chains(chd_sampler *sampler, chd_task *task, void *job);

/* Brings other processes' chains up to date. It must come between chd_sampler_run and any use of
 * them. */
chd_status chd_sampler_meet(chd_sampler *sampler);

/* The two halves of the method's archive. */
void chd_sampler_archive_chain(void *job, int chain, chd_archive *archive);
void chd_sampler_archive(void *job, chd_archive *archive);

/* The snapshot that the run goes on from, if that has only its graphs and tallies; else NULL. */
static inline const chd_snapshot *chd_inherited(const chd_sampling_plan *plan) {
    return plan->hooks.resumed && !plan->hooks.resumed->inner ? plan->hooks.resumed : NULL;
}

/* Makes `steps` steps over all chains, or as many as the budget has left. At the end of each sweep
 * the coldest replica that moves gives a draw. */
chd_status chd_sampler_run(chd_sampler *sampler, uint64_t steps, chd_keeping keeping);

/* How many steps suit the next round: few enough that chains stopped by the clock are level. */
double chd_sampler_round(const chd_sampler *sampler);

/* Takes a draw from the chain as it stands. */
chd_status chd_sampler_draw(chd_sampler *sampler, int chain, chd_keeping keeping);

/* Moves the chains' finds into the mode tables. */
chd_status chd_sampler_revise_mode_tables(chd_sampler *sampler);

/* The part of the budget that is used, by the clock of the latest round: 1 once the run must stop.
 */
double chd_sampler_spent(const chd_sampler *sampler);

/* The steps of the budget; a guess, if it is time. */
double chd_expected_sampling_steps(const chd_sampling_plan *plan, bool is_gaussian);

/* How many levels so many steps can bear, and memory can hold. */
int chd_max_levels(double steps, int variables, int chains);

/* One round of burn-in, which gives each chain a start, chooses the ladder, and lets the replicas
 * equilibrate on it. It is over once the stage is CHD_DRAWING. */
chd_status chd_burn_in(chd_sampler *sampler);

#endif
