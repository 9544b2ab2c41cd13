/* What lets `learn` and `sample` outlast one process: the checkpoint file, whose format is in
 * docs/long-runs.md. */
#ifndef CHD_ENGINE_CHECKPOINT_CHECKPOINT_H
#define CHD_ENGINE_CHECKPOINT_CHECKPOINT_H

#include <stdio.h>

#include "engine/learn/setup.h"

#define CHD_CHECKPOINT_FORMAT "chordata-checkpoint"

enum {
    CHD_CHECKPOINT_VERSION = 1
};

/* What the bootstrap learned from one resample. */
typedef struct chd_resample {
    chd_edges graph;   /* sorted */
    double *strengths; /* of those edges */
    int rejected;      /* draws that could not be fitted */
} chd_resample;

/* Owns everything it points to, but for `context`, `setup` and `path`. */
typedef struct chd_checkpoint {
    chd_context *context;
    chd_setup *setup;
    const char *path; /* NULL if nothing is saved */
    json_t *identity;
    chd_hooks hooks;

    chd_snapshot resumed; /* no chains if there was no file */
    chd_resample *resamples;
    bool *is_finished; /* of each */
    int resample_count;

    char *run; /* the end of the file, as last saved: the snapshot */
    size_t run_size;
    chd_timer clock;
    double next_save;
    bool has_failed;
} chd_checkpoint;

/* Reads the file that the option "checkpoint" names, if there is one. `data` are as they were read,
 * with any gaps. The checkpoint must not move, and the caller clears it, also on failure. */
chd_status chd_checkpoint_open(chd_context *context, const char *job, const chd_data *data,
                               chd_setup *setup, chd_checkpoint *checkpoint);
void chd_checkpoint_clear(chd_checkpoint *checkpoint);

/* Calls `run` with the checkpoint's escort. If that cannot load the inner state, it is called again
 * with the graphs and tallies alone. */
chd_status chd_checkpoint_run(chd_checkpoint *checkpoint,
                              chd_status (*run)(void *job, const chd_hooks *hooks), void *job);

/* Saves the last snapshot again, with the resamples that are now finished. It fails only as
 * base/ranks.h does. */
chd_status chd_checkpoint_save_resamples(chd_checkpoint *checkpoint);

/* The two directions of the file. Parsing fills in `resumed` and the resamples. */
chd_status chd_parse_checkpoint(chd_checkpoint *checkpoint, FILE *stream);
void chd_print_snapshot(const chd_snapshot *snapshot, FILE *stream);
chd_status chd_print_checkpoint(const chd_checkpoint *checkpoint, FILE *stream);

#endif
