/* Numbers and users' text on their way out. */
#ifndef CHD_BASE_PRINTING_H
#define CHD_BASE_PRINTING_H

#include <locale.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    CHD_NUMBER_SIZE = 32,
    CHD_ESCAPE_SIZE = 8
};

/* Puts the calling thread in the C locale. Give what it returns to chd_locale_restore. */
locale_t chd_locale_plain(void);
void chd_locale_restore(locale_t previous);

/* Digits that read back as the same finite number, in any locale. Returns `digits`. */
char *chd_exact_digits(double number, char digits[static CHD_NUMBER_SIZE]);

/* If UTF-8 `text` starts with a character that a terminal would obey or XML refuse, spells it out
 * in `escape`, as in <U+001B>, and returns its length in bytes. Otherwise returns 0. */
size_t chd_escape_control(const char *text, char escape[static CHD_ESCAPE_SIZE + 1]);

/* The length of the character that starts UTF-8 `text`, which is not empty. */
size_t chd_character_bytes(const char *text);

/* The columns that UTF-8 text fills, taking East Asian scripts and emoji to fill two. */
size_t chd_text_width(const char *text, size_t bytes);

#endif
