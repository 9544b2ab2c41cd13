/* A scene as SVG, whose y runs downwards. The classes and the data- attributes are for the script
 * of report/html/. */
#include <math.h>
#include <string.h>

#include "report/picture/label.h"
#include "report/picture/legend.h"
#include "report/picture/writers.h"
#include "report/xml.h"

enum {
    MARGIN = 9,
    CORNER_RADIUS = 12
};

static const double row_ems = 1.6, baseline_ems = 0.35; /* the latter below a line's middle */

static void write_stroke(chd_text *out, chd_stroke stroke, bool dashed) {
    chd_text_add(out, " stroke=\"%s\" stroke-width=\"%.2f\" stroke-opacity=\"%.2f\"%s",
                 stroke.colour.text, stroke.width, stroke.opacity,
                 dashed ? " stroke-dasharray=\"5 3\"" : "");
}

static void write_link(const chd_scene *scene, const chd_link *link, chd_text *out) {
    const chd_drawn_edge *edge = link->edge;
    chd_point points[4];
    int count = chd_link_path(scene, link, points);
    chd_text_add_string(out, "<path class=\"edge\" d=\"");
    for (int i = 0; i < count; i++) {
        const char *command = i == 0 ? "M" : i > 1 ? " " : count == 2 ? "L" : "C";
        chd_text_add(out, "%s%.1f %.1f", command, points[i].x, -points[i].y);
    }
    chd_text_add_string(out, "\"");
    write_stroke(out, chd_edge_stroke(scene, edge->scale, edge->value), edge->dashed);
    chd_text_add(out, " data-edge=\"%d %d %d %.4g\"/>\n", edge->u, edge->v, edge->panel,
                 link->weight * scene->largest);
}

static void write_words(chd_text *out, const char *words, size_t bytes, double x, double y) {
    chd_text_add(out, "<text x=\"%.1f\" y=\"%.1f\">", x, y);
    chd_xml_add_bytes(out, words, bytes);
    chd_text_add_string(out, "</text>");
}

static void write_node(const chd_scene *scene, const chd_box *node, int panel, chd_text *out) {
    const chd_column *column = &scene->picture->data->columns[node->variable];
    chd_point at = chd_in_panel(scene, panel, node->x, node->y);
    chd_text_add(out,
                 "<g class=\"node\" data-node=\"%d %d\" transform=\"translate(%.1f %.1f)\"><title>",
                 node->variable, panel, at.x, -at.y);
    chd_xml_add_string(out, CHD_LEGIBLE(node->long_label ? node->long_label : column->name));
    chd_text_add(out,
                 "</title><rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"%.1f\" "
                 "fill=\"%s\" stroke=\"" CHD_OUTLINE_COLOUR "\" stroke-width=\"%.1f\"/>",
                 -node->width / 2, -node->height / 2, node->width, node->height,
                 column->levels ? 0 : fmin(CORNER_RADIUS, node->height / 2),
                 chd_group_fill(node->group).text, chd_outline_width(scene, node));
    const char *label = chd_box_label(scene, node);
    double first = (CHD_LINE_EMS - chd_label_extent(label).height) / 2 + baseline_ems;
    for (int line = 0; *label; line++) {
        size_t bytes = chd_first_line(label);
        write_words(out, label, bytes, 0, CHD_FONT_SIZE * (first + line * CHD_LINE_EMS));
        label += bytes + (label[bytes] != '\0');
    }
    chd_text_add_string(out, "</g>\n");
}

static void write_network(const chd_scene *scene, chd_text *out) {
    chd_text_add_string(out, "<g class=\"network\" text-anchor=\"middle\">\n<g fill=\"none\">\n");
    for (size_t e = scene->drawn_count; e-- > 0;) { /* the strongest on top */
        write_link(scene, &scene->links[e], out);
    }
    chd_text_add_string(out, "</g>\n");
    for (int panel = 0; panel < scene->panel_count; panel++) {
        for (int i = 0; i < scene->node_count; i++) {
            write_node(scene, &scene->nodes[i], panel, out);
        }
        if (scene->picture->panels) {
            chd_point at = chd_title_place(scene, panel);
            chd_text_add(out, "<text class=\"panel\" x=\"%.1f\" y=\"%.1f\" font-size=\"%.0f\">",
                         at.x, baseline_ems * scene->title_size - at.y, scene->title_size);
            chd_xml_add_string(out, CHD_LEGIBLE(scene->picture->panels->words[panel]));
            chd_text_add_string(out, "</text>\n");
        }
    }
    chd_text_add_string(out, "</g>\n");
}

static void write_entry(const chd_legend *legend, const chd_legend_entry *entry) {
    double em = legend->em, x = em * entry->x, y = em * row_ems * entry->row;
    if (entry->mark != CHD_MARK_NONE) {
        chd_text_add(legend->out, "<path d=\"M%.1f %.1fh%.1f\"", x, y,
                     em * (entry->mark_width - 0.4));
        write_stroke(legend->out, entry->stroke, entry->mark == CHD_MARK_DASHES);
        chd_text_add_string(legend->out, "/>");
    }
    write_words(legend->out, entry->words, strlen(entry->words), x + em * entry->mark_width,
                y + em * baseline_ems);
    chd_text_add_string(legend->out, "\n");
}

void chd_write_svg(const chd_scene *scene, chd_text *out) {
    chd_text entries = {0}; /* first, since the picture's size depends on them */
    chd_legend legend = {scene, write_entry, .out = &entries};
    chd_write_legend(&legend);
    const chd_frame *whole = &scene->whole;
    double legend_width = legend.em * legend.widest;
    double legend_height = legend.rows ? legend.em * row_ems * (legend.rows + 0.4) : 0;
    double width = fmax(whole->width, legend_width) + 2 * MARGIN;
    double height = whole->height + legend_height + 2 * MARGIN;
    double middle = whole->left + whole->width / 2, left = middle - width / 2;
    double top = -whole->top - MARGIN;
    chd_text_add(out,
                 "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0fpt\" height=\"%.0fpt\" "
                 "viewBox=\"%.1f %.1f %.1f %.1f\" font-family=\"" CHD_FONT "\" font-size=\"%d\">\n"
                 "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"#ffffff\"/>\n",
                 width, height, left, top, width, height, CHD_FONT_SIZE, left, top, width, height);
    write_network(scene, out);
    chd_text_add(out,
                 "<g class=\"legend\" transform=\"translate(%.1f %.1f)\" font-size=\"%.0f\" "
                 "fill=\"" CHD_LEGEND_COLOUR "\">\n%s</g>\n</svg>\n",
                 middle - legend_width / 2, whole->height - whole->top, legend.em,
                 chd_text_add_string(&entries, ""));
    int error = chd_text_close(&entries);
    out->error = out->error ? out->error : error;
}
