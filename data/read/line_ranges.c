#include "data/read/line_ranges.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct range {
    size_t first, last;
} range;

/* 0 if there is no number. */
static size_t take_number(const char **at) {
    *at += strspn(*at, " ");
    size_t digits = strspn(*at, "0123456789"), number = digits ? strtoul(*at, NULL, 10) : 0;
    *at += digits;
    *at += strspn(*at, " ");
    return number;
}

/* Leaves `at` on the next range, or NULL after the last. A faulty range starts at 0. */
static range take_range(const char **at) {
    range lines = {.first = take_number(at)};
    lines.last = lines.first;
    if (**at == '-') {
        ++*at;
        lines.last = **at && **at != ',' ? take_number(at) : SIZE_MAX;
    }
    bool is_valid = lines.last >= lines.first && (**at == ',' || !**at);
    *at = **at == ',' ? *at + 1 : NULL;
    return is_valid ? lines : (range){0};
}

chd_status chd_check_line_ranges(chd_reporter *reporter, const char *option, const char *ranges) {
    for (const char *at = ranges; at;) {
        if (take_range(&at).first == 0) {
            return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                            "--%s takes line numbers from 1 and ranges, as in 2,5-9,120- where the "
                            "last runs to the end; not %s",
                            option, CHD_QUOTE(ranges));
        }
    }
    return CHD_OK;
}

bool chd_ranges_hold(const char *ranges, size_t line) {
    while (ranges) {
        range lines = take_range(&ranges);
        if (line >= lines.first && line <= lines.last) {
            return true;
        }
    }
    return false;
}

size_t chd_last_line_of(const char *ranges) {
    size_t last = 0;
    while (ranges) {
        range lines = take_range(&ranges);
        last = lines.last > last ? lines.last : last;
    }
    return last;
}
