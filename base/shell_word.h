/* Users' text inside a command that we suggest or record. */
#ifndef CHD_BASE_SHELL_WORD_H
#define CHD_BASE_SHELL_WORD_H

#include "base/text.h"

/* Adds `word` so that a POSIX shell reads it as one word, in single quotes if it needs them. */
const char *chd_add_shell_word(chd_text *out, const char *word);

/* An option's value in a message, from a format. It lasts to the end of the enclosing block. */
#define CHD_SHELL_WORD(...) chd_add_shell_word(CHD_SHORT_TEXT, CHD_FORMAT(__VA_ARGS__))

#endif
