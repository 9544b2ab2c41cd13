/* What lets `learn` and `sample` outlast one process: the checkpoint file, whose format is in
 * docs/reference/formats.md. */
#ifndef CHD_ENGINE_CHECKPOINT_CHECKPOINT_H
#define CHD_ENGINE_CHECKPOINT_CHECKPOINT_H

#include <stdio.h>

#include "engine/context.h"
#include "search/learn/settings.h"

#define CHD_CHECKPOINT_FORMAT "chordata-checkpoint"

enum {
    CHD_CHECKPOINT_VERSION = 1
};

/* Owns everything it points to, but for `context`, `setup` and `path`. */
typedef struct chd_checkpoint {
    chd_context *context;
    chd_setup *setup;
    const char *path; /* NULL if nothing is saved */
    json_t *identity;
    chd_persistence persistence; /* what a run needs of it */

    chd_snapshot resumed; /* no chains if there was no file */
    int resample_count;
    bool is_decomposable_only; /* by the options, or because the resumed run was */
    bool has_general_chains;   /* the job sets it if their graphs need not be decomposable */

    chd_text run; /* the end of the file, as last saved: the snapshot */
    chd_timer clock;
    double next_save;
    bool has_failed;
} chd_checkpoint;

/* Reads the file that the option "checkpoint" names, if there is one. `data` are as they were read,
 * with any missing values. The checkpoint must not move, and the caller clears it, also on failure.
 */
chd_status chd_checkpoint_open(chd_context *context, const char *job, const chd_data *data,
                               chd_setup *setup, chd_checkpoint *checkpoint);
void chd_checkpoint_clear(chd_checkpoint *checkpoint);

/* How many times the state of a run is held at once. */
int chd_state_copies(const chd_context *context);

/* The two directions of the file. Parsing fills in `resumed` and the resamples. */
chd_status chd_parse_checkpoint(chd_checkpoint *checkpoint, FILE *stream);
void chd_print_snapshot(const chd_snapshot *snapshot, chd_text *out);
chd_status chd_print_checkpoint(const chd_checkpoint *checkpoint, chd_text *out);

#endif
