#include "report/picture/label.h"

#include <math.h>
#include <string.h>

#include "base/printing.h"

enum {
    LINE_COLUMNS = 24,
    MAX_COLUMNS = 160
};

const char *chd_add_legible(chd_text *out, const char *text) {
    chd_add_clipped(out, text, MAX_COLUMNS);
    return chd_text_add_string(out, "");
}

size_t chd_first_line(const char *text) {
    size_t end = strcspn(text, " ");
    while (text[end]) {
        size_t next = end + 1 + strcspn(text + end + 1, " ");
        if (chd_text_width(text, next) > LINE_COLUMNS) {
            break;
        }
        end = next;
    }
    return end;
}

/* Helvetica's widths, roughly. */
double chd_line_width(const char *text, size_t bytes) {
    double ems = 0;
    for (size_t i = 0; i < bytes; i++) {
        char escape[CHD_ESCAPE_SIZE + 1], letter = text[i];
        ems += chd_escape_control(text + i, escape) ? 0.65 * CHD_ESCAPE_SIZE
               : strchr("mwMW@%", letter)           ? 0.88
               : strchr("fijlrtI .,:;'()", letter)  ? 0.32
               : letter >= 'A' && letter <= 'Z'     ? 0.72
                                                    : 0.58 * (double)chd_text_width(text + i, 1);
    }
    return ems;
}

chd_extent chd_label_extent(const char *text) {
    chd_extent extent = {0, 0};
    do {
        size_t line = chd_first_line(text);
        extent.width = fmax(extent.width, chd_line_width(text, line));
        extent.height += CHD_LINE_EMS;
        text += line + (text[line] != '\0');
    } while (*text);
    return extent;
}
