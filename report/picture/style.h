/* How nodes and edges look, which the picture and its legend must agree on. */
#ifndef CHD_REPORT_PICTURE_STYLE_H
#define CHD_REPORT_PICTURE_STYLE_H

#include "report/picture/scene.h"

/* As Graphviz spells it. */
typedef struct chd_colour {
    char text[24];
} chd_colour;

typedef struct chd_stroke {
    chd_colour colour;
    double width;
} chd_stroke;

chd_stroke chd_edge_stroke(const chd_scene *scene, const chd_edge_scale *scale, double value);

/* Pale, so that a label can be read on it. -1 is no group. */
chd_colour chd_group_fill(int group);

#endif
