/* A force-directed layout after Fruchterman and Reingold (1991), with weights. Nodes repel each
 * other, edges pull with the square of their length, and gravity keeps components together. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "report/picture/layout.h"

enum {
    SWEEPS = 300,
    MAX_ATTEMPTS = 24,
    ATTEMPT_BUDGET = 1200000 /* attempts × (nodes + links)² */
};

typedef struct force {
    double x, y;
} force;

/* Gravity is stronger upright than across, since pages and labels are wider than high. */
static void repel(const chd_scene *scene, force *forces) {
    const chd_box *nodes = scene->nodes;
    double gravity = 0.5 + 0.3 * chd_scene_crowding(scene);
    for (int i = 0; i < scene->node_count; i++) {
        force sum = {-gravity * nodes[i].x, -1.4 * gravity * nodes[i].y};
        for (int j = 0; j < i; j++) {
            double dx = nodes[i].x - nodes[j].x, dy = nodes[i].y - nodes[j].y;
            double push = 1 / (dx * dx + dy * dy + 1e-9);
            sum.x += push * dx, forces[j].x -= push * dx;
            sum.y += push * dy, forces[j].y -= push * dy;
        }
        forces[i] = sum;
    }
}

static void attract(const chd_scene *scene, const double *stiffness, force *forces) {
    for (size_t e = 0; e < scene->link_count; e++) {
        int a = scene->links[e].a, b = scene->links[e].b;
        double dx = scene->nodes[a].x - scene->nodes[b].x;
        double dy = scene->nodes[a].y - scene->nodes[b].y;
        double pull = stiffness[e] * sqrt(dx * dx + dy * dy);
        forces[a].x -= pull * dx, forces[b].x += pull * dx;
        forces[a].y -= pull * dy, forces[b].y += pull * dy;
    }
}

/* A strong edge pulls far harder than a weak one, or the many weak would make all one knot. The
 * very strongest are held back, or their ends would close up and hide them. Each edge is measured
 * against the others at its ends, so that a loose cluster holds together beside a tight one.
 * One between communities pulls less, which opens a space between them. The constants were chosen
 * by eye, and trade even spacing for distinct clusters. `totals` is room for a number a node. */
static void set_stiffness(const chd_scene *scene, double *stiffness, force *totals) {
    double power = 1 + 2 * chd_scene_complexity(scene), total = 0;
    for (size_t e = 0; e < scene->link_count; e++) {
        const chd_link *link = &scene->links[e];
        stiffness[e] = pow(fmax(0.05, fmin(link->weight / scene->strong, 1)), power);
        totals[link->a].x += stiffness[e];
        totals[link->b].x += stiffness[e];
    }
    for (size_t e = 0; e < scene->link_count; e++) {
        const chd_link *link = &scene->links[e];
        const chd_box *a = &scene->nodes[link->a], *b = &scene->nodes[link->b];
        const double *communities = scene->picture->communities;
        bool is_within = !communities || communities[a->variable] == communities[b->variable];
        stiffness[e] /= pow(totals[link->a].x * totals[link->b].x, 0.35);
        stiffness[e] *= is_within ? 1 : 1 - 0.7 * chd_scene_complexity(scene);
        total += stiffness[e];
    }
    for (size_t e = 0; e < scene->link_count; e++) {
        stiffness[e] *= fmin(scene->node_count, (double)scene->link_count) / total;
    }
}

static void relax(chd_scene *scene, const double *stiffness, force *forces, chd_random *random) {
    double span = sqrt(scene->node_count);
    for (int i = 0; i < scene->node_count; i++) {
        scene->nodes[i].x = span * (chd_random_unit(random) - 0.5);
        scene->nodes[i].y = span * (chd_random_unit(random) - 0.5);
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        double left = 1 - (double)sweep / SWEEPS,
               longest_step = 0.5 * span * left * left * left + 0.01;
        repel(scene, forces);
        attract(scene, stiffness, forces);
        for (int i = 0; i < scene->node_count; i++) {
            double step = fmin(0.3, longest_step / (hypot(forces[i].x, forces[i].y) + 1e-12));
            scene->nodes[i].x += step * forces[i].x;
            scene->nodes[i].y += step * forces[i].y;
        }
    }
}

/* Centres the nodes and lays their long axis level, with the first one up and to the left. */
static void straighten(chd_scene *scene) {
    chd_box *nodes = scene->nodes;
    double mean_x = 0, mean_y = 0, excess = 0, product = 0;
    for (int i = 0; i < scene->node_count; i++) {
        mean_x += nodes[i].x / scene->node_count;
        mean_y += nodes[i].y / scene->node_count;
    }
    for (int i = 0; i < scene->node_count; i++) {
        double x = nodes[i].x -= mean_x, y = nodes[i].y -= mean_y;
        excess += x * x - y * y;
        product += x * y;
    }
    double angle = atan2(2 * product, excess) / 2, c = cos(angle), s = sin(angle);
    double flip_x = c * nodes[0].x + s * nodes[0].y > 0 ? -1 : 1;
    double flip_y = c * nodes[0].y - s * nodes[0].x < 0 ? -1 : 1;
    for (int i = 0; i < scene->node_count; i++) {
        double x = nodes[i].x, y = nodes[i].y;
        nodes[i].x = flip_x * (c * x + s * y);
        nodes[i].y = flip_y * (c * y - s * x);
    }
}

/* A small graph can afford several starts, and keeps the clearest. */
static void keep_clearest(chd_scene *scene, const double *stiffness, force *forces, chd_box *best) {
    double size = scene->node_count + (double)scene->link_count, min = INFINITY;
    int attempts = (int)fmax(1, fmin(ATTEMPT_BUDGET / (size * size), MAX_ATTEMPTS));
    size_t bytes = (size_t)scene->node_count * sizeof *best;
    chd_random random = chd_random_stream(0, 0);
    for (int attempt = 0; attempt < attempts; attempt++) {
        relax(scene, stiffness, forces, &random);
        straighten(scene);
        chd_space_out(scene);
        double clutter = attempts > 1 ? chd_clutter(scene) : 0;
        if (clutter < min) {
            min = clutter;
            memcpy(best, scene->nodes, bytes);
        }
    }
    memcpy(scene->nodes, best, bytes);
}

chd_status chd_lay_out_springs(chd_scene *scene) {
    if (scene->node_count < 2) {
        return CHD_OK;
    }
    double *stiffness = calloc(scene->link_count + 1, sizeof *stiffness);
    force *forces = calloc((size_t)scene->node_count, sizeof *forces);
    chd_box *best = calloc((size_t)scene->node_count, sizeof *best);
    bool allocated = stiffness && forces && best;
    if (allocated) {
        set_stiffness(scene, stiffness, forces);
        keep_clearest(scene, stiffness, forces, best);
    }
    free(stiffness);
    free(forces);
    free(best);
    return allocated ? CHD_OK : CHD_ERROR_MEMORY;
}
