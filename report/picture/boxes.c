/* The boxes of a scene's nodes, and the panels that hold them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "report/picture/label.h"
#include "report/picture/layout.h"

enum {
    MAX_NAME_COLUMNS = 40,  /* in a box */
    MIN_NODES_COLOURED = 12 /* fewer are taken in at a glance */
};

const char *chd_box_label(const chd_scene *scene, const chd_box *node) {
    return *node->number ? node->number : scene->picture->data->columns[node->variable].name;
}

static void label_node(const chd_scene *scene, chd_box *node) {
    const char *name = scene->picture->data->columns[node->variable].name;
    int label = scene->labels.of_variable ? scene->labels.of_variable[node->variable] : -1;
    if (chd_add_clipped(NULL, name, 2 * MAX_NAME_COLUMNS) > MAX_NAME_COLUMNS) {
        snprintf(node->number, sizeof node->number, "#%d", node->variable + 1);
        node->long_label = name;
    }
    node->long_label = label >= 0 ? scene->labels.names[label] : node->long_label;
}

/* In the order of their first variables. One of fewer than three nodes stays white. */
static void colour_communities(chd_scene *scene) {
    const double *communities = scene->picture->communities;
    chd_box *end = scene->nodes + scene->node_count;
    int colours = 0;
    for (chd_box *first = scene->nodes; first < end; first++) {
        int members = 0;
        for (const chd_box *node = first; first->group < 0 && node < end; node++) {
            members += communities[node->variable] == communities[first->variable];
        }
        if (members < 3 || members == scene->node_count) {
            continue;
        }
        for (chd_box *node = first; node < end; node++) {
            if (communities[node->variable] == communities[first->variable]) {
                node->group = colours;
            }
        }
        colours++;
    }
    scene->shows_communities = colours > 0;
}

void chd_dress_nodes(chd_scene *scene) {
    double padding = 12 - 9 * chd_scene_crowding(scene);
    for (chd_box *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        label_node(scene, node);
        chd_extent ems = chd_label_extent(chd_box_label(scene, node));
        node->height = CHD_FONT_SIZE * ems.height + padding;
        node->width = fmax(CHD_FONT_SIZE * ems.width + padding + 3, CHD_FONT_SIZE * 1.2 + padding);
    }
    if (!scene->groups.of_variable && scene->picture->communities && !scene->is_community &&
        scene->node_count >= MIN_NODES_COLOURED) {
        colour_communities(scene);
    }
}

static chd_frame frame_of_nodes(const chd_scene *scene) {
    double left = scene->nodes->x, right = left, bottom = scene->nodes->y, top = bottom;
    for (const chd_box *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        left = fmin(left, node->x - node->width / 2);
        right = fmax(right, node->x + node->width / 2);
        bottom = fmin(bottom, node->y - node->height / 2);
        top = fmax(top, node->y + node->height / 2);
    }
    return (chd_frame){left, top, right - left, top - bottom};
}

void chd_frame_panels(chd_scene *scene) {
    chd_frame panel = frame_of_nodes(scene);
    const chd_names *titles = scene->picture->panels;
    if (titles) {
        double em = scene->title_size = round(fmax(CHD_FONT_SIZE + 3, panel.width / 30));
        double width = panel.width;
        for (size_t k = 0; k < titles->count; k++) {
            const char *title = CHD_LEGIBLE(titles->words[k]);
            width = fmax(width, em * chd_line_width(title, strlen(title)));
        }
        width += 2 * em;
        panel = (chd_frame){panel.left - (width - panel.width) / 2, panel.top + 3 * em, width,
                            panel.height + 3 * em};
    }
    scene->panel = scene->whole = panel;
    scene->panels_across = (int)ceil(sqrt(scene->panel_count));
    scene->whole.width *= scene->panels_across;
    scene->whole.height *= ceil((double)scene->panel_count / scene->panels_across);
}

chd_point chd_in_panel(const chd_scene *scene, int panel, double x, double y) {
    int column = panel % scene->panels_across, row = panel / scene->panels_across;
    return (chd_point){x + column * scene->panel.width, y - row * scene->panel.height};
}

chd_point chd_title_place(const chd_scene *scene, int panel) {
    return chd_in_panel(scene, panel, scene->panel.left + scene->panel.width / 2,
                        scene->panel.top - 1.7 * scene->title_size);
}
