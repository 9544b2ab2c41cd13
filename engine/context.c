#include "engine/context.h"

#include <stdlib.h>

const char *chd_version(void) {
    return CHD_VERSION;
}

chd_context *chd_context_new(void) {
    chd_context *context = calloc(1, sizeof *context);
    if (!context || !(context->options = json_object())) {
        free(context);
        return NULL;
    }
    context->reporter.log = &context->notes;
    return context;
}

void chd_context_free(chd_context *context) {
    if (context) {
        json_decref(context->options);
        chd_text_close(&context->notes);
        free(context);
    }
}

const char *chd_message(const chd_context *context) {
    return context->reporter.message;
}

void chd_on_note(chd_context *context, chd_note_callback *callback, void *user) {
    context->reporter.on_note = callback;
    context->reporter.note_user = user;
}

void chd_on_progress(chd_context *context, chd_progress_callback *callback, void *user) {
    context->reporter.on_progress = callback;
    context->reporter.progress_user = user;
}

void chd_on_gather(chd_context *context, int rank, int ranks, chd_gather_callback *callback,
                   void *user) {
    bool is_shared = callback && rank >= 0 && rank < ranks;
    context->ranks = is_shared ? (chd_ranks){rank, ranks, callback, user} : (chd_ranks){0};
}
