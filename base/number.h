/* Numbers as files spell them, read exactly and in any locale. */
#ifndef CHD_BASE_NUMBER_H
#define CHD_BASE_NUMBER_H

#include <stdbool.h>

typedef struct chd_notation {
    char decimal;   /* '.' or ',' */
    char thousands; /* the other of the two where it may group digits, or else 0 */
} chd_notation;

#define CHD_PLAIN_NOTATION ((chd_notation){'.', 0})

/* The nearest double if the whole of `text` is a finite number, and otherwise NaN. In any notation
 * a no-break space or an apostrophe may group digits, and U+2212 is a minus sign. */
double chd_read_number(const char *text, chd_notation notation);

/* Whether it is only digits, with any minus sign and point: a quick test that most numbers pass. */
bool chd_is_decimal(const char *text);

/* Whether it is a number with either decimal mark. */
bool chd_could_be_number(const char *text);

typedef struct chd_numeral {
    char text[40];
} chd_numeral;

/* The fewest digits, from 15 on, that read back as the finite `number` in plain notation. */
chd_numeral chd_numeral_of(double number);

#endif
