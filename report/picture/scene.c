#include "report/picture/scene.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "data/read/naming.h"
#include "report/picture/layout.h"
#include "report/picture/style.h"

static chd_status find_centre(chd_reporter *reporter, const chd_picture_settings *settings,
                              const chd_data *data, int *centre) {
    *centre = -1;
    if (!settings->centre) {
        return CHD_OK;
    }
    chd_naming naming;
    const char *place = CHD_SPELL(reporter, "--%s", settings->radius ? "around" : "community");
    chd_status status = chd_naming_init(&naming, reporter, data);
    status = status ? status : chd_name_variable(&naming, place, settings->centre, centre);
    chd_dictionary_clear(&naming.names);
    return status == CHD_ERROR_GRAPH ? CHD_ERROR_DATA : status;
}

static chd_status place_as_stated(chd_reporter *reporter, chd_stated stated, const chd_data *data,
                                  chd_box *nodes, int count) {
    double *positions = calloc((size_t)data->count, 2 * sizeof *positions);
    chd_status status =
        positions ? chd_positions_read(reporter, data, stated, positions) : CHD_ERROR_MEMORY;
    for (int i = 0; !status && i < count; i++) {
        nodes[i].x = positions[2 * nodes[i].variable];
        nodes[i].y = positions[2 * nodes[i].variable + 1];
        if (!(fabs(nodes[i].x) <= 1e6 && fabs(nodes[i].y) <= 1e6)) {
            status = CHD_FAIL(reporter, CHD_ERROR_DATA,
                              "%s has no position for '%s' within a million points of the origin; "
                              "add one, or take them anew from --positions",
                              stated.path ? stated.path : CHD_SPELL(reporter, "--layout-from"),
                              data->columns[nodes[i].variable].name);
        }
    }
    free(positions);
    return status;
}

/* A pipe can be read only once, so it is left for the picture itself. */
static bool can_rehearse(chd_stated stated) {
    struct stat file;
    return stated.path ? stat(stated.path, &file) != 0 || !S_ISFIFO(file.st_mode)
                       : stated.rows != NULL;
}

/* Without a centre, and short of the limit, every variable is sure to be drawn. */
static chd_status check_positions(chd_reporter *reporter, chd_stated stated, const chd_data *data,
                                  int centre) {
    int count = centre < 0 && data->count <= CHD_MAX_NODES ? data->count : 0;
    chd_box *nodes = calloc((size_t)count + 1, sizeof *nodes);
    for (int v = 0; nodes && v < count; v++) {
        nodes[v].variable = v;
    }
    chd_status status =
        nodes ? place_as_stated(reporter, stated, data, nodes, count) : CHD_ERROR_MEMORY;
    free(nodes);
    return status;
}

chd_status chd_picture_check(chd_reporter *reporter, const chd_picture_settings *settings,
                             const chd_data *data) {
    chd_note_callback *on_note = reporter->on_note;
    reporter->on_note = NULL; /* they come when the files are read for the picture */
    int centre = -1;
    chd_status status = find_centre(reporter, settings, data, &centre);
    if (!status && can_rehearse(settings->groups)) {
        chd_groups groups = {0};
        status = chd_groups_read(reporter, data, settings->groups, &groups);
        chd_groups_clear(&groups);
    }
    if (!status && can_rehearse(settings->labels)) {
        chd_groups labels = {0};
        status = chd_labels_read(reporter, data, settings->labels, &labels);
        chd_groups_clear(&labels);
    }
    if (!status && can_rehearse(settings->positions)) {
        status = check_positions(reporter, settings->positions, data, centre);
    }
    reporter->on_note = on_note;
    return status;
}

static int strongest_first(const void *first, const void *second) {
    const chd_link *a = first, *b = second;
    if (a->weight != b->weight) {
        return a->weight > b->weight ? -1 : 1;
    }
    return (a->edge > b->edge) - (a->edge < b->edge);
}

/* Until the nodes are made, links join variables. */
static void rank_links(chd_scene *scene) {
    const chd_picture *picture = scene->picture;
    for (size_t e = 0; e < picture->edge_count; e++) {
        const chd_drawn_edge *edge = &picture->edges[e];
        double magnitude = fmax(0, edge->scale->magnitude(edge->value));
        scene->links[e] = (chd_link){edge->u, edge->v, magnitude, edge};
    }
    scene->link_count = picture->edge_count;
    qsort(scene->links, scene->link_count, sizeof *scene->links, strongest_first);
}

/* Sets ring[v] to 1 + the distance from the centre, for the variables within the radius. */
static void choose_neighbourhood(const chd_scene *scene, int radius, int *ring) {
    ring[scene->centre] = 1;
    for (int r = 1, chosen = 1, before = 0; r <= radius && chosen > before; r++) {
        before = chosen;
        for (size_t e = 0; e < scene->link_count && chosen < CHD_MAX_NODES; e++) {
            int a = scene->links[e].a, b = scene->links[e].b;
            if ((ring[a] == r && !ring[b]) || (ring[b] == r && !ring[a])) {
                ring[ring[a] ? b : a] = r + 1;
                chosen++;
            }
        }
    }
}

/* Leaves only the links within the centre's community, as if they were the whole graph. */
static void keep_community(chd_scene *scene) {
    const double *communities = scene->picture->communities;
    double community = communities[scene->centre];
    size_t kept = 0;
    for (const chd_link *link = scene->links; link < scene->links + scene->link_count; link++) {
        if (communities[link->a] == community && communities[link->b] == community) {
            scene->links[kept++] = *link;
        }
    }
    scene->link_count = kept;
}

/* Every variable or, of too many, the ends of the strongest edges. */
static void choose_most(const chd_scene *scene, double strongest, int *chosen) {
    int variables = scene->picture->data->count, count = scene->centre >= 0;
    for (int v = 0; v < variables; v++) {
        chosen[v] = scene->centre >= 0 ? v == scene->centre : variables <= CHD_MAX_NODES;
    }
    for (size_t e = 0; e < scene->link_count && (double)e < strongest; e++) {
        int a = scene->links[e].a, b = scene->links[e].b;
        count += !chosen[a] + !chosen[b];
        if (count > CHD_MAX_NODES) {
            break;
        }
        chosen[a] = chosen[b] = true;
    }
}

/* Turns `chosen` into 1 + each variable's node, and keeps the links between nodes. */
static void make_nodes(chd_scene *scene, int *chosen) {
    const chd_data *data = scene->picture->data;
    for (int v = 0; v < data->count; v++) {
        if (chosen[v]) {
            int group = scene->groups.of_variable ? scene->groups.of_variable[v] : -1;
            scene->nodes[scene->node_count] = (chd_box){.variable = v, .group = group};
            chosen[v] = ++scene->node_count;
        }
    }
    size_t kept = 0;
    for (size_t e = 0; e < scene->link_count; e++) {
        chd_link link = scene->links[e];
        if (chosen[link.a] && chosen[link.b]) {
            scene->largest = fmax(scene->largest, link.weight);
            double weight = scene->largest > 0 ? link.weight / scene->largest : 0;
            scene->links[kept++] =
                (chd_link){chosen[link.a] - 1, chosen[link.b] - 1, weight, link.edge};
        }
    }
    scene->link_count = kept;
}

static chd_status choose(const chd_reporter *reporter, const chd_picture_settings *settings,
                         chd_scene *scene) {
    const chd_data *data = scene->picture->data;
    double strongest = settings->strongest ? (double)settings->strongest : INFINITY;
    int *chosen = calloc((size_t)data->count, sizeof *chosen);
    scene->nodes = calloc((size_t)data->count, sizeof *scene->nodes);
    scene->links = calloc(scene->picture->edge_count + 1, sizeof *scene->links);
    if (!chosen || !scene->nodes || !scene->links) {
        free(chosen);
        return CHD_ERROR_MEMORY;
    }
    rank_links(scene);
    scene->is_community = settings->centre && !settings->radius;
    if (scene->is_community && scene->picture->communities) {
        keep_community(scene);
    }
    if (settings->centre && settings->radius) {
        choose_neighbourhood(scene, settings->radius, chosen);
    } else {
        choose_most(scene, strongest, chosen);
    }
    make_nodes(scene, chosen);
    free(chosen);
    scene->drawn_count = (size_t)fmin(strongest, (double)scene->link_count);
    if (scene->centre < 0 ? scene->node_count < data->count
                          : scene->node_count >= CHD_MAX_NODES - 1) {
        chd_note(reporter,
                 "a picture holds at most %d variables, so it shows the %d with the strongest "
                 "edges; the table of edges has the whole graph",
                 CHD_MAX_NODES, scene->node_count);
    }
    return CHD_OK;
}

chd_status chd_scene_make(chd_reporter *reporter, const chd_picture_settings *settings,
                          const chd_picture *picture, chd_scene *scene) {
    const chd_data *data = picture->data;
    *scene = (chd_scene){.picture = picture,
                         .panel_count = picture->panels ? (int)picture->panels->count : 1};
    chd_status status = find_centre(reporter, settings, data, &scene->centre);
    if (!status && chd_is_stated(settings->groups)) {
        status = chd_groups_read(reporter, data, settings->groups, &scene->groups);
    }
    if (!status && chd_is_stated(settings->labels)) {
        status = chd_labels_read(reporter, data, settings->labels, &scene->labels);
    }
    status = status ? status : choose(reporter, settings, scene);
    if (status) {
        return status;
    }
    chd_dress_nodes(scene);
    chd_choose_pen(scene);
    status =
        chd_is_stated(settings->positions)
            ? place_as_stated(reporter, settings->positions, data, scene->nodes, scene->node_count)
        : settings->is_circle ? chd_lay_out_circle(scene)
                              : chd_lay_out_springs(scene);
    chd_frame_panels(scene);
    return status;
}

void chd_scene_clear(chd_scene *scene) {
    free(scene->nodes);
    free(scene->links);
    chd_groups_clear(&scene->groups);
    chd_groups_clear(&scene->labels);
    *scene = (chd_scene){0};
}

double chd_scene_crowding(const chd_scene *scene) {
    return fmax(0, fmin(log(fmax(scene->node_count, 1) / 10.0) / log(30), 1));
}
