/* The key under a picture. It is the graph's label, so the DOT has no nodes but the variables. */
#ifndef CHD_REPORT_PICTURE_LEGEND_H
#define CHD_REPORT_PICTURE_LEGEND_H

#include "report/picture/scene.h"

/* Writes the graph's attributes for it, or nothing if nothing needs explaining. */
void chd_write_legend(const chd_scene *scene, chd_text *out);

#endif
