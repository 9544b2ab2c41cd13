#include <math.h>

#include "report/picture/layout.h"

chd_status chd_lay_out_circle(chd_scene *scene) {
    double missing = 36 - 34 * chd_scene_crowding(scene), radius = 0;
    const chd_box *placed[CHD_MAX_NODES];
    int count = 0;
    for (int turn = 0; turn <= scene->groups.count; turn++) {
        int group = turn < scene->groups.count ? turn : -1;
        for (chd_box *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
            if ((scene->shows_communities ? -1 : node->group) != group) {
                continue;
            }
            node->x = sin(2 * M_PI * count / scene->node_count);
            node->y = cos(2 * M_PI * count / scene->node_count);
            for (int i = 0; i < count; i++) {
                const chd_box *other = placed[i];
                double across =
                    ((node->width + other->width) / 2 + missing) / fabs(node->x - other->x);
                double down =
                    ((node->height + other->height) / 2 + missing) / fabs(node->y - other->y);
                radius = fmax(radius, fmin(across, down));
            }
            placed[count++] = node;
        }
    }
    for (int i = 0; i < scene->node_count; i++) {
        scene->nodes[i].x *= radius;
        scene->nodes[i].y *= radius;
    }
    scene->is_ring = true;
    return CHD_OK;
}
