/* The string buffer, from a phrase in a message to a whole output file. Numbers are printed as in
 * the C locale, whatever the host's is.
 *
 * Adding never fails by itself. The first failure stays in `error`, and is checked once at the end.
 */
#ifndef CHD_BASE_TEXT_H
#define CHD_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define CHD_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

/* All zeros is an empty text that grows, and that chd_text_take ends. With a `stream` it passes its
 * bytes on whenever they are many, and chd_text_close ends it. */
typedef struct chd_text {
    char *bytes; /* ends in a NUL; NULL while a growing text is empty */
    size_t length, capacity;
    FILE *stream;
    /* If set, these pass the bytes on in place of fwrite. `send` returns an errno. */
    int (*send)(void *receiver, const char *bytes, size_t count);
    void *receiver;
    bool is_fixed; /* in the caller's storage: what does not fit is replaced by dots */
    int error;     /* ENOMEM, or the stream's errno */

    size_t items, items_shown, last_item; /* of a list; see chd_text_add_item */
} chd_text;

/* Each points to a fixed text that lasts to the end of the enclosing block. */
#define CHD_FIXED_TEXT(size) (&(chd_text){(char[size]){0}, .capacity = (size), .is_fixed = true})
#define CHD_SHORT_TEXT CHD_FIXED_TEXT(1024)

/* Each returns the whole text so far, and never NULL. */
const char *chd_text_add(chd_text *text, const char *format, ...) CHD_PRINTF(2);
const char *chd_text_add_list(chd_text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
const char *chd_text_add_bytes(chd_text *text, const char *bytes, size_t count);
const char *chd_text_add_string(chd_text *text, const char *string);

/* The bytes, which the caller frees; NULL if memory ran out. */
char *chd_text_take(chd_text *text);

/* Passes the rest to the stream, if any, frees the bytes and returns `error`. */
int chd_text_close(chd_text *text);

/* ---- Users' text in messages: on one line, valid, and short whatever the input ---- */

/* Adds `name` in single quotes, cut short if it is long. */
const char *chd_text_quote(chd_text *text, const char *name);

/* Strings for the arguments of a message. They last to the end of the enclosing block. */
#define CHD_QUOTE(name) chd_text_quote(CHD_FIXED_TEXT(80), name)
#define CHD_FORMAT(...) chd_text_add(CHD_SHORT_TEXT, __VA_ARGS__)

/* A list counts any number of items and shows the first few. When ended it reads "a, b and c", or
 * "a, b, c, d, e and 7 more". The text must be fixed. */
void chd_text_add_item(chd_text *list, const char *item);
void chd_text_add_quoted_item(chd_text *list, const char *name);
const char *chd_text_end_items(chd_text *list);

/* For a count of any type. */
#define chd_plural(count) ((count) == 1 ? "" : "s")

#endif
