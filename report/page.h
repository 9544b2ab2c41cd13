/* A summary for people: headed paragraphs, 80 columns wide, that never outgrow their share of the
 * screen however many or long the names in them are. Control characters are spelt out. */
#ifndef CHD_REPORT_PAGE_H
#define CHD_REPORT_PAGE_H

#include <stdio.h>

#include "base/snippet.h"
#include "report/remarks.h"

enum {
    CHD_PAGE_WIDTH = 80,
    CHD_PAGE_HEIGHT = 24,
    CHD_PAGE_MARGIN = 10, /* the columns given to headings */
    CHD_ITEM_SIZE = 1024  /* bytes enough for more than a line, which is all that is shown */
};

typedef struct chd_page {
    FILE *stream;
    int lines, column;
    int last_line; /* of the present list */
} chd_page;

/* Ends the line in hand, if any, and starts one with a heading, which may be empty. */
void chd_page_heading(chd_page *page, const char *heading);

/* Adds our own words, wrapping between them. A ~ is a space at which no line breaks. */
void chd_page_words(chd_page *page, const char *format, ...) CHD_PRINTF(2);

/* Adds text as it is, cut short with dots if it would fill more than `columns`. */
void chd_page_text(chd_page *page, const char *text, int columns);

/* Starts a list that may fill `lines` lines, the present one included. */
void chd_page_list(chd_page *page, int lines);

/* Adds `joint` and an item, with `remaining` items still to show, this one included. If there is
 * no room it says how many are left and returns false. */
bool chd_page_item(chd_page *page, const char *joint, const char *item, size_t remaining);

/* Ends the line in hand, or else leaves an empty one. */
void chd_page_break(chd_page *page);

#endif
