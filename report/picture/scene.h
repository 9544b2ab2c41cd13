/* What a picture shows, and where. Lengths are in points, with y upwards. */
#ifndef CHD_REPORT_PICTURE_SCENE_H
#define CHD_REPORT_PICTURE_SCENE_H

#include <math.h>

#include "data/read/stated.h"
#include "report/picture/picture.h"

enum {
    CHD_MAX_NODES = 2000, /* more could not be read, and a layout takes quadratic time */
    CHD_FONT_SIZE = 11
};

typedef struct chd_box {
    int variable;
    int group; /* -1 for none */
    double x, y, width, height;
    char number[16];        /* that stands for a name too long to draw; or empty */
    const char *long_label; /* borrowed, for the legend; or NULL */
} chd_box;

typedef struct chd_point {
    double x, y;
} chd_point;

typedef struct chd_frame {
    double left, top, width, height;
} chd_frame;

typedef struct chd_link {
    int a, b;      /* nodes */
    double weight; /* the edge's magnitude, as a proportion of the largest */
    const chd_drawn_edge *edge;
} chd_link;

/* Owns its nodes, links, groups and labels. */
typedef struct chd_scene {
    const chd_picture *picture;
    chd_box *nodes;
    int node_count;
    chd_link *links; /* strongest first */
    size_t link_count;
    size_t drawn_count; /* the rest of the links only shape the layout */
    double largest;     /* magnitude */
    int centre;         /* the variable that the settings name, or -1 */
    bool is_community;  /* of the centre */
    bool is_ring;       /* about the origin */
    chd_groups groups, labels;
    bool shows_communities; /* in the nodes' `group`, for want of groups */
    double strong, pen;     /* the weight that gets full colour, and a factor of all widths */
    int panel_count, panels_across;
    double title_size;
    chd_frame panel, whole; /* the first panel with its title, and all of them */
} chd_scene;

/* Clear the scene even if this fails. */
chd_status chd_scene_make(chd_reporter *reporter, const chd_picture_settings *settings,
                          const chd_picture *picture, chd_scene *scene);
void chd_scene_clear(chd_scene *scene);

/* What is written in the box. */
const char *chd_box_label(const chd_scene *scene, const chd_box *node);

/* Where a point of the layout, and the middle of the title, lie in a panel. */
chd_point chd_in_panel(const chd_scene *scene, int panel, double x, double y);
chd_point chd_title_place(const chd_scene *scene, int panel);

/* From 0 for a handful of nodes to 1 for hundreds, which need finer lines and less space. */
double chd_scene_crowding(const chd_scene *scene);

/* From 0 for a handful to 1 for two dozen, past which a reader sees clusters and not each edge. */
static inline double chd_scene_complexity(const chd_scene *scene) {
    return fmin(1, 4 * chd_scene_crowding(scene));
}

#endif
