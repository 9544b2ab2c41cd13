/* Charts, through gnuplot. */
#ifndef CHD_REPORT_PICTURE_GNUPLOT_H
#define CHD_REPORT_PICTURE_GNUPLOT_H

#include "engine/result.h"

/* Whether `path` names a format that we draw, and gnuplot is there to draw it. */
chd_status chd_gnuplot_check(chd_context *context, const char *path);

/* Runs the script that `write_script` makes of `body`, on a page of this size in points and in the
 * format of the path's ending. A path of NULL or "-" gets SVG. */
chd_status chd_gnuplot_draw(chd_context *context, chd_writer *write_script, const void *body,
                            double width, double height, const char *path, FILE *stream);

/* Any text as a string that is drawn as it stands, cut short if it fills more than `columns`. */
void chd_gnuplot_string(FILE *stream, const char *text, size_t columns);

#endif
