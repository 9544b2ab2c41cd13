#include "base/reporter.h"

#include <string.h>

void chd_record_failure(chd_reporter *reporter, const char *format, ...) {
    chd_text *text = CHD_FIXED_TEXT(CHD_MESSAGE_SIZE);
    va_list arguments;
    va_start(arguments, format);
    chd_text_add_list(text, format, arguments);
    va_end(arguments);
    memcpy(reporter->message, text->bytes, text->length + 1);
}

__attribute__((format(printf, 3, 0))) static void tell(const chd_reporter *reporter, bool is_warning,
                                                       const char *format, va_list arguments) {
    if (reporter->on_note) {
        chd_text *text = CHD_FIXED_TEXT(CHD_MESSAGE_SIZE);
        chd_text_add_list(text, format, arguments);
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
