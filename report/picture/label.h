/* How much room text takes in a picture, and where its lines break. */
#ifndef CHD_REPORT_PICTURE_LABEL_H
#define CHD_REPORT_PICTURE_LABEL_H

#include "report/remarks.h"

#define CHD_FONT "Helvetica,Arial,sans-serif"
#define CHD_LINE_EMS 1.15

/* Users' text, cut short where no picture could show it. It lasts to the end of the block. */
#define CHD_LEGIBLE(text) chd_add_legible(CHD_SHORT_TEXT, text)
const char *chd_add_legible(chd_text *out, const char *text);

/* The bytes up to the space at which a label's first line breaks, or all of them. */
size_t chd_first_line(const char *text);

/* Widths and heights are in ems, and rough. */
double chd_line_width(const char *text, size_t bytes);

typedef struct chd_extent {
    double width, height;
} chd_extent;

chd_extent chd_label_extent(const char *text);

#endif
