/* The same procedure on many variants of one data set: resamples, folds or completions. */
#ifndef CHD_ENGINE_RESAMPLE_REPLICATES_H
#define CHD_ENGINE_RESAMPLE_REPLICATES_H

#include "engine/checkpoint/checkpoint.h"

/* A copy of the context that says nothing and reads no file: it holds the set-up's constraints as
 * edges, and has no "start" and no checkpoint. NULL if memory runs out. */
chd_context *chd_inner_context(const chd_context *context, const chd_setup *setup);

/* Gives a context that has no budget the short one for a search that is repeated many times. */
chd_status chd_shorten_search(chd_context *context, int variables);

chd_status chd_set_whole(chd_context *context, const char *name, uint64_t value);

/* A view of the data in which rows weigh otherwise. It borrows everything, and is not freed. */
chd_data chd_reweighted(const chd_data *data, double *weights);

/* Fails with CHD_ERROR_DATA if a continuous column has one value in all the rows that weigh
 * anything, so that no graph has a score, or if it was cut into only one bin. */
chd_status chd_check_columns_vary(chd_context *context, const chd_data *view);

/* Runs on any thread, with a context of its own whose seed follows from `index`. */
typedef chd_status chd_replicate(chd_context *context, void *job, int index);

typedef struct chd_replication {
    const char *stage; /* for the progress callback */
    chd_replicate *run;
    void *job;
    int count;

    /* With these, replicates are spread over processes and saved, and finished ones are skipped. */
    chd_checkpoint *checkpoint;
    chd_item_archiver *archive;
} chd_replication;

/* Shares the replicates among the threads; each gets a copy of `inner`. `finished` is the length of
 * the unbroken run of them, from the first, that ended before the progress callback stopped the
 * work. If any fails, the status and the message are those of the first that did. */
chd_status chd_run_replicates(chd_context *context, const chd_context *inner,
                              const chd_replication *work, int *finished);

#endif
