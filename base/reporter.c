#include "base/reporter.h"

#include <string.h>

/* The length of what the first `length` bytes of the format print. */
static size_t printed_length(const char *format, size_t length, va_list arguments) {
    chd_text *start = CHD_FIXED_TEXT(CHD_MESSAGE_SIZE), *text = CHD_FIXED_TEXT(CHD_MESSAGE_SIZE);
    va_list copy;
    va_copy(copy, arguments);
    chd_text_add_list(text, chd_text_add_bytes(start, format, length), copy);
    va_end(copy);
    return text->length;
}

/* Prints the message as it is, and respells it only where the format's own flags have landed. */
const char *chd_spell_list(chd_text *out, chd_speller *spell, const char *format,
                           va_list arguments) {
    if (!spell) {
        return chd_text_add_list(out, format, arguments);
    }
    chd_text *plain = CHD_FIXED_TEXT(CHD_MESSAGE_SIZE);
    va_list copy;
    va_copy(copy, arguments);
    chd_text_add_list(plain, format, copy);
    va_end(copy);
    size_t done = 0;
    for (const char *flag = format; (flag = strstr(flag, "--")); flag += 2) {
        size_t place = printed_length(format, (size_t)(flag - format), arguments);
        if (place >= done && place + 2 < plain->length && flag[2] != ' ') {
            const char *next = flag + strcspn(flag, " ~");
            chd_text_add_bytes(out, plain->bytes + done, place - done);
            done = place + spell(out, plain->bytes + place, next[0] && next[1] == '%');
        }
    }
    return chd_text_add_string(out, plain->bytes + done);
}

const char *chd_spell(chd_text *out, const chd_reporter *reporter, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = chd_spell_list(out, reporter->spell, format, arguments);
    va_end(arguments);
    return text;
}

const char *chd_spell_phrase(chd_text *out, const chd_reporter *reporter, const char *phrase) {
    for (const char *flag = NULL; reporter->spell && (flag = strstr(phrase, "--"));) {
        chd_text_add_bytes(out, phrase, (size_t)(flag - phrase));
        phrase = flag + reporter->spell(out, flag, false);
    }
    return chd_text_add_string(out, phrase);
}

void chd_record_failure(chd_reporter *reporter, const char *format, ...) {
    chd_text *text = CHD_FIXED_TEXT(CHD_MESSAGE_SIZE);
    va_list arguments;
    va_start(arguments, format);
    chd_spell_list(text, reporter->spell, format, arguments);
    va_end(arguments);
    memcpy(reporter->message, text->bytes, text->length + 1);
}

__attribute__((format(printf, 3, 0))) static void
tell(const chd_reporter *reporter, bool is_warning, const char *format, va_list arguments) {
    chd_text *text = CHD_FIXED_TEXT(CHD_MESSAGE_SIZE);
    chd_spell_list(text, reporter->spell, format, arguments);
    if (reporter->log) {
        chd_text_add(reporter->log, "%c", is_warning ? CHD_WARNING_MARK : CHD_NOTE_MARK);
        chd_text_add_bytes(reporter->log, text->bytes, text->length + 1);
    }
    if (reporter->on_note) {
        reporter->on_note(reporter->note_user, is_warning, text->bytes);
    }
}

void chd_note(const chd_reporter *reporter, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(reporter, false, format, arguments);
    va_end(arguments);
}

void chd_warn(const chd_reporter *reporter, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(reporter, true, format, arguments);
    va_end(arguments);
}

bool chd_progress(const chd_reporter *reporter, const char *stage, double done, double best_score) {
    return !reporter->on_progress ||
           reporter->on_progress(reporter->progress_user, stage, done, best_score);
}
