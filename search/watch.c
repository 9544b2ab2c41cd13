#include "search/watch.h"

#include <math.h>
#include <time.h>

static const double report_interval = 0.02;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void chd_watch_start(chd_watch *watch, double limit, chd_progress_callback *progress, void *user) {
    *watch = (chd_watch){.started = now(),
                         .limit = limit > 0 ? limit : INFINITY,
                         .progress = progress,
                         .user = user,
                         .stage = "searching",
                         .done = NAN,
                         .best_score = NAN};
}

double chd_watch_seconds(const chd_watch *watch) {
    return now() - watch->started;
}

void chd_watch_set(chd_watch *watch, double seconds) {
    watch->started = now() - seconds;
    watch->next_report = seconds;
}

bool chd_watch_allows(chd_watch *watch, int worker) {
    double seconds = chd_watch_seconds(watch);
    if (worker == 0 && watch->progress && seconds >= watch->next_report && !watch->cancelled) {
        watch->next_report = seconds + report_interval;
        if (!watch->progress(watch->user, watch->stage, watch->done, watch->best_score)) {
            watch->cancelled = true;
        }
    }
    return seconds < watch->limit && !watch->cancelled;
}
