#include "report/picture/dot_text.h"

#include <math.h>
#include <string.h>

#include "base/printing.h"

enum {
    LINE_COLUMNS = 24
};

/* Graphviz reads entities in every label, and \N and its like even in HTML-like ones. */
static void put_character(chd_text *out, char character, bool html) {
    if (character == '&') {
        chd_text_add_string(out, "&amp;");
    } else if (character == '\\') {
        chd_text_add_string(out, "\\\\");
    } else if (html && strchr("<>\"[]", character)) {
        chd_text_add(out, "&#%d;", character);
    } else if (character == '"') {
        chd_text_add_string(out, "\\\"");
    } else {
        chd_text_add_bytes(out, &character, 1);
    }
}

static void put_text(chd_text *out, const char *text, size_t bytes, bool html) {
    for (const char *end = text + bytes; text < end;) {
        char escape[CHD_ESCAPE_SIZE + 1];
        size_t control = chd_escape_control(text, escape);
        for (size_t i = 0; i < (control ? CHD_ESCAPE_SIZE : 1); i++) {
            put_character(out, (control ? escape : text)[i], html);
        }
        text += control ? control : 1;
    }
}

/* The bytes up to the space at which the first line breaks, or all of them. */
static size_t first_line(const char *text) {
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

void chd_dot_string(chd_text *out, const char *text) {
    chd_text_add_string(out, "\"");
    put_text(out, text, strlen(text), false);
    chd_text_add_string(out, "\"");
}

void chd_dot_label(chd_text *out, const char *text) {
    chd_text_add_string(out, "\"");
    while (*text) {
        size_t line = first_line(text);
        put_text(out, text, line, false);
        chd_text_add_string(out, text[line] ? "\\n" : "");
        text += line + (text[line] != '\0');
    }
    chd_text_add_string(out, "\"");
}

void chd_dot_html(chd_text *out, const char *text) {
    put_text(out, text, strlen(text), true);
}

/* Helvetica's widths, roughly. */
static double line_ems(const char *text, size_t bytes) {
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

chd_extent chd_dot_label_extent(const char *text) {
    chd_extent extent = {0, 0};
    do {
        size_t line = first_line(text);
        extent.width = fmax(extent.width, line_ems(text, line));
        extent.height += 1.15;
        text += line + (text[line] != '\0');
    } while (*text);
    return extent;
}
