#include "data/read/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

enum {
    MAX_DEPTH = 256,
    MAX_DIGITS = 1100 /* the exact decimal of any double is shorter */
};

static const char escapes[] = "\"\\/bfnrt", escaped[] = "\"\\/\b\f\n\r\t";

static const char *past_spaces(const char *at) {
    while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') {
        at++;
    }
    return at;
}

/* ---- Checking. Each function moves `at` past what it names, or to the fault. ---- */

static bool accept(const char **at, char character) {
    bool is_there = **at == character;
    *at += is_there;
    return is_there;
}

static bool accept_word(const char **at, const char *word) {
    while (*word && accept(at, *word)) {
        word++;
    }
    return !*word;
}

static bool accept_digits(const char **at) {
    const char *start = *at;
    while (**at >= '0' && **at <= '9') {
        ++*at;
    }
    return *at > start;
}

static bool accept_number(const char **at) {
    accept(at, '-');
    if (!(accept(at, '0') || accept_digits(at)) || (accept(at, '.') && !accept_digits(at))) {
        return false;
    }
    if (!accept(at, 'e') && !accept(at, 'E')) {
        return true;
    }
    *at += **at == '+' || **at == '-';
    return accept_digits(at);
}

/* Four hexadecimal digits, or 0. */
static unsigned accept_code_unit(const char **at) {
    char digits[5] = "";
    for (int i = 0; i < 4; i++, ++*at) {
        if (!**at || !strchr("0123456789abcdefABCDEF", digits[i] = **at)) {
            return 0;
        }
    }
    return (unsigned)strtoul(digits, NULL, 16);
}

/* The code point of what follows a backslash; 0 for a fault, for NUL and for half a surrogate. */
static unsigned accept_escape(const char **at) {
    if (!accept(at, 'u')) {
        const char *found = **at ? strchr(escapes, **at) : NULL;
        *at += found != NULL;
        return found ? (unsigned)escaped[found - escapes] : 0;
    }
    unsigned high = accept_code_unit(at);
    if (high < 0xD800 || high > 0xDFFF) {
        return high;
    }
    unsigned low = high < 0xDC00 && accept_word(at, "\\u") ? accept_code_unit(at) : 0;
    return low >= 0xDC00 && low <= 0xDFFF ? 0x10000 + ((high - 0xD800) << 10) + low - 0xDC00 : 0;
}

static bool accept_string(const char **at) {
    bool is_valid = accept(at, '"');
    while (is_valid && !accept(at, '"')) {
        is_valid = (unsigned char)**at >= ' ' && (*(*at)++ != '\\' || accept_escape(at));
    }
    return is_valid;
}

static bool accept_mark(const char **at, char mark) {
    *at = past_spaces(*at);
    return accept(at, mark);
}

static bool accept_value(const char **at, int depth) {
    *at = past_spaces(*at);
    char first = **at, last = first == '{' ? '}' : ']';
    if (first != '{' && first != '[') {
        return first == '"'   ? accept_string(at)
               : first == 't' ? accept_word(at, "true")
               : first == 'f' ? accept_word(at, "false")
               : first == 'n' ? accept_word(at, "null")
                              : accept_number(at);
    }
    ++*at;
    if (accept_mark(at, last)) {
        return true;
    }
    do {
        *at = past_spaces(*at);
        if (depth == MAX_DEPTH || (first == '{' && !(accept_string(at) && accept_mark(at, ':'))) ||
            !accept_value(at, depth + 1)) {
            return false;
        }
    } while (accept_mark(at, ','));
    return accept(at, last);
}

chd_json chd_json_parse(const char *text, const char **end) {
    *end = text;
    return accept_value(end, 0) ? past_spaces(text) : NULL;
}

/* ---- Reading text that has been checked ---- */

/* The bytes that it fills. */
static size_t size_of(chd_json value) {
    const char *at = value;
    if (value && *value != '"' && *value != '[' && *value != '{') {
        while (*at > ' ' && *at != ',' && *at != ']' && *at != '}') {
            at++;
        }
        return (size_t)(at - value);
    }
    for (int depth = 0; value && (at == value || depth > 0);) {
        at += strcspn(at, "\"[]{}");
        if (!accept_string(&at)) {
            depth += *at == '[' || *at == '{' ? 1 : -1;
            at++;
        }
    }
    return value ? (size_t)(at - value) : 0;
}

chd_json chd_json_first(chd_json list) {
    chd_json item = chd_json_is_list(list) ? past_spaces(list + 1) : NULL;
    return item && *item != ']' ? item : NULL;
}

chd_json chd_json_first_key(chd_json object) {
    chd_json key = object && *object == '{' ? past_spaces(object + 1) : NULL;
    return key && *key != '}' ? key : NULL;
}

chd_json chd_json_step(chd_json *item) {
    chd_json left = *item;
    if (left) {
        const char *at = past_spaces(left + size_of(left));
        *item = *at == ',' || *at == ':' ? past_spaces(at + 1) : NULL;
    }
    return left;
}

size_t chd_json_length(chd_json list) {
    size_t length = 0;
    for (chd_json item = chd_json_first(list); chd_json_step(&item);) {
        length++;
    }
    return length;
}

bool chd_json_is_word(chd_json value, const char *word) {
    return value && accept(&value, '"') && accept_word(&value, word) && *value == '"';
}

chd_json chd_json_member(chd_json object, const char *key) {
    chd_json found = NULL, next = chd_json_first_key(object);
    while (next) {
        bool matches = chd_json_is_word(chd_json_step(&next), key);
        chd_json value = chd_json_step(&next);
        found = !matches ? found : found ? "false" : value;
    }
    return found;
}

double chd_json_read_number(chd_json value) {
    const char *end = value;
    char digits[MAX_DIGITS];
    if (!value || !accept_number(&end) || end - value >= MAX_DIGITS) {
        return NAN;
    }
    memcpy(digits, value, (size_t)(end - value));
    digits[end - value] = '\0';
    return chd_read_number(digits, CHD_PLAIN_NOTATION);
}

static char *put_utf8(char *out, unsigned point) {
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (char)(more ? (0xFF80U >> more & 0xFF) | point >> 6 * more : point);
    while (more-- > 0) {
        *out++ = (char)(0x80 | (point >> 6 * more & 0x3F));
    }
    return out;
}

chd_status chd_json_read_string(chd_json value, char **string) {
    *string = NULL;
    if (!value || *value != '"') {
        return CHD_OK;
    }
    char *out = *string = calloc(size_of(value), 1);
    for (const char *at = value + 1; out && *at != '"';) {
        if (accept(&at, '\\')) {
            out = put_utf8(out, accept_escape(&at));
        } else {
            *out++ = *at++;
        }
    }
    return out ? CHD_OK : CHD_ERROR_MEMORY;
}
