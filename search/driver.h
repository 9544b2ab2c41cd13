/* The state of one search, and how it passes to other processes and to snapshots. */
#ifndef CHD_SEARCH_DRIVER_H
#define CHD_SEARCH_DRIVER_H

#include "base/thread_pool.h"
#include "search/budget.h"

typedef struct chd_driver {
    const chd_strategy *strategy;
    void *state;
    chd_space space;
    chd_run run;
    chd_timer timer;
    chd_budget budget;
    chd_hooks hooks;
    chd_thread_pool *pool;
    int workers;
    chd_cache *caches; /* one per worker */
    chd_turn *turns;   /* one per chain */
    chd_outcome *outcome;
    size_t trace_room;
} chd_driver;

/* Takes each chain, as its turn left it, from the process that owns it. */
chd_status chd_driver_share(chd_driver *search);

/* Each does nothing unless the escort asks for it. */
chd_status chd_driver_resume(chd_driver *search);
chd_status chd_driver_save(chd_driver *search);

#endif
