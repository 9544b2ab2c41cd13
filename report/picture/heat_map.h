/* A symmetric matrix of values from 0 to 1, as shaded cells. */
#ifndef CHD_REPORT_PICTURE_HEAT_MAP_H
#define CHD_REPORT_PICTURE_HEAT_MAP_H

#include "report/picture/picture.h"

/* Everything is borrowed. The titles are our own words, with no apostrophe. */
typedef struct chd_heat_map {
    const chd_member *matrix;
    const chd_edge_scale *scale;
    const char *title; /* may be empty */
} chd_heat_map;

chd_status chd_draw_heat_map(chd_reporter *reporter, const chd_heat_map *map, const char *path,
                             chd_text *out);

#endif
