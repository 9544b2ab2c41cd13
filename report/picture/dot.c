/* A scene as DOT, with every position fixed. The legend is the graph's label, so a picture of one
 * panel has no nodes but the variables. */
#include <math.h>

#include "report/picture/dot_text.h"
#include "report/picture/label.h"
#include "report/picture/legend.h"
#include "report/picture/writers.h"

enum {
    POINTS_PER_INCH = 72
};

static void write_name(const chd_scene *scene, int node, int panel, chd_text *out) {
    if (scene->picture->panels) {
        chd_text_add(out, "\"%d: \" + ", panel + 1);
    }
    chd_dot_string(out, scene->picture->data->columns[scene->nodes[node].variable].name);
}

static void write_node(const chd_scene *scene, int i, int panel, chd_text *out) {
    const chd_box *node = &scene->nodes[i];
    chd_point at = chd_in_panel(scene, panel, node->x, node->y);
    chd_text_add_string(out, "  ");
    write_name(scene, i, panel, out);
    chd_text_add_string(out, " [label=");
    chd_dot_label(out, chd_box_label(scene, node));
    chd_text_add(out, ", pos=\"%.1f,%.1f\", width=%.2f, height=%.2f, penwidth=%.1f", at.x, at.y,
                 node->width / POINTS_PER_INCH, node->height / POINTS_PER_INCH,
                 chd_outline_width(scene, node));
    if (node->group >= 0) {
        chd_text_add(out, ", fillcolor=\"%s\"", chd_group_fill(node->group).text);
    }
    chd_text_add(out, "%s];\n",
                 scene->picture->data->columns[node->variable].levels ? ", style=filled" : "");
}

static void write_title(const chd_scene *scene, int panel, chd_text *out) {
    chd_point at = chd_title_place(scene, panel);
    chd_text_add(out,
                 "  panel%d [shape=plain, style=\"\", fontsize=%.0f, pos=\"%.1f,%.1f\", label=",
                 panel + 1, scene->title_size, at.x, at.y);
    chd_dot_string(out, CHD_LEGIBLE(scene->picture->panels->words[panel]));
    chd_text_add_string(out, "];\n");
}

static void write_colour(chd_text *out, chd_stroke stroke) {
    chd_text_add(out, "\"%s%02x\"", stroke.colour.text, (unsigned)lround(255 * stroke.opacity));
}

static void write_link(const chd_scene *scene, const chd_link *link, chd_text *out) {
    const chd_drawn_edge *edge = link->edge;
    chd_stroke stroke = chd_edge_stroke(scene, edge->scale, edge->value);
    chd_text_add_string(out, "  ");
    write_name(scene, link->a, edge->panel, out);
    chd_text_add_string(out, " -- ");
    write_name(scene, link->b, edge->panel, out);
    chd_text_add(out, " [penwidth=%.2f, color=", stroke.width);
    write_colour(out, stroke);
    chd_text_add_string(out, edge->dashed ? ", style=dashed" : "");
    chd_point at[4];
    if (chd_link_path(scene, link, at) == 4) {
        chd_text_add(out, ", pos=\"%.1f,%.1f %.1f,%.1f %.1f,%.1f %.1f,%.1f\"", at[0].x, at[0].y,
                     at[1].x, at[1].y, at[2].x, at[2].y, at[3].x, at[3].y);
    }
    chd_text_add_string(out, "];\n");
}

/* Blocks of colour with spaces between: one makes a line or a swatch, and three make dashes. */
static void write_mark(const chd_legend *legend, const chd_legend_entry *entry) {
    int cells = entry->mark == CHD_MARK_DASHES ? 5 : 1;
    long width = lround(legend->em * (entry->mark_width - 0.4) / cells);
    long height = lround(fmax(1, entry->stroke.width));
    chd_text_add(legend->out,
                 "<td width=\"%ld\"><table border=\"0\" cellspacing=\"0\" cellpadding=\"0\" "
                 "fixedsize=\"true\" width=\"%ld\" height=\"%ld\"><tr>",
                 lround(legend->em * entry->mark_width), cells * width, height);
    for (int i = 0; i < cells; i++) {
        chd_text_add(legend->out, "<td width=\"%ld\" height=\"%ld\" bgcolor=", width, height);
        write_colour(legend->out, i % 2 ? (chd_stroke){{"#ffffff"}, 0, 1} : entry->stroke);
        chd_text_add_string(legend->out, "></td>");
    }
    chd_text_add_string(legend->out, "</tr></table></td>");
}

/* Each row is a table of its own, with a last cell that keeps the others from stretching. */
static void end_row(const chd_legend *legend) {
    chd_text_add(legend->out, "<td width=\"%ld\"></td></tr></table></td></tr>\n",
                 lround(legend->em * (legend->widest - legend->end)) + 1);
}

static void write_entry(const chd_legend *legend, const chd_legend_entry *entry) {
    chd_text *out = legend->out;
    if (entry->x == 0 && entry->row == 1) {
        chd_text_add(out,
                     "  graph [fontsize=%.0f, fontcolor=\"" CHD_LEGEND_COLOUR "\", label=<\n"
                     "    <table border=\"0\" cellspacing=\"0\" cellpadding=\"0\">"
                     "<tr><td height=\"%.0f\"></td></tr>\n",
                     legend->em, legend->em);
    } else if (entry->x == 0) {
        end_row(legend);
    }
    if (entry->x == 0) {
        chd_text_add(out,
                     "    <tr><td><table border=\"0\" cellspacing=\"0\" cellpadding=\"%ld\"><tr>",
                     lround(legend->em / 5));
    }
    if (entry->mark != CHD_MARK_NONE) {
        write_mark(legend, entry);
    }
    chd_text_add(out, "<td align=\"left\" width=\"%ld\">",
                 lround(legend->em * (entry->width - entry->mark_width)));
    chd_dot_html(out, entry->words);
    chd_text_add_string(out, "</td>\n");
}

void chd_write_dot(const chd_scene *scene, chd_text *out) {
    chd_text_add(out,
                 "graph chordata {\n"
                 "  graph [layout=nop2, splines=line, outputorder=edgesfirst, pad=0.12, "
                 "fontname=\"" CHD_FONT "\"];\n"
                 "  node [shape=box, style=\"rounded,filled\", fillcolor=white, "
                 "color=\"" CHD_OUTLINE_COLOUR "\",\n"
                 "        margin=\"0.02,0\", fontname=\"" CHD_FONT "\", fontsize=%d];\n"
                 "  edge [headclip=false, tailclip=false];\n",
                 CHD_FONT_SIZE);
    for (int panel = 0; panel < scene->panel_count; panel++) {
        for (int i = 0; i < scene->node_count; i++) {
            write_node(scene, i, panel, out);
        }
        if (scene->picture->panels) {
            write_title(scene, panel, out);
        }
    }
    for (size_t e = 0; e < scene->drawn_count; e++) {
        write_link(scene, &scene->links[e], out);
    }
    chd_legend measured = {.scene = scene};
    chd_write_legend(&measured);
    chd_legend legend = {scene, write_entry, out, .widest = measured.widest};
    chd_write_legend(&legend);
    if (legend.rows) {
        end_row(&legend);
        chd_text_add_string(out, "    </table>>];\n");
    }
    chd_text_add_string(out, "}\n");
}
