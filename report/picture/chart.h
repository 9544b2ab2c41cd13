/* Charts, through gnuplot. The caller adds commands to the script, and users' text only through
 * chd_chart_string. */
#ifndef CHD_REPORT_PICTURE_CHART_H
#define CHD_REPORT_PICTURE_CHART_H

#include "base/reporter.h"

/* Begin with (chd_chart){path, width, height}; chd_chart_draw ends it. */
typedef struct chd_chart {
    const char *path;     /* borrowed; its ending picks the format, and NULL or "-" is SVG */
    double width, height; /* in points */
    chd_text script;
    const char *rare_name; /* borrowed: the first string that a font may lack */
} chd_chart;

/* Whether `path` names a format that we draw, and gnuplot is there to draw it. */
chd_status chd_chart_check(chd_reporter *reporter, const char *path);

/* Adds any text as a string that is drawn as it stands, cut short if it fills more than `columns`.
 * It suits a label or a title, but not a tic, which gnuplot reads as a format. */
void chd_chart_string(chd_chart *chart, const char *string, int columns);

/* Runs the script, adds the picture to `out`, and frees the script, also on failure. */
chd_status chd_chart_draw(chd_reporter *reporter, chd_chart *chart, chd_text *out);

#endif
