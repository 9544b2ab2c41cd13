/* How the engine speaks to its caller: errors, notes and progress. */
#ifndef CHD_ENGINE_CONTEXT_H
#define CHD_ENGINE_CONTEXT_H

#include <jansson.h>

#include "search/ranks.h"

#define CHD_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

enum {
    CHD_MESSAGE_SIZE = 2048
};

struct chd_context {
    json_t *options; /* by name: a string, or an array of strings or of [from, to] pairs */
    char message[CHD_MESSAGE_SIZE];
    chd_note_callback *on_note;
    void *note_user;
    chd_progress_callback *on_progress;
    void *progress_user;
    chd_ranks ranks;
};

/* A context with the same options and no callbacks, for a job within a job; NULL if memory runs
 * out. */
chd_context *chd_context_copy(const chd_context *context);

/* Records why a call failed: the place, the cause and the cure. The arguments may include the
 * context's present message. */
void chd_record_failure(chd_context *context, const char *format, ...) CHD_PRINTF(2);

/* Records the message and is `status`. A macro, so that static analysis sees which status. */
#define CHD_FAIL(context, status, ...) (chd_record_failure(context, __VA_ARGS__), status)

/* Passes on a status, giving CHD_ERROR_MEMORY its message. Code below a public function returns
 * that status bare; the public function returns through here. */
static inline chd_status chd_finish(chd_context *context, chd_status status) {
    return status == CHD_ERROR_MEMORY ? CHD_FAIL(context, status,
                                                 "out of memory; use fewer columns or --threads, "
                                                 "or raise any limit set by ulimit")
                                      : status;
}

void chd_note(const chd_context *context, const char *format, ...) CHD_PRINTF(2);
void chd_warn(const chd_context *context, const char *format, ...) CHD_PRINTF(2);

/* Returns false if the caller wants the work stopped. */
bool chd_progress(const chd_context *context, const char *stage, double done, double best_score);

#endif
