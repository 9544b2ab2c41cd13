#include "data/read/patterns.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "base/characters.h"
#include "base/number.h"

enum {
    LONGEST = 48
};

static const char digits[] = "0123456789";

static bool abbreviates(const char *word, size_t length, const char *name) {
    size_t same = 0;
    while (same < length && chd_lower(word[same]) == name[same]) {
        same++;
    }
    return length >= 3 && same == length;
}

/* 'M' for a month, 'T' for the T between a date and its time, and 'w' for any other word. */
static char class_of_word(const char *word, size_t length) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (size_t i = 0; i < sizeof months / sizeof *months; i++) {
        if (abbreviates(word, length, months[i])) {
            return 'M';
        }
    }
    return length == 1 && *word == 'T' ? 'T' : 'w';
}

/* 'Y' for a year, 'd' for one or two digits, and 'n' for any other run of them. */
static char class_of_digits(const char *run, size_t length) {
    bool is_year = length == 4 && strncmp(run, "17", 2) >= 0 && strncmp(run, "21", 2) <= 0;
    return is_year ? 'Y' : length <= 2 ? 'd' : 'n';
}

/* "31 Jan 2024 10:30" has the shape "d M Y d:d". */
static void find_shape(const char *text, char shape[static LONGEST + 1]) {
    for (size_t length = 0; *text; text += length) {
        for (length = 0; chd_is_letter(text[length]);) {
            length++;
        }
        if (length > 0) {
            *shape++ = class_of_word(text, length);
        } else if ((length = strspn(text, digits)) > 0) {
            *shape++ = class_of_digits(text, length);
        } else {
            *shape++ = *text;
            length = 1;
        }
    }
    *shape = '\0';
}

bool chd_looks_like_date(const char *text) {
    static const char *const shapes[] = {"Y[-/.]d[-/.]d*",
                                         "d[-/.]d[-/.]Y*",
                                         "d/d/d*",
                                         "d-d-d",
                                         "d.d.d",
                                         "Y[-/]d",
                                         "d/Y",
                                         "*d[- ./]M*[Yd]*",
                                         "*M[ .]*d*Y*",
                                         "M[- ]Y",
                                         "M-d",
                                         "dM[Yd]*",
                                         "Y[- /]M*",
                                         "d-M",
                                         "d:d:d*",
                                         "d:d w",
                                         "Y*d*d*d:d*",
                                         "Y\u5e74d\u6708*"};
    char shape[LONGEST + 1];
    if (strnlen(text, LONGEST + 1) > LONGEST) {
        return false;
    }
    find_shape(text, shape);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        if (fnmatch(shapes[i], shape, 0) == 0) {
            return true;
        }
    }
    return strcmp(shape, "d:d") == 0 && strlen(strchr(text, ':')) == 3; /* not a ratio, 1:2 */
}

bool chd_is_compact_date(double number) {
    if (!(number >= 19000101 && number <= 20991231) || number != floor(number)) {
        return false;
    }
    int month = (int)number / 100 % 100, day = (int)number % 100;
    return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

static const char *skip_signs(const char *text) {
    static const char *const signs[] = {"$", "\u20ac", "\u00a3", "\u00a5", "%",     "(",
                                        ")", "-",      "+",      " ",      "\u00a0"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs;) {
        size_t length = strlen(signs[i]);
        bool matches = strncmp(text, signs[i], length) == 0;
        text += matches ? length : 0;
        i = matches ? 0 : i + 1;
    }
    return text;
}

const char *chd_unit_of_amount(const char *text) {
    char number[LONGEST + 1];
    const char *start = skip_signs(text);
    size_t length = strspn(start, "0123456789.,"), kept = 0;
    while (start[length] == ' ' && chd_is_digit(start[length + 1])) {
        length += 1 + strspn(start + length + 1, "0123456789.,");
    }
    for (size_t i = 0; i < length && kept < LONGEST; i++) {
        number[kept] = start[i];
        kept += start[i] != ' ';
    }
    number[kept] = '\0';
    const char *unit = skip_signs(start + length);
    return chd_could_be_number(number) && !strpbrk(unit, digits) && *unit != '_' ? unit : NULL;
}
