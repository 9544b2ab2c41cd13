#include "engine/checkpoint/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/destination.h"
#include "engine/checkpoint/identity.h"
#include "engine/checkpoint/ranks.h"
#include "model/fit/allowed.h"

/* In seconds, and in multiples of the time that the last save took. */
static const double min_interval = 2, slowest_saving = 20;

/* ---- Saving ---- */

static bool is_due(void *user) {
    const chd_checkpoint *checkpoint = user;
    return chd_timer_seconds(&checkpoint->clock) >= checkpoint->next_save;
}

/* With no snapshot it writes the last one again, if there is one. */
static chd_status write_file(chd_checkpoint *checkpoint, const chd_snapshot *snapshot) {
    if (snapshot) {
        chd_text_close(&checkpoint->run);
        checkpoint->run = (chd_text){0};
        chd_print_snapshot(snapshot, &checkpoint->run);
    }
    if (checkpoint->run.error || !checkpoint->run.length) {
        return checkpoint->run.error ? CHD_ERROR_MEMORY : CHD_OK;
    }
    chd_reporter *reporter = &checkpoint->context->reporter;
    chd_destination destination;
    chd_status status = chd_destination_open(reporter, checkpoint->path, &destination);
    if (status) {
        return status;
    }
    chd_text out = chd_destination_text(&destination);
    status = chd_print_checkpoint(checkpoint, &out);
    status = chd_text_close(&out) == ENOMEM ? CHD_ERROR_MEMORY : status;
    return chd_destination_close(reporter, &destination, status);
}

/* A run is worth more than its checkpoint, so it goes on if that cannot be written. */
static void save(void *user, const chd_snapshot *snapshot) {
    chd_checkpoint *checkpoint = user;
    chd_context *context = checkpoint->context;
    double start = chd_timer_seconds(&checkpoint->clock);
    chd_status status = context->ranks.own == 0 ? write_file(checkpoint, snapshot) : CHD_OK;
    if (chd_finish(&context->reporter, status) && !checkpoint->has_failed) {
        chd_warn(&context->reporter,
                 "The checkpoint was not saved: %s. The run continues, and will try again.",
                 chd_message(context));
    }
    checkpoint->has_failed = status != CHD_OK;
    double now = chd_timer_seconds(&checkpoint->clock);
    double interval = chd_option_number(context, "checkpoint-every");
    checkpoint->next_save =
        now + (isnan(interval) ? fmax(min_interval, slowest_saving * (now - start)) : interval);
}

/* Saves the last snapshot again, with the resamples that are now finished. Each process ends its
 * next round by its own clock, so all take the first one's interval. */
static chd_status save_resamples(void *user) {
    chd_checkpoint *checkpoint = user;
    if (!checkpoint->path) {
        return CHD_OK;
    }
    save(checkpoint, NULL);
    double wait = checkpoint->next_save - chd_timer_seconds(&checkpoint->clock);
    chd_status status = chd_ranks_take_max(&checkpoint->persistence.hooks.ranks, &wait, 1);
    checkpoint->next_save = chd_timer_seconds(&checkpoint->clock) + wait;
    return status;
}

/* ---- Resuming ---- */

/* A resample may bear larger cliques than the whole data do. */
static chd_status check_graph(const chd_checkpoint *checkpoint, const chd_edges *graph,
                              bool is_resample, bool is_general) {
    chd_context *context = checkpoint->context;
    chd_setup *setup = checkpoint->setup;
    const char *subject = is_resample ? "a resample's graph" : "its graph";
    chd_status status =
        is_general ? CHD_OK : chd_check_decomposable(&context->reporter, setup, graph, subject);
    status = status ? status : chd_check_not_forbidden(&context->reporter, setup, graph, subject);
    status = status || is_resample || is_general
                 ? status
                 : chd_check_cliques(&context->reporter, setup, graph, subject);
    status = status ? status : chd_check_required(&context->reporter, setup, graph, subject);
    return status != CHD_ERROR_GRAPH
               ? status
               : CHD_FAIL(&context->reporter, CHD_ERROR_DATA,
                          "the checkpoint %s is damaged: %.*s; name another file to start afresh",
                          CHD_QUOTE(checkpoint->path), (int)strcspn(chd_message(context), ";"),
                          chd_message(context));
}

static chd_status check_resamples(const chd_checkpoint *checkpoint) {
    chd_status status = CHD_OK;
    for (int b = 0; b < checkpoint->resample_count && !status; b++) {
        const chd_resample *resample = &checkpoint->persistence.resamples[b];
        if (resample->is_finished) {
            status = check_graph(checkpoint, &resample->graph, true, resample->has_decomposable);
        }
    }
    return status;
}

/* If `run` cannot load the inner state, it is called again with the graphs and tallies alone. */
static chd_status resume(void *user, chd_resumable *run, void *job) {
    chd_checkpoint *checkpoint = user;
    chd_context *context = checkpoint->context;
    chd_snapshot *resumed = &checkpoint->resumed;
    chd_status status = check_resamples(checkpoint);
    if (status) {
        return status;
    }
    if (resumed->chains) {
        chd_note(&context->reporter, "Resuming from %s, after %" PRIu64 " steps.",
                 CHD_QUOTE(checkpoint->path), resumed->steps);
    }
    if (!resumed->chains || resumed->inner) {
        status = run(job, &checkpoint->persistence.hooks);
        if (status != CHD_ERROR_DATA || !resumed->inner) {
            return status;
        }
        free(resumed->inner);
        resumed->inner = NULL;
    }
    status = CHD_OK;
    for (int c = 0; c < resumed->chains && !status; c++) {
        status =
            check_graph(checkpoint, &resumed->graphs[c], false, checkpoint->has_general_chains);
    }
    if (status) {
        return status;
    }
    chd_note(&context->reporter,
             "Another release wrote it. The run continues from its graphs%s, but will not end "
             "exactly as it would have.",
             resumed->tallies ? " and tallies" : "");
    return run(job, &checkpoint->persistence.hooks);
}

/* ---- Opening ---- */

static chd_status read_file(chd_checkpoint *checkpoint) {
    struct stat file;
    bool exists = stat(checkpoint->path, &file) == 0;
    if (strcmp(checkpoint->path, "-") == 0 || (exists && !S_ISREG(file.st_mode))) {
        return CHD_FAIL(&checkpoint->context->reporter, CHD_ERROR_OPTION,
                        "--checkpoint needs a plain file, which %s is not; name one",
                        CHD_QUOTE(checkpoint->path));
    }
    chd_status status = chd_destination_check(&checkpoint->context->reporter, checkpoint->path);
    if (status || !exists || file.st_size == 0) {
        return status;
    }
    FILE *stream = fopen(checkpoint->path, "re");
    if (!stream) {
        return CHD_FAIL(&checkpoint->context->reporter, CHD_ERROR_IO,
                        "cannot read the checkpoint %s: %s", CHD_QUOTE(checkpoint->path),
                        strerror(errno));
    }
    status = chd_parse_checkpoint(checkpoint, stream);
    fclose(stream);
    return status;
}

chd_status chd_checkpoint_open(chd_context *context, const char *job, const chd_data *data,
                               chd_setup *setup, chd_checkpoint *checkpoint) {
    int resamples = (int)chd_option_or(context, "bootstrap", 0);
    *checkpoint =
        (chd_checkpoint){.context = context,
                         .setup = setup,
                         .is_decomposable_only = chd_is_decomposable_only(context),
                         .path = chd_option_text(context, "checkpoint"),
                         .persistence = {.hooks = {.ranks = context->ranks, .user = checkpoint},
                                         .resume = resume,
                                         .save_resamples = save_resamples,
                                         .resamples = calloc(resamples + 1, sizeof(chd_resample))}};
    if (!checkpoint->persistence.resamples) {
        return CHD_ERROR_MEMORY;
    }
    checkpoint->resample_count = resamples;
    if (!checkpoint->path && chd_option_given(context, "checkpoint-every")) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                        "--checkpoint-every needs --checkpoint FILE");
    }
    if (!checkpoint->path && context->ranks.count < 2) {
        return CHD_OK;
    }
    checkpoint->identity = chd_identity_new(context, job, data, setup);
    chd_status status = checkpoint->identity ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status && checkpoint->path) {
        chd_timer_start(&checkpoint->clock, 0, NULL, NULL);
        checkpoint->persistence.hooks.is_due = is_due;
        checkpoint->persistence.hooks.save = save;
        status = read_file(checkpoint);
        checkpoint->persistence.hooks.resumed =
            checkpoint->resumed.chains ? &checkpoint->resumed : NULL;
    }
    return status || context->ranks.count < 2
               ? status
               : chd_compare_ranks(context, checkpoint->identity, &checkpoint->resumed);
}

void chd_checkpoint_clear(chd_checkpoint *checkpoint) {
    chd_snapshot *resumed = &checkpoint->resumed;
    for (int c = 0; c < resumed->chains; c++) {
        chd_edges_clear(&resumed->graphs[c]);
        if (resumed->tallies) {
            chd_tally_clear(&resumed->tallies[c]);
        }
    }
    chd_resamples_free(checkpoint->persistence.resamples, checkpoint->resample_count);
    free(resumed->graphs);
    free(resumed->tallies);
    free(resumed->inner);
    chd_text_close(&checkpoint->run);
    json_decref(checkpoint->identity);
    *checkpoint = (chd_checkpoint){0};
}

/* A checkpoint holds the state twice more, and each process of a job receives it once. */
int chd_state_copies(const chd_context *context) {
    return 1 + (chd_option_given(context, "checkpoint") ? 2 : 0) + (context->ranks.count > 1);
}
