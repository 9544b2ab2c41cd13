#include "base/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/characters.h"

enum {
    EXACT_DIGITS = 19, /* fit in 64 bits */
    MAX_DIGITS = 800,  /* more than any double needs; a longer run is text */
    MAX_FIVES = 27     /* 5^27 < 2^63 */
};

static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The number digits × 10^exponent. */
typedef struct decimal {
    const char *begin, *end; /* the digits, with their marks */
    uint64_t digits;         /* wraps round past EXACT_DIGITS */
    ptrdiff_t count, exponent;
} decimal;

static inline const char *take_digits(const char *at, decimal *number) {
    const char *start = at;
    uint64_t digits = number->digits;
    for (; chd_is_digit(*at); at++) {
        digits = 10 * digits + (uint64_t)(*at - '0');
    }
    number->digits = digits;
    number->count += at - start;
    return at;
}

/* The length of a mark at `at` that is followed by exactly three digits, or 0. */
static size_t group_mark(const char *at, char thousands) {
    size_t length = (*at && *at == thousands) || *at == '\'' ? 1
                    : strncmp(at, "\u00a0", 2) == 0          ? 2
                    : strncmp(at, "\u202f", 3) == 0          ? 3
                                                             : 0;
    return length > 0 && strspn(at + length, "0123456789") == 3 ? length : 0;
}

static const char *take_groups(const char *at, char thousands, decimal *number) {
    if (number->count < 1 || number->count > 3 || *number->begin == '0') {
        return at;
    }
    for (size_t mark = 0; (mark = group_mark(at, thousands)) > 0;) {
        at = take_digits(at + mark, number);
    }
    return at;
}

static const char *take_exponent(const char *start, decimal *number) {
    const char *at = start + 1 + (start[1] == '-' || start[1] == '+');
    if (!chd_is_digit(*at)) {
        return start;
    }
    ptrdiff_t exponent = 0;
    for (; chd_is_digit(*at); at++) {
        exponent = exponent < 100000 ? 10 * exponent + (*at - '0') : exponent;
    }
    number->exponent += start[1] == '-' ? -exponent : exponent;
    return at;
}

/* digits / 10^k = (digits / 5^k) / 2^k. The quotient is taken to 63 or 64 bits, and a remainder
 * sets its last bit, so the one rounding to 53 bits is the right one. */
static double divide_exactly(uint64_t digits, int k) {
    __extension__ typedef unsigned __int128 wide;
    uint64_t divisor = 1;
    for (uint64_t square = 5, rest = (uint64_t)k; rest > 0; rest /= 2, square *= square) {
        divisor *= rest % 2 ? square : 1;
    }
    int up = __builtin_clzll(digits), down = __builtin_clzll(divisor);
    wide dividend = (wide)(digits << up) << 63;
    uint64_t quotient = (uint64_t)(dividend / (divisor << down));
    quotient |= (wide)quotient * (divisor << down) != dividend;
    return ldexp((double)quotient, down - up - 63 - k);
}

/* Without a decimal mark, strtod reads the same in every locale. */
static double convert_slowly(const decimal *number) {
    char text[MAX_DIGITS + 32];
    size_t length = 0;
    for (const char *at = number->begin; at < number->end; at++) {
        if (chd_is_digit(*at)) {
            text[length++] = *at;
        }
    }
    snprintf(text + length, sizeof text - length, "e%td", number->exponent);
    double value = strtod(text, NULL);
    return isfinite(value) ? value : NAN;
}

static inline double convert(const decimal *number) {
    ptrdiff_t count = number->count, exponent = number->exponent;
    for (const char *at = number->begin; count > EXACT_DIGITS && (*at < '1' || *at > '9'); at++) {
        count -= *at == '0';
    }
    if (count > EXACT_DIGITS) {
        return convert_slowly(number);
    }
    /* Both operands are exact, so one rounding gives the nearest double (Clinger 1990). */
    if (number->digits <= UINT64_C(1) << 53 && exponent >= -22 && exponent <= 22) {
        double digits = (double)(int64_t)number->digits;
        return exponent <= 0 ? digits / powers_of_ten[-exponent] : digits * powers_of_ten[exponent];
    }
    if (number->digits > 0 && exponent <= 0 && exponent >= -MAX_FIVES) {
        return divide_exactly(number->digits, (int)-exponent);
    }
    return convert_slowly(number);
}

double chd_read_number(const char *text, chd_notation notation) {
    static const double signs[] = {1, -1};
    const char *at = text;
    while (*at == ' ') {
        at++;
    }
    bool is_negative = *at == '-';
    at += is_negative | (*at == '+');
    if (*at == '\xe2' && (at == text || at[-1] == ' ') && strncmp(at, "\u2212", 3) == 0) {
        is_negative = true;
        at += 3;
    }
    decimal number = {.begin = at};
    at = take_digits(at, &number);
    if (*at != notation.decimal && *at) {
        at = take_groups(at, notation.thousands, &number);
    }
    if (*at == notation.decimal) {
        const char *fraction = at + 1;
        at = take_digits(fraction, &number);
        number.exponent = fraction - at;
    }
    number.end = at;
    if (*at == 'e' || *at == 'E') {
        at = take_exponent(at, &number);
    }
    while (*at == ' ') {
        at++;
    }
    if (*at || number.count == 0 || number.count > MAX_DIGITS) {
        return NAN;
    }
    return signs[is_negative] * convert(&number);
}

bool chd_is_decimal(const char *text) {
    const char *digits = text + (*text == '-'), *at = digits;
    while (chd_is_digit(*at)) {
        at++;
    }
    bool has_digits = at > digits;
    for (at += *at == '.'; chd_is_digit(*at);) {
        at++;
    }
    return has_digits && !*at;
}

bool chd_could_be_number(const char *text) {
    return !isnan(chd_read_number(text, (chd_notation){'.', ','})) ||
           !isnan(chd_read_number(text, (chd_notation){',', '.'}));
}

chd_numeral chd_numeral_of(double number) {
    chd_numeral numeral;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(numeral.text, sizeof numeral.text, "%.*g", digits, number == 0 ? 0 : number);
        char *mark = numeral.text + strspn(numeral.text, "+-0123456789e");
        if (*mark) { /* the locale's, which may take several bytes */
            const char *fraction = mark + strcspn(mark, "0123456789");
            memmove(mark + 1, fraction, strlen(fraction) + 1);
            *mark = '.';
        }
        if (chd_read_number(numeral.text, CHD_PLAIN_NOTATION) == number) {
            break;
        }
    }
    return numeral;
}
