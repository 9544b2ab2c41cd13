/* The constants here were chosen by eye, on graphs of 5 to 452 variables. They trade the sight of
 * each weak edge for that of the structure which the strong ones make. */
#include "report/picture/style.h"

#include <math.h>
#include <stdio.h>

static const double width_per_node = 6; /* of all edges together, in points, at most */

/* From 0 for a tree to 1 for four edges a node. */
static double density(const chd_scene *scene) {
    double edges_each = (double)scene->drawn_count / scene->node_count / scene->panel_count;
    return fmax(0, fmin((edges_each - 1) / 3, 1)) * chd_scene_complexity(scene);
}

/* Up to a strong edge both width and shade grow, and beyond it only width. So an outlier does not
 * make all else faint. */
static double width_for(const chd_scene *scene, double weight) {
    double below = fmin(weight / scene->strong, 1);
    double above = fmax(0, weight - scene->strong) / (1 - scene->strong);
    return 0.75 - 0.3 * density(scene) + 2 * below * below + 3.5 * above;
}

void chd_choose_pen(chd_scene *scene) {
    double rank =
        fmin((double)scene->drawn_count / 4, 0.5 * scene->node_count * scene->panel_count);
    scene->strong = fmax(0.05, fmin(scene->links[(size_t)rank].weight, 0.7));
    double total = 0;
    for (size_t e = 0; e < scene->drawn_count; e++) {
        total += width_for(scene, scene->links[e].weight);
    }
    double allowed = width_per_node * scene->node_count * scene->panel_count;
    scene->pen = total > allowed ? fmax(0.4, allowed / total) : 1;
}

/* Where edges are many the weak ones fade further, or they would hide the strong. */
chd_stroke chd_edge_stroke(const chd_scene *scene, const chd_edge_scale *scale, double value) {
    double weight =
        scene->largest > 0 ? fmin(fmax(scale->magnitude(value), 0) / scene->largest, 1) : 0;
    double faintest = 0.3 - 0.21 * density(scene);
    double shade = pow(fmin(weight / scene->strong, 1), 1 + 1.2 * density(scene));
    chd_stroke stroke = {.width = scene->pen * width_for(scene, weight),
                         .opacity = faintest + (1 - faintest) * shade};
    snprintf(stroke.colour.text, sizeof stroke.colour.text, "%s",
             value < 0 && scale->negative_colour ? scale->negative_colour : scale->colour);
    return stroke;
}

double chd_outline_width(const chd_scene *scene, const chd_box *node) {
    return node->variable == scene->centre ? 2.5 : 0.9 - 0.5 * chd_scene_crowding(scene);
}

chd_colour chd_group_fill(int group) {
    static const chd_colour palette[] = {
        {"#9ecbf0"}, {"#ffc078"}, {"#9bdb94"}, {"#f79a9a"}, {"#c7b0ea"}, {"#fff07a"},
        {"#7fe0d4"}, {"#fbc4e6"}, {"#cfae8e"}, {"#cfd3d8"}, {"#c3cc62"}, {"#8fa3e8"},
    };
    if (group < (int)(sizeof palette / sizeof *palette)) {
        return group < 0 ? (chd_colour){"#ffffff"} : palette[group];
    }
    unsigned char parts[3]; /* hues a golden angle apart stay distinct for longest */
    for (int k = 0; k < 3; k++) {
        double wave = cos(2 * M_PI * (0.618034 * group + k / 3.0));
        parts[k] = (unsigned char)lround(group % 2 ? 222 + 24 * wave : 190 + 55 * wave);
    }
    chd_colour colour;
    snprintf(colour.text, sizeof colour.text, "#%02x%02x%02x", parts[0], parts[1], parts[2]);
    return colour;
}

/* A straight edge between near neighbours on a ring would run behind the nodes between them, so it
 * bows inwards: its inner control points lie on the radii. */
int chd_link_path(const chd_scene *scene, const chd_link *link, chd_point points[static 4]) {
    const chd_box *a = &scene->nodes[link->a], *b = &scene->nodes[link->b];
    int count = 0;
    points[count++] = (chd_point){a->x, a->y};
    if (scene->is_ring) {
        double chord = hypot(a->x - b->x, a->y - b->y) / (2 * hypot(a->x, a->y)); /* 0 … 1 */
        double inner = 1 - 0.7 * pow(chord, 0.7);
        points[count++] = (chd_point){inner * a->x, inner * a->y};
        points[count++] = (chd_point){inner * b->x, inner * b->y};
    }
    points[count++] = (chd_point){b->x, b->y};
    for (int i = 0; i < count; i++) {
        points[i] = chd_in_panel(scene, link->edge->panel, points[i].x, points[i].y);
    }
    return count;
}
