/* Sizing and placing a scene's nodes. Nothing here depends on the seed or the
 * clock, so the same graph always gets the same picture. */
#ifndef CHD_REPORT_PICTURE_LAYOUT_H
#define CHD_REPORT_PICTURE_LAYOUT_H

#include "report/picture/scene.h"

/* Labels, sizes and colours the nodes, before they are placed. */
void chd_dress_nodes(chd_scene *scene);

/* Sets the frames of the panels, after they are. */
void chd_frame_panels(chd_scene *scene);

/* Strong edges pull their ends together. O(nodes² + links). */
chd_status chd_lay_out_springs(chd_scene *scene);

/* Clockwise from the top, by group and then in the data's order, whatever the edges. */
chd_status chd_lay_out_circle(chd_scene *scene);

/* Scales rough positions to suit the labels, then parts the nodes that touch and, in a small
 * scene, moves nodes off other nodes' edges. */
void chd_space_out(chd_scene *scene);

/* How hard a small scene is to follow: its crossings, and its edges that run behind a node. */
double chd_clutter(const chd_scene *scene);

#endif
