#include "engine/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/write/text.h"

const char *chd_version(void) {
    return CHD_VERSION;
}

/* Takes over `options`. */
static chd_context *context_with(json_t *options) {
    chd_context *context = options ? calloc(1, sizeof *context) : NULL;
    if (!context) {
        json_decref(options);
        return NULL;
    }
    context->options = options;
    return context;
}

chd_context *chd_context_new(void) {
    return context_with(json_object());
}

chd_context *chd_context_copy(const chd_context *context) {
    return context_with(json_deep_copy(context->options));
}

void chd_context_free(chd_context *context) {
    if (context) {
        json_decref(context->options);
        free(context);
    }
}

const char *chd_message(const chd_context *context) {
    return context->message;
}

void chd_on_note(chd_context *context, chd_note_callback *callback, void *user) {
    context->on_note = callback;
    context->note_user = user;
}

void chd_on_progress(chd_context *context, chd_progress_callback *callback, void *user) {
    context->on_progress = callback;
    context->progress_user = user;
}

void chd_on_gather(chd_context *context, int rank, int ranks, chd_gather_callback *callback,
                   void *user) {
    bool is_shared = callback && rank >= 0 && rank < ranks;
    context->ranks = is_shared ? (chd_ranks){rank, ranks, callback, user} : (chd_ranks){0};
}

/* A message too long for its buffer ends in dots, cut between characters. */
__attribute__((format(printf, 2, 0))) static void compose(char text[static CHD_MESSAGE_SIZE],
                                                          const char *format, va_list arguments) {
    locale_t previous = chd_locale_plain();
    int length = vsnprintf(text, CHD_MESSAGE_SIZE, format, arguments);
    chd_locale_restore(previous);
    if (length >= CHD_MESSAGE_SIZE) {
        size_t end = CHD_MESSAGE_SIZE - sizeof "...";
        while (end > 0 && ((unsigned char)text[end] & 0xc0) == 0x80) {
            end--;
        }
        memcpy(text + end, "...", sizeof "...");
    }
}

void chd_record_failure(chd_context *context, const char *format, ...) {
    char text[CHD_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    compose(text, format, arguments);
    va_end(arguments);
    memcpy(context->message, text, strlen(text) + 1);
}

__attribute__((format(printf, 3, 0))) static void tell(const chd_context *context, bool is_warning,
                                                       const char *format, va_list arguments) {
    if (context->on_note) {
        char text[CHD_MESSAGE_SIZE];
        compose(text, format, arguments);
        context->on_note(context->note_user, is_warning, text);
    }
}

void chd_note(const chd_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(context, false, format, arguments);
    va_end(arguments);
}

void chd_warn(const chd_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(context, true, format, arguments);
    va_end(arguments);
}

bool chd_progress(const chd_context *context, const char *stage, double done, double best_score) {
    return !context->on_progress ||
           context->on_progress(context->progress_user, stage, done, best_score);
}
