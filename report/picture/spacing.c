/* Keeping labels apart from each other and from the edges. */
#include <math.h>

#include "report/picture/layout.h"

enum {
    ROUNDS = 60,
    MAX_NODES_CLEARED = 60, /* with more, some edge always runs behind a node */
    BEHIND_COST = 6         /* in crossings: such an edge reads as two that are not there */
};

static void stretch(chd_scene *scene, double factor) {
    for (int i = 0; i < scene->node_count; i++) {
        scene->nodes[i].x *= factor;
        scene->nodes[i].y *= factor;
    }
}

/* An even disc of area A has a mean squared radius of A / 2π. */
static void scale_to_labels(chd_scene *scene, double room) {
    double area = 0, squares = 0;
    for (const chd_box *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        area += (node->width + room) * (node->height + room);
        squares += node->x * node->x + node->y * node->y;
    }
    stretch(scene, sqrt(area / (2 * M_PI) * scene->node_count / fmax(squares, 1e-12)));
}

/* Each pair moves apart along the axis that frees it soonest. Returns whether any had to. */
static bool part_nodes(chd_scene *scene, double room) {
    bool moved = false;
    for (chd_box *a = scene->nodes; a < scene->nodes + scene->node_count; a++) {
        for (chd_box *b = scene->nodes; b < a; b++) {
            double across = (a->width + b->width) / 2 + room - fabs(a->x - b->x);
            double down = (a->height + b->height) / 2 + room - fabs(a->y - b->y);
            if (across <= 0 || down <= 0) {
                continue;
            }
            double dx = across < down ? copysign(across / 2 + 0.5, a->x - b->x) : 0;
            double dy = across < down ? 0 : copysign(down / 2 + 0.5, a->y - b->y);
            a->x += dx, b->x -= dx;
            a->y += dy, b->y -= dy;
            moved = true;
        }
    }
    return moved;
}

/* How far the node must move, along the edge's normal, to stand `room` clear of it; 0 if it does.
 */
static double intrusion(const chd_box *node, const chd_box *a, const chd_box *b, double room,
                        double normal[static 2]) {
    double dx = b->x - a->x, dy = b->y - a->y, length = sqrt(dx * dx + dy * dy);
    double along = (node->x - a->x) * dx + (node->y - a->y) * dy;
    if (node == a || node == b || along <= 0 || along >= length * length) {
        return 0;
    }
    normal[0] = -dy / length, normal[1] = dx / length;
    double offset = (node->x - a->x) * normal[0] + (node->y - a->y) * normal[1];
    double reach = (node->width * fabs(normal[0]) + node->height * fabs(normal[1])) / 2 + room;
    return copysign(fmax(0, reach - fabs(offset)), offset);
}

/* How much an edge stands out, from 0 to 1. A faint one is not worth moving a node for. */
static double prominence(const chd_scene *scene, const chd_link *link) {
    return pow(fmin(link->weight / scene->strong, 1), 1 + 2 * chd_scene_complexity(scene));
}

static void clear_edges(chd_scene *scene, double room) {
    for (const chd_link *link = scene->links; link < scene->links + scene->link_count; link++) {
        chd_box *a = &scene->nodes[link->a], *b = &scene->nodes[link->b];
        double rate = pow(prominence(scene, link), 2) / 8;
        for (chd_box *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
            double normal[2] = {0};
            double step = intrusion(node, a, b, room, normal) * rate;
            double dx = step * normal[0], dy = step * normal[1];
            node->x += 2 * dx, a->x -= dx, b->x -= dx;
            node->y += 2 * dy, a->y -= dy, b->y -= dy;
        }
    }
}

void chd_space_out(chd_scene *scene) {
    double ease = 1 - chd_scene_crowding(scene), room = 6 + 16 * ease;
    scale_to_labels(scene, 24 + 40 * ease);
    for (int round = 0; scene->node_count <= MAX_NODES_CLEARED && round < ROUNDS; round++) {
        clear_edges(scene, room / 4);
        part_nodes(scene, room);
    }
    for (int round = 1; part_nodes(scene, room); round++) {
        if (round % ROUNDS == 0) {
            stretch(scene, 1.05); /* so that a jam always ends */
        }
    }
}

static double side(const chd_box *a, const chd_box *b, const chd_box *point) {
    return (b->x - a->x) * (point->y - a->y) - (b->y - a->y) * (point->x - a->x);
}

double chd_clutter(const chd_scene *scene) {
    double clutter = 0;
    for (const chd_link *link = scene->links; link < scene->links + scene->link_count; link++) {
        const chd_box *a = &scene->nodes[link->a], *b = &scene->nodes[link->b];
        double weight = prominence(scene, link);
        for (const chd_link *other = scene->links; other < link; other++) {
            const chd_box *c = &scene->nodes[other->a], *d = &scene->nodes[other->b];
            if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0) {
                clutter += 2 * weight * prominence(scene, other);
            }
        }
        for (const chd_box *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
            double normal[2];
            clutter += intrusion(node, a, b, 0, normal) != 0 ? BEHIND_COST * weight : 0;
        }
    }
    return clutter;
}
