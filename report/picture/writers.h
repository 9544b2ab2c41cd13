/* A scene in each format. These decide nothing about its looks: see style.h and legend.h. */
#ifndef CHD_REPORT_PICTURE_WRITERS_H
#define CHD_REPORT_PICTURE_WRITERS_H

#include "report/picture/scene.h"

void chd_write_svg(const chd_scene *scene, chd_text *out);
void chd_write_dot(const chd_scene *scene, chd_text *out);

#endif
