#include "report/picture/picture.h"

#include <math.h>

#include "report/picture/dot_text.h"
#include "report/picture/legend.h"
#include "report/picture/style.h"
#include "report/render.h"

enum {
    POINTS_PER_INCH = 72
};

void chd_add_picture(chd_report *report, size_t room, const char *dashed_title) {
    chd_picture *picture = chd_report_allocate(report, sizeof *picture);
    chd_drawn_edge *edges = chd_report_allocate(report, room * sizeof *edges);
    if (picture && edges) {
        const chd_array *communities =
            chd_column_named(chd_find_member(report, "nodes"), "community");
        *picture = (chd_picture){report->data, edges, 0, dashed_title, communities->numbers};
        report->picture = picture;
    }
}

void chd_draw_edge(chd_report *report, chd_drawn_edge edge) {
    if (report && report->picture) {
        report->picture->edges[report->picture->edge_count++] = edge;
    }
}

static const chd_column *column_of(const chd_scene *scene, int node) {
    return &scene->picture->data->columns[scene->nodes[node].variable];
}

static void write_node(const chd_scene *scene, int i, chd_text *out) {
    const chd_box *node = &scene->nodes[i];
    const chd_column *column = column_of(scene, i);
    chd_text_add_string(out, "  ");
    chd_dot_string(out, column->name);
    chd_text_add_string(out, " [label=");
    chd_dot_label(out, column->name);
    chd_text_add(out, ", pos=\"%.1f,%.1f\", width=%.2f, height=%.2f", node->x, node->y,
                 node->width / POINTS_PER_INCH, node->height / POINTS_PER_INCH);
    if (node->group >= 0) {
        chd_text_add(out, ", fillcolor=\"%s\"", chd_group_fill(node->group).text);
    }
    chd_text_add(out, "%s%s];\n", column->levels ? ", style=filled" : "",
                 node->variable == scene->centre ? ", penwidth=2.5, color=black" : "");
}

/* A straight edge between near neighbours on a ring would run behind the nodes between them, so it
 * bows inwards: a Bézier curve whose inner control points lie on the radii. */
static void write_bow(const chd_box *a, const chd_box *b, chd_text *out) {
    double chord = hypot(a->x - b->x, a->y - b->y) / (2 * hypot(a->x, a->y)); /* 0 … 1 */
    double inner = 1 - 0.7 * pow(chord, 0.7);
    chd_text_add(out, ", pos=\"%.1f,%.1f %.1f,%.1f %.1f,%.1f %.1f,%.1f\"", a->x, a->y, inner * a->x,
                 inner * a->y, inner * b->x, inner * b->y, b->x, b->y);
}

static void write_link(const chd_scene *scene, const chd_link *link, chd_text *out) {
    const chd_drawn_edge *edge = link->edge;
    chd_stroke stroke = chd_edge_stroke(scene, edge->scale, edge->value);
    chd_text_add_string(out, "  ");
    chd_dot_string(out, column_of(scene, link->a)->name);
    chd_text_add_string(out, " -- ");
    chd_dot_string(out, column_of(scene, link->b)->name);
    chd_text_add(out, " [penwidth=%.2f, color=\"%s\"%s", stroke.width, stroke.colour.text,
                 edge->dashed ? ", style=dashed" : "");
    if (scene->is_ring) {
        write_bow(&scene->nodes[link->a], &scene->nodes[link->b], out);
    }
    chd_text_add_string(out, "];\n");
}

static void write_scene(const chd_scene *scene, chd_text *out) {
    chd_text_add(
        out,
        "graph chordata {\n"
        "  graph [layout=nop2, splines=line, outputorder=edgesfirst, pad=0.12, fontname=\"%s\"];\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=white, color=\"#4d5560\",\n"
        "        penwidth=%.1f, margin=\"0.02,0\", fontname=\"%s\", fontsize=%d];\n"
        "  edge [headclip=false, tailclip=false];\n",
        CHD_DOT_FONT, 0.9 - 0.5 * chd_scene_crowding(scene), CHD_DOT_FONT, CHD_FONT_SIZE);
    for (int i = 0; i < scene->node_count; i++) {
        write_node(scene, i, out);
    }
    for (size_t e = 0; e < scene->drawn_count; e++) {
        write_link(scene, &scene->links[e], out);
    }
    chd_write_legend(scene, out);
    chd_text_add_string(out, "}\n");
}

static void write_positions(const chd_scene *scene, chd_text *out) {
    chd_text_add_string(out, "variable,x,y\n");
    for (int i = 0; i < scene->node_count; i++) {
        chd_csv_add_string(out, column_of(scene, i)->name);
        chd_text_add(out, ",%.1f,%.1f\n", scene->nodes[i].x, scene->nodes[i].y);
    }
}

static chd_status render(chd_reporter *reporter, const chd_picture_settings *settings,
                         const chd_report *report, void (*write)(const chd_scene *, chd_text *),
                         chd_text *out) {
    chd_scene scene;
    chd_status status = chd_scene_make(reporter, settings, report->picture, &scene);
    if (!status) {
        write(&scene, out);
    }
    chd_scene_clear(&scene);
    return status;
}

chd_status chd_render_dot(chd_reporter *reporter, const chd_picture_settings *settings,
                          const chd_report *report, chd_text *out) {
    return render(reporter, settings, report, write_scene, out);
}

chd_status chd_render_positions(chd_reporter *reporter, const chd_picture_settings *settings,
                                const chd_report *report, chd_text *out) {
    return render(reporter, settings, report, write_positions, out);
}
