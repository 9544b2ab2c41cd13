#include "base/snippet.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/characters.h"
#include "base/suggestion.h"

enum {
    QUOTED_BYTES = 60,
    ITEMS_SHOWN = 5,
    ROOM_FOR_REST = 48 /* for " and N more" */
};

chd_snippet chd_snippet_of(const char *format, ...) {
    chd_snippet snippet;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(snippet.text, sizeof snippet.text, format, arguments);
    va_end(arguments);
    chd_make_printable(snippet.text);
    return snippet;
}

chd_snippet chd_quote(const char *text) {
    size_t length = strnlen(text, QUOTED_BYTES + 1);
    if (length <= QUOTED_BYTES) {
        return chd_snippet_of("'%s'", text);
    }
    length = QUOTED_BYTES;
    while (length > 0 && chd_continues_character(text[length])) {
        length--;
    }
    return chd_snippet_of("'%.*s...'", (int)length, text);
}

void chd_list(chd_listing *listing, const char *item) {
    if (listing->count++ != listing->shown_count || listing->shown_count == ITEMS_SHOWN) {
        return;
    }
    char *text = listing->shown.text;
    size_t used = strlen(text), size = sizeof listing->shown.text;
    if (used + strlen(item) + ROOM_FOR_REST < size) {
        snprintf(text + used, size - used, "%s%s", used ? ", " : "", item);
        listing->last = used ? used + 2 : 0;
        listing->shown_count++;
    }
}

void chd_list_name(chd_listing *listing, const char *name) {
    chd_list(listing, listing->count < ITEMS_SHOWN ? chd_quote(name).text : "");
}

chd_snippet chd_listed(const chd_listing *listing) {
    const char *text = listing->shown.text;
    if (listing->count > listing->shown_count) {
        return chd_snippet_of("%s and %zu more", text, listing->count - listing->shown_count);
    }
    if (listing->count < 2) {
        return listing->shown;
    }
    return chd_snippet_of("%.*s and %s", (int)listing->last - 2, text, text + listing->last);
}

chd_snippet chd_suggest(const char *name, char *const *names, size_t count) {
    return chd_snippet_of("%s", CHD_SUGGEST(name, names, count));
}
