#include "report/picture/picture.h"

#include <math.h>

#include "report/csv.h"
#include "report/picture/dot_text.h"
#include "report/picture/legend.h"
#include "report/picture/style.h"

enum {
    POINTS_PER_INCH = 72
};

static const chd_column *column_of(const chd_scene *scene, int node) {
    return &scene->picture->data->columns[scene->nodes[node].variable];
}

static void write_node(const chd_scene *scene, int i, FILE *stream) {
    const chd_box *node = &scene->nodes[i];
    const chd_column *column = column_of(scene, i);
    fputs("  ", stream);
    chd_dot_string(stream, column->name);
    fputs(" [label=", stream);
    chd_dot_label(stream, column->name);
    fprintf(stream, ", pos=\"%.1f,%.1f\", width=%.2f, height=%.2f", node->x, node->y,
            node->width / POINTS_PER_INCH, node->height / POINTS_PER_INCH);
    if (node->group >= 0) {
        fprintf(stream, ", fillcolor=\"%s\"", chd_group_fill(node->group).text);
    }
    fprintf(stream, "%s%s];\n", column->levels ? ", style=filled" : "",
            node->variable == scene->centre ? ", penwidth=2.5, color=black" : "");
}

/* A straight edge between near neighbours on a ring would run behind the nodes between them, so it
 * bows inwards: a Bézier curve whose inner control points lie on the radii. */
static void write_bow(const chd_box *a, const chd_box *b, FILE *stream) {
    double chord = hypot(a->x - b->x, a->y - b->y) / (2 * hypot(a->x, a->y)); /* 0 … 1 */
    double inner = 1 - 0.7 * pow(chord, 0.7);
    fprintf(stream, ", pos=\"%.1f,%.1f %.1f,%.1f %.1f,%.1f %.1f,%.1f\"", a->x, a->y, inner * a->x,
            inner * a->y, inner * b->x, inner * b->y, b->x, b->y);
}

static void write_link(const chd_scene *scene, const chd_link *link, FILE *stream) {
    const chd_drawn_edge *edge = link->edge;
    chd_stroke stroke = chd_edge_stroke(scene, edge->scale, edge->value);
    fputs("  ", stream);
    chd_dot_string(stream, column_of(scene, link->a)->name);
    fputs(" -- ", stream);
    chd_dot_string(stream, column_of(scene, link->b)->name);
    fprintf(stream, " [penwidth=%.2f, color=\"%s\"%s", stroke.width, stroke.colour.text,
            edge->dashed ? ", style=dashed" : "");
    if (scene->is_ring) {
        write_bow(&scene->nodes[link->a], &scene->nodes[link->b], stream);
    }
    fputs("];\n", stream);
}

static void write_scene(const chd_scene *scene, FILE *stream) {
    fprintf(
        stream,
        "graph chordata {\n"
        "  graph [layout=nop2, splines=line, outputorder=edgesfirst, pad=0.12, fontname=\"%s\"];\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=white, color=\"#4d5560\",\n"
        "        penwidth=%.1f, margin=\"0.02,0\", fontname=\"%s\", fontsize=%d];\n"
        "  edge [headclip=false, tailclip=false];\n",
        CHD_DOT_FONT, 0.9 - 0.5 * chd_scene_crowding(scene), CHD_DOT_FONT, CHD_FONT_SIZE);
    for (int i = 0; i < scene->node_count; i++) {
        write_node(scene, i, stream);
    }
    for (size_t e = 0; e < scene->drawn_count; e++) {
        write_link(scene, &scene->links[e], stream);
    }
    chd_write_legend(scene, stream);
    fputs("}\n", stream);
}

static void write_positions(const chd_scene *scene, FILE *stream) {
    fputs("variable,x,y\n", stream);
    for (int i = 0; i < scene->node_count; i++) {
        chd_csv_text(stream, column_of(scene, i)->name);
        fprintf(stream, ",%.1f,%.1f\n", scene->nodes[i].x, scene->nodes[i].y);
    }
}

static chd_status stage(chd_context *context, const chd_picture *picture,
                        void (*write)(const chd_scene *, FILE *), FILE *stream) {
    chd_scene scene;
    chd_status status = chd_scene_make(context, picture, &scene);
    if (!status) {
        write(&scene, stream);
    }
    chd_scene_clear(&scene);
    return status;
}

chd_status chd_write_picture_dot(chd_context *context, const void *body, const char *path,
                                 FILE *stream) {
    (void)path;
    return stage(context, body, write_scene, stream);
}

chd_status chd_write_picture_positions(chd_context *context, const void *body, const char *path,
                                       FILE *stream) {
    (void)path;
    return stage(context, body, write_positions, stream);
}
