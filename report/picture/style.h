/* How nodes and edges look, which every format and the legend must agree on. */
#ifndef CHD_REPORT_PICTURE_STYLE_H
#define CHD_REPORT_PICTURE_STYLE_H

#include "report/picture/scene.h"

#define CHD_OUTLINE_COLOUR "#4d5560"
#define CHD_LEGEND_COLOUR "#333333"

/* As in "#1f5fa8". */
typedef struct chd_colour {
    char text[8];
} chd_colour;

typedef struct chd_stroke {
    chd_colour colour;
    double width, opacity;
} chd_stroke;

/* Sets the scene's `strong` and `pen`, from its links. */
void chd_choose_pen(chd_scene *scene);

chd_stroke chd_edge_stroke(const chd_scene *scene, const chd_edge_scale *scale, double value);
double chd_outline_width(const chd_scene *scene, const chd_box *node);

/* Pale, so that a label can be read on it. -1 is no group. */
chd_colour chd_group_fill(int group);

/* The points of a link in its panel: 2 of a line, or 4 of a Bézier curve. Returns how many. */
int chd_link_path(const chd_scene *scene, const chd_link *link, chd_point points[static 4]);

#endif
