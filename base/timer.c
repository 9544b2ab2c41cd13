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

chd_status chd_meter_add(chd_meter *meter, double operations, double done) {
    const double between_reports = 1e8; /* multiplications: a tenth of a second at the slowest */
    meter->operations += operations;
    if (!meter->reporter || meter->operations < between_reports) {
        return CHD_OK;
    }
    meter->operations = 0;
    return chd_progress(meter->reporter, meter->stage, done, NAN)
               ? CHD_OK
               : CHD_FAIL(meter->reporter, CHD_ERROR_CANCELLED, "stopped while %s", meter->stage);
}
