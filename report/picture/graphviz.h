/* Pictures from DOT, through Graphviz. */
#ifndef CHD_REPORT_PICTURE_GRAPHVIZ_H
#define CHD_REPORT_PICTURE_GRAPHVIZ_H

#include "base/reporter.h"

/* Whether `path` names a format that we draw, and Graphviz is there to draw it. */
chd_status chd_graphviz_check(chd_reporter *reporter, const char *path);

/* Adds the picture to `out`, in the format of the path's ending; NULL or "-" gets SVG. */
chd_status chd_graphviz_draw(chd_reporter *reporter, const char *dot, const char *path,
                             chd_text *out);

#endif
