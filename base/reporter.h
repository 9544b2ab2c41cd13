/* How every layer speaks to the library's caller: errors, notes and progress.
 *
 * A function that can fail returns a chd_status. If the caller can do something about the failure,
 * the function takes a reporter and leaves a message there through CHD_FAIL. CHD_ERROR_MEMORY is
 * returned bare, and gets its message from chd_finish.
 *
 * Messages name an option as the shell does, as in "--max-clique %d" or "--%s". Where the two
 * dashes are in the format itself, the reporter respells it for its caller. The arguments, and so
 * users' own text, stay as they are; a part of a message that names an option goes through
 * CHD_SPELL. */
#ifndef CHD_BASE_REPORTER_H
#define CHD_BASE_REPORTER_H

#include "base/text.h"
#include "chordata.h"

enum {
    CHD_MESSAGE_SIZE = 2048,
    CHD_NOTE_MARK = 'n',
    CHD_WARNING_MARK = 'w'
};

/* Adds to `out` the option that `flag` opens with, and returns how many bytes that stands for.
 * `has_argument` says that the next word is an argument of the message, and so the option's value.
 */
typedef size_t chd_speller(chd_text *out, const char *flag, bool has_argument);

/* All zeros is a reporter that keeps the last failure and tells nobody. */
typedef struct chd_reporter {
    char message[CHD_MESSAGE_SIZE];
    chd_note_callback *on_note;
    void *note_user;
    chd_progress_callback *on_progress;
    void *progress_user;
    chd_speller *spell; /* NULL for the shell */
    chd_text *log;      /* borrowed, or NULL. Each note is added: a mark, its text and a NUL. */
} chd_reporter;

/* A part of a message, which lasts to the end of the enclosing block. */
const char *chd_spell(chd_text *out, const chd_reporter *reporter, const char *format, ...)
    CHD_PRINTF(3);
#define CHD_SPELL(reporter, ...) chd_spell(CHD_SHORT_TEXT, reporter, __VA_ARGS__)

/* The same from a list of arguments, and a reporter's `spell`. */
const char *chd_spell_list(chd_text *out, chd_speller *spell, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* The same for a fixed phrase that holds none of a user's text, such as one of several cures. */
const char *chd_spell_phrase(chd_text *out, const chd_reporter *reporter, const char *phrase);
#define CHD_SPELL_PHRASE(reporter, phrase) chd_spell_phrase(CHD_SHORT_TEXT, reporter, phrase)

/* Records why a call failed: the place, the cause and the cure. The arguments may include the
 * present message. */
void chd_record_failure(chd_reporter *reporter, const char *format, ...) CHD_PRINTF(2);

/* Records the message and is `status`. A macro, so that static analysis sees which status. */
#define CHD_FAIL(reporter, status, ...) (chd_record_failure(reporter, __VA_ARGS__), status)

/* Passes on a status, giving CHD_ERROR_MEMORY its message. Public functions return through here. */
static inline chd_status chd_finish(chd_reporter *reporter, chd_status status) {
    return status == CHD_ERROR_MEMORY ? CHD_FAIL(reporter, status,
                                                 "out of memory; use fewer columns or --threads, "
                                                 "or raise any limit set by ulimit")
                                      : status;
}

void chd_note(const chd_reporter *reporter, const char *format, ...) CHD_PRINTF(2);
void chd_warn(const chd_reporter *reporter, const char *format, ...) CHD_PRINTF(2);

/* Returns false if the caller wants the work stopped. */
bool chd_progress(const chd_reporter *reporter, const char *stage, double done, double best_score);

#endif
