/* The name that a user most likely meant. */
#ifndef CHD_BASE_SUGGESTION_H
#define CHD_BASE_SUGGESTION_H

#include "base/text.h"

/* Adds "; did you mean 'x'?" for the one of `names` that `name` most likely misspells, if any. */
const char *chd_text_add_suggestion(chd_text *text, const char *name, char *const *names,
                                    size_t count);
#define CHD_SUGGEST(name, names, count)                                                            \
    chd_text_add_suggestion(CHD_FIXED_TEXT(128), name, names, count)

#endif
