/* Users' text as it appears in messages: on one line, valid, and short whatever the input. */
#ifndef CHD_BASE_SNIPPET_H
#define CHD_BASE_SNIPPET_H

#include "engine/context.h"

/* Returned by value, so that `chd_quote(name).text` can be an argument of a message. */
typedef struct chd_snippet {
    char text[1024];
} chd_snippet;

chd_snippet chd_snippet_of(const char *format, ...) CHD_PRINTF(1);

/* In single quotes, and cut short if long. */
chd_snippet chd_quote(const char *text);

/* Counts any number of items and keeps the first few. All zeros is the empty listing. */
typedef struct chd_listing {
    chd_snippet shown;
    size_t count, shown_count, last; /* `last` is where the last item shown begins */
} chd_listing;

void chd_list(chd_listing *listing, const char *item);
void chd_list_name(chd_listing *listing, const char *name);

/* "a, b and c", or "a, b, c, d, e and 7 more". */
chd_snippet chd_listed(const chd_listing *listing);

/* "; did you mean 'x'?" for the one of `names` that `name` most likely misspells, or "". */
chd_snippet chd_suggest(const char *name, char *const *names, size_t count);

#endif
