#include "base/snippet.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/characters.h"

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

static int min(int a, int b) {
    return a < b ? a : b;
}

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring case, over the first
 * QUOTED_BYTES of each. */
static int edit_distance(const char *a, const char *b) {
    int m = (int)strnlen(a, QUOTED_BYTES), n = (int)strnlen(b, QUOTED_BYTES);
    int d[QUOTED_BYTES + 1][QUOTED_BYTES + 1];
    for (int i = 0; i <= m; i++) {
        for (int j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            int changed = chd_lower(a[i - 1]) != chd_lower(b[j - 1]);
            d[i][j] = min(d[i - 1][j - 1] + changed, min(d[i - 1][j], d[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                d[i][j] = min(d[i][j], d[i - 2][j - 2] + 1);
            }
        }
    }
    return d[m][n];
}

chd_snippet chd_suggest(const char *name, char *const *names, size_t count) {
    const char *best = NULL;
    int length = (int)strnlen(name, QUOTED_BYTES), bound = min((length + 1) / 3, 4) + 1;
    for (size_t i = 0; i < count && bound > 0; i++) {
        int distance = chd_compare_loosely(name, names[i]) == 0 ? 0 : edit_distance(name, names[i]);
        if (distance < bound && *names[i]) {
            best = names[i];
            bound = distance;
        }
    }
    return best ? chd_snippet_of("; did you mean %s?", chd_quote(best).text) : (chd_snippet){""};
}
