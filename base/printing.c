#include "base/printing.h"

#include <float.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

locale_t chd_locale_plain(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

void chd_locale_restore(locale_t previous) {
    if (previous) {
        freelocale(uselocale(previous));
    }
}

char *chd_exact_digits(double number, char digits[static CHD_NUMBER_SIZE]) {
    locale_t previous = chd_locale_plain();
    snprintf(digits, CHD_NUMBER_SIZE, "%.*g", DBL_DIG, number);
    if (strtod(digits, NULL) != number) {
        snprintf(digits, CHD_NUMBER_SIZE, "%.*g", DBL_DECIMAL_DIG, number);
    }
    chd_locale_restore(previous);
    return digits;
}

size_t chd_escape_control(const char *text, char escape[static CHD_ESCAPE_SIZE + 1]) {
    const unsigned char *byte = (const unsigned char *)text;
    size_t length = 0;
    uint16_t code = 0;
    if (byte[0] < 0x20 || byte[0] == 0x7f) {
        length = 1, code = byte[0];
    } else if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] < 0xa0) {
        length = 2, code = byte[1];
    } else if (byte[0] == 0xef && byte[1] == 0xbf && byte[2] >= 0xbe) {
        length = 3, code = byte[2] == 0xbe ? 0xfffe : 0xffff;
    }
    if (length) {
        snprintf(escape, CHD_ESCAPE_SIZE + 1, "<U+%04X>", code);
    }
    return length;
}

size_t chd_character_bytes(const char *text) {
    size_t bytes = 1;
    while (((unsigned char)text[bytes] & 0xc0) == 0x80) {
        bytes++;
    }
    return bytes;
}

size_t chd_text_width(const char *text, size_t bytes) {
    size_t width = 0;
    for (size_t i = 0; i < bytes; i++) {
        unsigned char byte = (unsigned char)text[i];
        width += ((byte & 0xc0) != 0x80) + (byte >= 0xe3); /* 0xe3 leads U+3000 */
    }
    return width;
}
