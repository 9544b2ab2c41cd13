#include "base/characters.h"

#include <stdint.h>
#include <string.h>

/* The length of the character at `text`, or 0 if it is not valid. */
static size_t decode(const char *text, size_t available, uint32_t *code) {
    static const uint32_t min[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*text;
    *code = lead;
    if (lead < 0x80) {
        return 1;
    }
    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || length > available) {
        return 0;
    }
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!chd_continues_character(text[i])) {
            return 0;
        }
        *code = *code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= min[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

bool chd_is_utf8(const char *text, size_t length) {
    for (size_t i = 0, step = 0; i < length; i += step) {
        uint64_t word = UINT64_MAX;
        uint32_t code = 0;
        if (length - i >= sizeof word) {
            memcpy(&word, text + i, sizeof word);
        }
        step = word & 0x8080808080808080U ? decode(text + i, length - i, &code) : sizeof word;
        if (step == 0) {
            return false;
        }
    }
    return true;
}

void chd_make_printable(char *text) {
    for (size_t step = 0; *text; text += step) {
        uint32_t code = 0;
        step = decode(text, SIZE_MAX, &code);
        if (step == 0 || code < ' ' || (code >= 0x7f && code < 0xa0)) {
            *text = '?';
            step = 1;
        }
    }
}

static uint32_t fold(uint32_t code) {
    if (code >= 0xff01 && code <= 0xff5e) { /* full-width forms of ASCII */
        code -= 0xfee0;
    }
    bool is_capital = (code >= 'A' && code <= 'Z') || (code >= 0xc0 && code <= 0xde) ||
                      (code >= 0x391 && code <= 0x3a9) || (code >= 0x410 && code <= 0x42f);
    code += is_capital ? 0x20 : 0;
    static const char unaccented[] = "aaaaaa-ceeeeiiii-nooooo--uuuuy-y"; /* U+00E0 to U+00FF */
    bool has_accent = code >= 0xe0 && code <= 0xff && unaccented[code - 0xe0] != '-';
    return has_accent ? (uint32_t)unaccented[code - 0xe0] : code;
}

static uint32_t next_significant(const char **text) {
    while (**text && strcmp(*text, ".") != 0) {
        uint32_t code = 0;
        size_t step = decode(*text, SIZE_MAX, &code);
        *text += step ? step : 1;
        bool is_accent = code >= 0x300 && code <= 0x36f; /* as macOS stores them */
        if (code > ' ' && code != 0xa0 && !is_accent) {
            return fold(code);
        }
    }
    return 0;
}

int chd_compare_loosely(const char *a, const char *b) {
    for (;;) {
        uint32_t x = next_significant(&a), y = next_significant(&b);
        if (x != y || x == 0) {
            return (x > y) - (x < y);
        }
    }
}
