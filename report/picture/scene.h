/* What a picture shows, and where. Lengths are in points, with y upwards. */
#ifndef CHD_REPORT_PICTURE_SCENE_H
#define CHD_REPORT_PICTURE_SCENE_H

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
} chd_box;

typedef struct chd_link {
    int a, b;      /* nodes */
    double weight; /* the edge's magnitude, as a proportion of the largest */
    const chd_drawn_edge *edge;
} chd_link;

/* Owns its nodes, links and groups. */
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
    chd_groups groups;
} chd_scene;

/* Clear the scene even if this fails. */
chd_status chd_scene_make(chd_reporter *reporter, const chd_picture_settings *settings,
                          const chd_picture *picture, chd_scene *scene);
void chd_scene_clear(chd_scene *scene);

/* From 0 for a handful of nodes to 1 for hundreds, which need finer lines and less space. */
double chd_scene_crowding(const chd_scene *scene);

#endif
