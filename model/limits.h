/* What stops long work on a model: the caller's progress callback, and a bound on memory. */
#ifndef CHD_MODEL_LIMITS_H
#define CHD_MODEL_LIMITS_H

#include <math.h>

#include "base/reporter.h"

enum {
    CHD_WORK_PER_PROGRESS = 1 << 16 /* in cells; a few milliseconds' worth */
};

/* For one thread. Wherever limits are taken, NULL is none. */
typedef struct chd_limits {
    const chd_reporter *reporter; /* borrowed, as is the stage */
    const char *stage;
    double done;
    double max_bytes, bytes; /* allowed, and asked for so far */
    size_t work;             /* since the last report of progress */
    bool is_cancelled;
} chd_limits;

/* Counts work on so many cells. Once it has returned CHD_ERROR_CANCELLED, it always does. */
static inline chd_status chd_count_work(chd_limits *limits, size_t cells) {
    if (limits && !limits->is_cancelled && (limits->work += cells) >= CHD_WORK_PER_PROGRESS) {
        limits->work = 0;
        limits->is_cancelled = !chd_progress(limits->reporter, limits->stage, limits->done, NAN);
    }
    return limits && limits->is_cancelled ? CHD_ERROR_CANCELLED : CHD_OK;
}

/* Counts memory that is about to be taken. Past the bound it returns CHD_ERROR_LIMIT, and `bytes`
 * tells what was needed. Neither function leaves a message. */
static inline chd_status chd_count_bytes(chd_limits *limits, double bytes) {
    return limits && (limits->bytes += bytes) > limits->max_bytes ? CHD_ERROR_LIMIT : CHD_OK;
}

#endif
