/* What a report says to people: headed paragraphs and the top rows of tables, in order. A job that
 * adds none gets a summary of its scalars and tables. */
#ifndef CHD_REPORT_REMARKS_H
#define CHD_REPORT_REMARKS_H

#include "report/report.h"

enum {
    CHD_MAX_ITEMS = 96, /* of a list that are kept: more than its lines can show */
    CHD_MAX_SHOWN_ROWS = 24
};

/* All but `table` may be left at zero. The strings must be literals. */
typedef struct chd_view {
    const chd_member *table; /* those of its columns are shown that have a heading or a joint */
    size_t max_rows;         /* 0 for as many as the screen has room for, and at least 5 */
    size_t total;            /* if `table` holds only the first of this many rows */
    const char *superlative; /* of the rows shown, such as "strongest"; by default "first" */
    const char *output;      /* that has all the rows; by default "json" */
} chd_view;

typedef struct chd_remark {
    const char *heading, *text; /* a no-break space in the text joins its neighbours on one line */
    const char **items;         /* the first CHD_MAX_ITEMS of a list that follows the text */
    size_t item_count;
    const char *separator;
    int lines;
    chd_view view; /* instead of all that, if it has a table */
} chd_remark;

/* Starts a paragraph. The heading is a literal of at most 9 characters, and may be empty. In the
 * text a ~ is a space at which no line breaks, so users' text must come through CHD_NAME. */
void chd_remark_on(chd_report *report, const char *heading, const char *format, ...) CHD_PRINTF(3);

/* Continues it, after a space unless the new text starts with one of , . : ; */
void chd_remark_more(chd_report *report, const char *format, ...) CHD_PRINTF(2);

/* Ends it in a list, which is cut short if the paragraph would pass `lines` lines. Items are shown
 * as they are, with the literal `separator` between them: ", " or "". */
void chd_remark_list(chd_report *report, const char *separator, int lines);
void chd_remark_item(chd_report *report, const char *format, ...) CHD_PRINTF(2);

/* Takes a table, and then any other fields of a chd_view. */
#define CHD_SHOW(report, ...) chd_show(report, &(chd_view){.table = __VA_ARGS__})
void chd_show(chd_report *report, const chd_view *view);

/* Marks the members and remarks so far as those that every job has. */
void chd_end_preamble(chd_report *report);

/* Fills `top` with the positions of the largest of `count` items, by falling key and then by
 * position. Returns how many there are: at most `room`, and that at most CHD_MAX_SHOWN_ROWS. */
size_t chd_top_rows(const void *items, size_t count, double (*key)(const void *items, size_t i),
                    size_t room, size_t *top);

/* Strings for the arguments of a remark. They last to the end of the enclosing block. A name is
 * kept on one line and cut short at 40 columns. A figure has commas between its thousands. */
#define CHD_NAME(name) chd_add_name(CHD_FIXED_TEXT(512), name)
#define CHD_FIGURE(number, decimals) chd_add_figure(CHD_FIXED_TEXT(48), (double)(number), decimals)
const char *chd_add_name(chd_text *text, const char *name);
const char *chd_add_figure(chd_text *text, double number, int decimals);

/* Adds users' text with its control characters spelt out, cut short with dots if it would fill more
 * than `columns`. With a NULL `text` it only measures. Returns the columns filled. */
int chd_add_clipped(chd_text *text, const char *string, int columns);

#define CHD_NO_BREAK_SPACE "\xc2\xa0"

#endif
