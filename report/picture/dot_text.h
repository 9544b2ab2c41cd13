/* Users' text in DOT, written so that it comes out of Graphviz as it was typed. */
#ifndef CHD_REPORT_PICTURE_DOT_TEXT_H
#define CHD_REPORT_PICTURE_DOT_TEXT_H

#include "base/text.h"

/* A quoted string. */
void chd_dot_string(chd_text *out, const char *text);

/* A quoted string, broken into lines at spaces if it is long, and cut short if very long. */
void chd_dot_label(chd_text *out, const char *name);

/* Text within an HTML-like label, which must be short: see CHD_LEGIBLE. */
void chd_dot_html(chd_text *out, const char *text);

#endif
