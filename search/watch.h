/* The clock and the progress callback, which can stop all threads in the middle of their work. */
#ifndef CHD_SEARCH_WATCH_H
#define CHD_SEARCH_WATCH_H

#include <stdatomic.h>

#include "chordata.h"

typedef struct chd_watch {
    double started;
    double limit; /* in seconds since the start; +∞ if there is none */
    atomic_bool cancelled;

    /* The rest is worker 0's. */
    chd_progress_callback *progress;
    void *user;
    const char *stage;
    double done, best_score;
    double next_report;
} chd_watch;

/* A limit of 0 is none. */
void chd_watch_start(chd_watch *watch, double limit, chd_progress_callback *progress, void *user);

double chd_watch_seconds(const chd_watch *watch);

/* Sets the clock, for a run that goes on from an earlier one. */
void chd_watch_set(chd_watch *watch, double seconds);

/* Whether work may go on. On worker 0 it also reports progress when that is due. It costs about as
 * much as one proposal. */
bool chd_watch_allows(chd_watch *watch, int worker);

#endif
