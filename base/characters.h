/* Characters of UTF-8 text. <ctype.h> would make the answers depend on the host's locale. */
#ifndef CHD_BASE_CHARACTERS_H
#define CHD_BASE_CHARACTERS_H

#include <stdbool.h>
#include <stddef.h>

static inline bool chd_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char chd_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline bool chd_is_letter(char c) {
    return chd_lower(c) >= 'a' && chd_lower(c) <= 'z';
}

static inline bool chd_continues_character(char c) {
    return ((unsigned char)c & 0xc0) == 0x80;
}

bool chd_is_utf8(const char *text, size_t length);

/* Replaces control characters and invalid bytes by question marks. */
void chd_make_printable(char *text);

/* Orders as strcmp does, but blind to spaces, to a final full stop, to the accents of Latin-1,
 * and to case in Latin-1, Greek and Cyrillic. */
int chd_compare_loosely(const char *a, const char *b);

#endif
