/* The processes that share one job. Each holds the whole state, advances its own part of it, and
 * then takes the other parts from their owners. Whatever follows is thus the same in all of them,
 * and the same as in a process that works alone.
 *
 * All must make the same calls in the same order. Those that have fallen out of step, or lost
 * touch, get CHD_ERROR_IO. */
#ifndef CHD_BASE_RANKS_H
#define CHD_BASE_RANKS_H

#include "base/archive.h"

/* All zeros is a process that works alone. */
typedef struct chd_ranks {
    int own, count;
    chd_gather_callback *gather;
    void *user;
} chd_ranks;

/* Items, such as chains, are dealt to the processes in turn. */
static inline bool chd_ranks_owns(const chd_ranks *ranks, int item) {
    return ranks->count < 2 || item % ranks->count == ranks->own;
}

enum {
    CHD_MAX_VOTES = 3
};

/* Replaces each of up to CHD_MAX_VOTES numbers by its largest value in any process. */
chd_status chd_ranks_take_max(const chd_ranks *ranks, double *votes, int count);

/* Replaces the flag by whether it is set in any process. */
chd_status chd_ranks_take_any(const chd_ranks *ranks, bool *flag);

typedef void chd_item_archiver(void *job, int item, chd_archive *archive);

/* Stores the items that this process owns, and loads all the others. */
chd_status chd_ranks_share(const chd_ranks *ranks, chd_item_archiver *archive_item, void *job,
                           int items);

#endif
