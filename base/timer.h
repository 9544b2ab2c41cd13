/* The clock and the progress callback, which can stop all threads in the middle of their work. */
#ifndef CHD_BASE_TIMER_H
#define CHD_BASE_TIMER_H

#include <stdatomic.h>

#include "base/reporter.h"

typedef struct chd_timer {
    double started;
    double limit; /* in seconds since the start; +∞ if there is none */
    atomic_bool cancelled;

    /* The rest is worker 0's. */
    chd_progress_callback *progress;
    void *user;
    const char *stage;
    double done, best_score;
    double next_report;
} chd_timer;

/* A limit of 0 is none. */
void chd_timer_start(chd_timer *timer, double limit, chd_progress_callback *progress, void *user);

double chd_timer_seconds(const chd_timer *timer);

/* Sets the clock, for a run that goes on from an earlier one. */
void chd_timer_set(chd_timer *timer, double seconds);

/* Whether work may go on. On worker 0 it also reports progress when that is due. It costs about as
 * much as one proposal. */
bool chd_timer_allows(chd_timer *timer, int worker);

#endif
