/* Users' text in DOT, written so that it comes out of Graphviz as it was typed. */
#ifndef CHD_REPORT_PICTURE_DOT_TEXT_H
#define CHD_REPORT_PICTURE_DOT_TEXT_H

#include "base/text.h"

#define CHD_DOT_FONT "Helvetica,Arial,sans-serif"

/* A quoted string. */
void chd_dot_string(chd_text *out, const char *text);

/* A quoted string, broken into lines at spaces if it is long. */
void chd_dot_label(chd_text *out, const char *text);

/* Text within an HTML-like label. */
void chd_dot_html(chd_text *out, const char *text);

typedef struct chd_extent {
    double width, height;
} chd_extent;

/* About how much room that label takes, in ems. */
chd_extent chd_dot_label_extent(const char *text);

#endif
