#include "base/timer.h"

#include <math.h>
#include <time.h>

static const double report_interval = 0.02;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void chd_timer_start(chd_timer *timer, double limit, chd_progress_callback *progress, void *user) {
    *timer = (chd_timer){.started = now(),
                         .limit = limit > 0 ? limit : INFINITY,
                         .progress = progress,
                         .user = user,
                         .stage = "searching",
                         .done = NAN,
                         .best_score = NAN};
}

double chd_timer_seconds(const chd_timer *timer) {
    return now() - timer->started;
}

void chd_timer_set(chd_timer *timer, double seconds) {
    timer->started = now() - seconds;
    timer->next_report = seconds;
}

bool chd_timer_allows(chd_timer *timer, int worker) {
    double seconds = chd_timer_seconds(timer);
    if (worker == 0 && timer->progress && seconds >= timer->next_report && !timer->cancelled) {
        timer->next_report = seconds + report_interval;
        if (!timer->progress(timer->user, timer->stage, timer->done, timer->best_score)) {
            timer->cancelled = true;
        }
    }
    return seconds < timer->limit && !timer->cancelled;
}
