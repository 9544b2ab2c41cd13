#include "report/page.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/printing.h"

enum {
    ROOM_FOR_COUNT = sizeof " and 99,999 more" - 1,
    ROOM_FOR_DOTS = sizeof "..." - 1
};

/* Prints as much as fits in `columns`, or with no stream only measures it. Returns its width. */
static int show(FILE *stream, const char *text, int columns) {
    int used = 0;
    while (*text) {
        char escape[CHD_ESCAPE_SIZE + 1];
        size_t control = chd_escape_control(text, escape);
        size_t bytes = control ? control : chd_character_bytes(text);
        int width = control ? CHD_ESCAPE_SIZE : (int)chd_text_width(text, bytes);
        if (used + width > columns) {
            break;
        }
        if (stream) {
            fwrite(control ? escape : text, 1, control ? CHD_ESCAPE_SIZE : bytes, stream);
        }
        used += width;
        text += bytes;
    }
    return used;
}

/* Anything wider than the page measures as just too wide. */
static int measure(const char *text) {
    return show(NULL, text, CHD_PAGE_WIDTH + CHD_ESCAPE_SIZE);
}

void chd_page_break(chd_page *page) {
    fputc('\n', page->stream);
    page->lines++;
    page->column = 0;
}

void chd_page_heading(chd_page *page, const char *heading) {
    if (page->column) {
        chd_page_break(page);
    }
    page->column = fprintf(page->stream, "%-*s", CHD_PAGE_MARGIN, heading);
}

void chd_page_text(chd_page *page, const char *text, int columns) {
    bool cut = measure(text) > columns;
    page->column += show(page->stream, text, cut ? columns - ROOM_FOR_DOTS : columns);
    if (cut) {
        page->column += fprintf(page->stream, "...");
    }
}

/* Adds the joint and the text, or the text on a new line where the two would pass `edge`. */
static void place(chd_page *page, const char *joint, const char *text, int edge) {
    if (page->column > CHD_PAGE_MARGIN) {
        if (page->column + measure(joint) + measure(text) > edge) {
            chd_page_heading(page, "");
        } else {
            chd_page_text(page, joint, CHD_PAGE_WIDTH);
        }
    }
    chd_page_text(page, text, edge - page->column);
}

void chd_page_words(chd_page *page, const char *format, ...) {
    char text[CHD_MESSAGE_SIZE], *rest = NULL;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        for (char *tie = word; (tie = strchr(tie, '~'));) {
            *tie = ' ';
        }
        place(page, " ", word, CHD_PAGE_WIDTH);
    }
}

void chd_page_list(chd_page *page, int lines) {
    page->last_line = page->lines + lines - 1;
}

bool chd_page_item(chd_page *page, const char *joint, const char *item, size_t remaining) {
    int last_edge = CHD_PAGE_WIDTH - (remaining > 1 ? ROOM_FOR_COUNT : 0);
    int end = page->column + measure(joint) + measure(item);
    if (page->lines >= page->last_line && page->column > CHD_PAGE_MARGIN && end > last_edge) {
        chd_page_words(page, "and %s more", CHD_FIGURE((double)remaining, 0));
        return false;
    }
    place(page, joint, item, CHD_PAGE_WIDTH);
    return true;
}
