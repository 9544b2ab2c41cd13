#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "base/printing.h"

enum {
    BYTES_HELD = 1 << 16, /* before they are passed to a stream */
    QUOTED_BYTES = 60,
    ITEMS_SHOWN = 5,
    ROOM_FOR_REST = 48 /* for " and N more" */
};

static const char *so_far(const chd_text *text) {
    return text->bytes ? text->bytes : "";
}

static void pass_on(chd_text *text) {
    if (text->length && !text->error && text->send) {
        text->error = text->send(text->receiver, text->bytes, text->length);
    } else if (text->length && !text->error &&
               fwrite(text->bytes, 1, text->length, text->stream) < text->length) {
        text->error = errno ? errno : EIO;
    }
    text->length = 0;
}

/* Whether `count` more bytes and a NUL fit, after growing if that is possible. */
static bool reserve(chd_text *text, size_t count) {
    if (text->stream && text->length >= BYTES_HELD) {
        pass_on(text);
    }
    size_t needed = text->length + count + 1;
    if (needed > text->capacity && !text->is_fixed && !text->error) {
        size_t capacity = needed + needed / 2 + 64;
        char *bytes = realloc(text->bytes, capacity);
        text->error = bytes ? 0 : ENOMEM;
        text->bytes = bytes ? bytes : text->bytes;
        text->capacity = bytes ? capacity : text->capacity;
    }
    return needed <= text->capacity && !text->error;
}

/* Ends a fixed text, whose storage is full, in dots that begin between two characters. */
static void cut_short(chd_text *text) {
    size_t end = text->capacity - sizeof "...";
    while (end > 0 && chd_continues_character(text->bytes[end])) {
        end--;
    }
    memcpy(text->bytes + end, "...", sizeof "...");
    text->length = end + strlen("...");
    text->error = ENOMEM;
}

const char *chd_text_add_bytes(chd_text *text, const char *bytes, size_t count) {
    if (reserve(text, count)) {
        memcpy(text->bytes + text->length, bytes, count);
        text->bytes[text->length += count] = '\0';
    } else if (text->is_fixed && !text->error) {
        memcpy(text->bytes + text->length, bytes, text->capacity - text->length - 1);
        cut_short(text);
    }
    return so_far(text);
}

const char *chd_text_add_string(chd_text *text, const char *string) {
    return chd_text_add_bytes(text, string, strlen(string));
}

__attribute__((format(printf, 2, 0))) static size_t print_at_end(chd_text *text, const char *format,
                                                                 va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    locale_t previous = chd_locale_plain();
    int count = vsnprintf(text->bytes + text->length, text->capacity - text->length, format, copy);
    chd_locale_restore(previous);
    va_end(copy);
    return count < 0 ? 0 : (size_t)count;
}

const char *chd_text_add_list(chd_text *text, const char *format, va_list arguments) {
    if (!reserve(text, 0)) {
        return so_far(text);
    }
    size_t count = print_at_end(text, format, arguments);
    if (text->length + count < text->capacity) {
        text->length += count;
    } else if (reserve(text, count)) {
        text->length += print_at_end(text, format, arguments);
    } else if (text->is_fixed) {
        cut_short(text);
    }
    return so_far(text);
}

const char *chd_text_add(chd_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    chd_text_add_list(text, format, arguments);
    va_end(arguments);
    return so_far(text);
}

char *chd_text_take(chd_text *text) {
    chd_text_add_string(text, "");
    char *bytes = text->bytes;
    if (text->error) {
        free(bytes);
        bytes = NULL;
    }
    *text = (chd_text){0};
    return bytes;
}

int chd_text_close(chd_text *text) {
    if (text->stream) {
        pass_on(text);
    }
    int error = text->error;
    free(text->bytes);
    *text = (chd_text){0};
    return error;
}

const char *chd_text_quote(chd_text *text, const char *name) {
    size_t length = strnlen(name, QUOTED_BYTES + 1);
    bool is_long = length > QUOTED_BYTES;
    while (is_long && length > 0 &&
           (length > QUOTED_BYTES || chd_continues_character(name[length]))) {
        length--;
    }
    char shown[QUOTED_BYTES + 1] = "";
    memcpy(shown, name, length);
    chd_make_printable(shown);
    return chd_text_add(text, "'%s%s'", shown, is_long ? "..." : "");
}

void chd_text_add_item(chd_text *list, const char *item) {
    if (list->items++ == list->items_shown && list->items_shown < ITEMS_SHOWN &&
        list->length + strlen(item) + ROOM_FOR_REST < list->capacity) {
        list->last_item = list->length;
        chd_text_add(list, "%s%s", list->items_shown++ ? ", " : "", item);
    }
}

void chd_text_add_quoted_item(chd_text *list, const char *name) {
    chd_text_add_item(list, list->items < ITEMS_SHOWN ? CHD_QUOTE(name) : "");
}

const char *chd_text_end_items(chd_text *list) {
    if (list->items > list->items_shown) {
        chd_text_add(list, " and %zu more", list->items - list->items_shown);
    } else if (list->items > 1) {
        char *comma = list->bytes + list->last_item;
        memmove(comma + strlen(" and"), comma + 1, list->length - list->last_item);
        for (size_t i = 0; i < strlen(" and"); i++) {
            comma[i] = " and"[i];
        }
        list->length += strlen(" and") - 1;
    }
    list->items_shown = list->items = 0;
    return so_far(list);
}
