/* The same procedure on many variants of one data set: resamples, folds or permutations. */
#ifndef CHD_SEARCH_LEARN_REPLICATES_H
#define CHD_SEARCH_LEARN_REPLICATES_H

#include "search/learn/settings.h"

/* Runs on any thread, with a silent reporter and a copy of the settings, whose seed follows from
 * `index`. */
typedef chd_status chd_replicate(chd_reporter *reporter, chd_learn_settings *settings, void *job,
                                 int index);

typedef struct chd_replication {
    const char *stage; /* for the progress callback */
    chd_replicate *run;
    void *job;
    int count, variables;

    /* With these, replicates are spread over processes and saved, and finished ones are skipped. */
    chd_persistence persistence;
    chd_item_archiver *archive;
} chd_replication;

/* Shares the replicates among the threads, under chd_replicate_settings. `finished` is the length
 * of the unbroken run of them, from the first, that ended before the progress callback stopped the
 * work. If any fails, the status and the message are those of the first that did. */
chd_status chd_run_replicates(chd_reporter *reporter, const chd_learn_settings *settings,
                              const chd_replication *work, int *finished);

/* For work that is repeated hundreds of times. Unless a budget is stated, a search of all graphs on
 * data with no discrete variable gets fewer steps than other replicates. */
chd_learn_settings chd_resampling_settings(const chd_learn_settings *settings,
                                           const chd_data *data);

#endif
