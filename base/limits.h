/* What stops long work that has nothing to show until it ends: the caller's progress callback, and
 * a bound on memory. Short work never calls back. */
#ifndef CHD_BASE_LIMITS_H
#define CHD_BASE_LIMITS_H

#include <math.h>

#include "base/memory_budget.h"

enum {
    CHD_WORK_PER_PROGRESS = 1 << 16 /* in cells; a few milliseconds' worth */
};

/* For one thread. Wherever limits are taken, NULL is none. */
typedef struct chd_limits {
    chd_reporter *reporter; /* borrowed, as is the stage; NULL if nothing can cancel */
    const char *stage;
    double done;
    chd_memory_budget memory;
    double bytes; /* asked for so far */
    size_t work;  /* since the last report of progress */
    bool is_cancelled;
} chd_limits;

static inline chd_limits chd_limits_of(chd_reporter *reporter, const char *stage,
                                       chd_memory_budget memory) {
    return (chd_limits){.reporter = reporter, .stage = stage, .done = NAN, .memory = memory};
}

/* Counts work on so many cells. Once it has returned CHD_ERROR_CANCELLED, it always does. */
static inline chd_status chd_count_work(chd_limits *limits, size_t cells) {
    if (limits && limits->reporter && !limits->is_cancelled &&
        (limits->work += cells) >= CHD_WORK_PER_PROGRESS) {
        limits->work = 0;
        limits->is_cancelled = !chd_progress(limits->reporter, limits->stage, limits->done, NAN);
    }
    return limits && limits->is_cancelled ? CHD_ERROR_CANCELLED : CHD_OK;
}

/* The same for dense arithmetic, of which the fraction `done` is complete; but it leaves a message.
 */
static inline chd_status chd_count_arithmetic(chd_limits *limits, double multiplications,
                                              double done) {
    const double per_cell = 1500; /* so reports are a tenth of a second apart at the slowest */
    limits->done = done;
    return chd_count_work(limits, (size_t)ceil(multiplications / per_cell))
               ? CHD_FAIL(limits->reporter, CHD_ERROR_CANCELLED, "stopped while %s", limits->stage)
               : CHD_OK;
}

/* Counts memory that is about to be taken. Past the bound it returns CHD_ERROR_LIMIT, and `bytes`
 * tells what was needed. Neither function leaves a message. */
static inline chd_status chd_count_bytes(chd_limits *limits, double bytes) {
    return limits && !chd_fits_memory(limits->memory, limits->bytes += bytes) ? CHD_ERROR_LIMIT
                                                                              : CHD_OK;
}

/* Passes on a status, with a message if it came from those two. `cure` says how to need less. */
static inline chd_status chd_explain_limits(const chd_limits *limits, chd_status status,
                                            const char *place, const char *cure) {
    if (status == CHD_ERROR_CANCELLED && limits->is_cancelled) {
        return CHD_FAIL(limits->reporter, status, "%s: stopped while %s", place, limits->stage);
    }
    if (status == CHD_ERROR_LIMIT) {
        chd_require_memory(limits->reporter, limits->memory, limits->bytes,
                           CHD_FORMAT("%s needs at least", place), cure);
    }
    return status;
}

#endif
