#include "report/picture/dot_text.h"

#include <string.h>

#include "base/printing.h"
#include "report/picture/label.h"

enum {
    MAX_RUN = 1000 /* bytes: Graphviz refuses 16,384 of them on one line of a string */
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
    for (const char *end = text + bytes, *run = text; text < end;) {
        if (!html && text - run >= MAX_RUN && (*text & 0xc0) != 0x80) {
            chd_text_add_string(out, "\" + \"");
            run = text;
        }
        char escape[CHD_ESCAPE_SIZE + 1];
        size_t control = chd_escape_control(text, escape);
        for (size_t i = 0; i < (control ? CHD_ESCAPE_SIZE : 1); i++) {
            put_character(out, (control ? escape : text)[i], html);
        }
        text += control ? control : 1;
    }
}

void chd_dot_string(chd_text *out, const char *text) {
    chd_text_add_string(out, "\"");
    put_text(out, text, strlen(text), false);
    chd_text_add_string(out, "\"");
}

void chd_dot_label(chd_text *out, const char *name) {
    const char *text = CHD_LEGIBLE(name);
    chd_text_add_string(out, "\"");
    while (*text) {
        size_t line = chd_first_line(text);
        put_text(out, text, line, false);
        chd_text_add_string(out, text[line] ? "\\n" : "");
        text += line + (text[line] != '\0');
    }
    chd_text_add_string(out, "\"");
}

void chd_dot_html(chd_text *out, const char *text) {
    put_text(out, text, strlen(text), true);
}
