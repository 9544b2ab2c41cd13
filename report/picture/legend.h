/* The key under a picture: what it says, and on which row. Each format only writes the entries. */
#ifndef CHD_REPORT_PICTURE_LEGEND_H
#define CHD_REPORT_PICTURE_LEGEND_H

#include "report/picture/style.h"

typedef enum chd_legend_mark {
    CHD_MARK_NONE,
    CHD_MARK_LINE,
    CHD_MARK_DASHES,
    CHD_MARK_SWATCH
} chd_legend_mark;

typedef struct chd_legend_entry {
    chd_legend_mark mark;
    chd_stroke stroke;
    const char *words;
    double x, mark_width, width; /* in ems; the width includes the mark's */
    int row;                     /* from 1 */
} chd_legend_entry;

typedef struct chd_legend {
    const chd_scene *scene;
    void (*write)(const struct chd_legend *legend, const chd_legend_entry *entry);
    chd_text *out;
    double em;          /* the font's size */
    double x;           /* of the next entry, or 0 for a new row; in ems */
    double end, widest; /* of the last entry, and of the longest row */
    int rows;
} chd_legend;

/* Given the first three fields, writes each entry in turn and sets the rest. With no `write` it
 * only measures. */
void chd_write_legend(chd_legend *legend);

#endif
