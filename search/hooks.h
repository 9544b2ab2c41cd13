/* What goes with a long run: the other processes that share it, and whoever keeps its snapshots. */
#ifndef CHD_SEARCH_HOOKS_H
#define CHD_SEARCH_HOOKS_H

#include "base/ranks.h"
#include "base/timer.h"
#include "search/tally.h"

/* A run between two rounds. It borrows everything. */
typedef struct chd_snapshot {
    /* What any later release can go on from. */
    uint64_t steps;
    double seconds;
    int chains;
    chd_edges *graphs;  /* of each chain: a search's best, or where a sampler stands */
    chd_tally *tallies; /* of each chain; NULL unless a sampler is past its burn-in */

    /* All the rest, with which this release goes on as if it had never stopped; or NULL. */
    unsigned char *inner;
    size_t inner_size;
} chd_snapshot;

/* All zeros is a run that is alone, starts afresh and is not saved. */
typedef struct chd_hooks {
    chd_ranks ranks;
    const chd_snapshot *resumed; /* a run that cannot load its `inner` gives CHD_ERROR_DATA */
    bool (*is_due)(void *user);
    void (*save)(void *user, const chd_snapshot *snapshot);
    void *user;
} chd_hooks;

typedef enum chd_ending {
    CHD_ENDED_FINISHED, /* the strategy had nothing left to do */
    CHD_ENDED_STEPS,
    CHD_ENDED_SECONDS,
    CHD_ENDED_CANCELLED
} chd_ending;

/* What all the processes of a run agree on between two rounds. */
typedef struct chd_round_status {
    double seconds;
    bool is_cancelled;
    bool is_over; /* it is cancelled, or out of time */

    /* Never once it is cancelled: a round that was cut short has left the path of an unbroken run.
     */
    bool saves;
} chd_round_status;

chd_status chd_agree_on_round(const chd_hooks *hooks, chd_timer *timer, chd_round_status *agreed);

#endif
