#include "report/picture/legend.h"

#include <math.h>
#include <string.h>

#include "report/picture/label.h"

enum {
    MAX_GROUPS = 32,
    MAX_LABELS = 120,
    MAX_SCALES = 3,
    MIN_ROW_EMS = 52
};

static double row_ems(const chd_legend *legend) {
    return fmax(MIN_ROW_EMS, legend->scene->whole.width / legend->em);
}

static double ems_of(const char *words) {
    return chd_line_width(words, strlen(words)) + 1;
}

/* An entry that does not fit starts a new row. */
static void put(chd_legend *legend, chd_legend_entry entry) {
    entry.mark_width = entry.mark == CHD_MARK_NONE ? 0 : entry.mark == CHD_MARK_SWATCH ? 1.4 : 2.4;
    entry.width = entry.mark_width + fmax(entry.width, ems_of(entry.words));
    if (legend->x == 0 || legend->x + entry.width > row_ems(legend)) {
        legend->x = 0;
        legend->rows++;
    }
    entry.x = legend->x;
    entry.row = legend->rows;
    if (legend->write) {
        legend->write(legend, &entry);
    }
    legend->end = legend->x += entry.width;
    legend->widest = fmax(legend->widest, legend->x);
}

static void begin_row(chd_legend *legend, const char *words) {
    legend->x = 0;
    if (words) {
        put(legend, (chd_legend_entry){.words = words});
    }
}

/* Towards zero, to one significant digit, or to two if the first is 1. */
static double round_down(double value) {
    double unit = pow(10, floor(log10(fabs(value))));
    unit /= fabs(value) < 2 * unit ? 10 : 1;
    return trunc(value / unit * (1 + 1e-9)) * unit;
}

static void put_value(chd_legend *legend, const chd_edge_scale *scale, double value) {
    if (isnormal(value)) {
        value = round_down(value);
        put(legend,
            (chd_legend_entry){CHD_MARK_LINE, chd_edge_stroke(legend->scene, scale, value),
                               .words = CHD_FORMAT("%s%g", value < 0 ? "−" : "", fabs(value))});
    }
}

static void explain_scale(chd_legend *legend, const chd_edge_scale *scale) {
    double min = INFINITY, max = 0;
    for (size_t e = 0; e < legend->scene->drawn_count; e++) {
        const chd_drawn_edge *edge = legend->scene->links[e].edge;
        min = edge->scale == scale ? fmin(min, edge->value) : min;
        max = edge->scale == scale ? fmax(max, edge->value) : max;
    }
    begin_row(legend, scale->title);
    put_value(legend, scale, min < 0 && scale->negative_colour ? min : 0);
    put_value(legend, scale, min < max / 3 ? max / 5 : 0);
    put_value(legend, scale, max / 2);
    put_value(legend, scale, max);
}

static void explain_edges(chd_legend *legend) {
    const chd_scene *scene = legend->scene;
    const chd_edge_scale *explained[MAX_SCALES] = {NULL};
    bool dashed = false;
    for (size_t e = 0; e < scene->drawn_count; e++) {
        const chd_drawn_edge *edge = scene->links[e].edge;
        int k = 0;
        while (k < MAX_SCALES && explained[k] && explained[k] != edge->scale) {
            k++;
        }
        if (k < MAX_SCALES && !explained[k]) {
            explained[k] = edge->scale;
            explain_scale(legend, edge->scale);
        }
        dashed |= edge->dashed;
    }
    begin_row(legend, scene->picture->caption);
    if (dashed) {
        put(legend, (chd_legend_entry){CHD_MARK_DASHES,
                                       {{"#555555"}, 1, 1},
                                       .words = scene->picture->dashed_title});
    }
}

static void put_swatch(chd_legend *legend, int group, const char *words, double width) {
    put(legend, (chd_legend_entry){group < 0 ? CHD_MARK_NONE : CHD_MARK_SWATCH,
                                   {chd_group_fill(group), legend->em, 1},
                                   words,
                                   .width = width});
}

static void explain_groups(chd_legend *legend) {
    const chd_scene *scene = legend->scene;
    begin_row(legend, scene->shows_communities ? "colours: communities found in this graph" : NULL);
    for (int group = 0, shown = 0; group < scene->groups.count; group++) {
        bool is_drawn = false;
        for (int i = 0; i < scene->node_count; i++) {
            is_drawn |= scene->nodes[i].group == group;
        }
        if (is_drawn && shown++ == MAX_GROUPS) {
            put_swatch(legend, -1, "and further groups", 0);
            return;
        }
        if (is_drawn) {
            put_swatch(legend, group, CHD_LEGIBLE(scene->groups.names[group]), 0);
        }
    }
}

static void explain_choice(chd_legend *legend) {
    const chd_scene *scene = legend->scene;
    const chd_data *data = scene->picture->data;
    int discrete = 0;
    for (int i = 0; i < scene->node_count; i++) {
        discrete += data->columns[scene->nodes[i].variable].levels > 0;
    }
    if (discrete > 0 && discrete < scene->node_count) {
        begin_row(legend, "square corners: discrete; round corners: continuous");
    }
    if (scene->node_count < data->count) {
        begin_row(legend, CHD_FORMAT("%s of %s variables: those %s",
                                     CHD_FIGURE(scene->node_count, 0), CHD_FIGURE(data->count, 0),
                                     scene->is_community  ? "in the community of the one in bold"
                                     : scene->centre >= 0 ? "around the one in bold outline"
                                                          : "with the strongest edges"));
    }
    if (scene->drawn_count < scene->link_count) {
        begin_row(legend,
                  CHD_FORMAT("the strongest %s of %s edges", CHD_FIGURE(scene->drawn_count, 0),
                             CHD_FIGURE(scene->link_count, 0)));
    }
}

/* In columns of one width, which the first pass finds. */
static void explain_labels(chd_legend *legend) {
    const chd_scene *scene = legend->scene;
    double width = 0;
    begin_row(legend, NULL);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0, listed = 0; i < scene->node_count && listed <= MAX_LABELS; i++) {
            const chd_box *node = &scene->nodes[i];
            if (!node->long_label) {
                continue;
            }
            const char *words = listed++ == MAX_LABELS
                                    ? "and further variables"
                                    : CHD_FORMAT("%s: %s", chd_box_label(scene, node),
                                                 CHD_LEGIBLE(node->long_label));
            width = fmax(width, ems_of(words));
            if (pass == 1) {
                put_swatch(legend, node->group, words, width);
            }
        }
    }
}

void chd_write_legend(chd_legend *legend) {
    /* It grows with the picture, to stay legible when that is shrunk to a page. */
    legend->em = round(fmax(CHD_FONT_SIZE - 2, fmin(legend->scene->whole.width / 70, 200)));
    explain_edges(legend);
    explain_groups(legend);
    explain_choice(legend);
    explain_labels(legend);
}
