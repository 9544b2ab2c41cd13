/* Pictures from DOT, through Graphviz. */
#ifndef CHD_REPORT_PICTURE_GRAPHVIZ_H
#define CHD_REPORT_PICTURE_GRAPHVIZ_H

#include "engine/result.h"

/* Whether `path` names a format that we draw, and Graphviz is there to draw it. */
chd_status chd_graphviz_check(chd_context *context, const char *path);

/* Draws the DOT that `write_dot` makes of `body`, in the format of the path's ending. A path of
 * NULL or "-" gets SVG. */
chd_status chd_graphviz_draw(chd_context *context, chd_writer *write_dot, const void *body,
                             const char *path, FILE *stream);

#endif
