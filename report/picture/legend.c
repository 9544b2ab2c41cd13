#include "report/picture/legend.h"

#include <math.h>

#include "report/picture/dot_text.h"
#include "report/picture/style.h"
#include "report/remarks.h"

/* The legend is a grid, in which an entry is a sample and its words. */
enum {
    ENTRIES_IN_A_ROW = 4,
    WHOLE_ROW = 2 * ENTRIES_IN_A_ROW,
    MAX_GROUPS = 32
};

typedef struct legend {
    const chd_scene *scene;
    chd_text *out;
    int em; /* the font size */
    int rows;
} legend;

static void next_row(legend *key) {
    if (key->rows++ == 0) {
        chd_text_add(key->out,
                     "  graph [fontsize=%d, fontcolor=\"#333333\", label=<\n"
                     "    <table border=\"0\" cellspacing=\"0\" cellpadding=\"%d\">"
                     "<tr><td height=\"%d\"></td>",
                     key->em, key->em / 4, key->em);
    }
    chd_text_add_string(key->out, "</tr>\n    <tr>");
}

static void put_words(const legend *key, const char *words, int cells) {
    chd_text_add(key->out, "<td align=\"left\" colspan=\"%d\">", cells);
    chd_dot_html(key->out, words);
    chd_text_add_string(key->out, "  </td>");
}

/* Blocks of colour with spaces between: one makes a line or a swatch, and several make dashes. */
static void put_sample(const legend *key, chd_colour colour, int blocks, int width, int height) {
    chd_text_add(key->out,
                 "<td><table border=\"0\" cellspacing=\"0\" cellpadding=\"0\" align=\"right\" "
                 "fixedsize=\"true\" width=\"%d\" height=\"%d\"><tr>",
                 (2 * blocks - 1) * width, height);
    for (int i = 0; i < 2 * blocks - 1; i++) {
        chd_text_add(key->out, "<td bgcolor=\"%s\" width=\"%d\" height=\"%d\"></td>",
                     i % 2 ? "#ffffff" : colour.text, width, height);
    }
    chd_text_add_string(key->out, "</tr></table></td>");
}

/* To one significant digit, towards zero. */
static double round_down(double value) {
    double unit = pow(10, floor(log10(fabs(value))));
    return trunc(value / unit * (1 + 1e-9)) * unit;
}

static void put_value(const legend *key, const chd_edge_scale *scale, double value) {
    if (!isnormal(value)) {
        return;
    }
    value = round_down(value);
    chd_stroke stroke = chd_edge_stroke(key->scene, scale, value);
    put_sample(key, stroke.colour, 1, 2 * key->em, (int)fmax(1, round(stroke.width)));
    put_words(key, CHD_FORMAT("%s%g", value < 0 ? "−" : "", fabs(value)), 1);
}

static void explain_scale(legend *key, const chd_edge_scale *scale) {
    double min = INFINITY, max = 0;
    for (size_t e = 0; e < key->scene->drawn_count; e++) {
        const chd_drawn_edge *edge = key->scene->links[e].edge;
        min = edge->scale == scale ? fmin(min, edge->value) : min;
        max = edge->scale == scale ? fmax(max, edge->value) : max;
    }
    next_row(key);
    put_words(key, scale->title, 2);
    if (min < max / 5) {
        put_value(key, scale, scale->negative_colour && min < 0 ? min : max / 10);
    }
    put_value(key, scale, max / 3);
    put_value(key, scale, max);
}

static void explain_edges(legend *key) {
    const chd_scene *scene = key->scene;
    const chd_edge_scale *explained[2] = {NULL};
    bool dashed = false;
    for (size_t e = 0; e < scene->drawn_count; e++) {
        const chd_drawn_edge *edge = scene->links[e].edge;
        if (edge->scale != explained[0] && !explained[1]) {
            explained[explained[0] != NULL] = edge->scale;
            explain_scale(key, edge->scale);
        }
        dashed |= edge->dashed;
    }
    if (dashed) {
        next_row(key);
        put_sample(key, (chd_colour){"#555555"}, 3, key->em * 2 / 5, 1);
        put_words(key, scene->picture->dashed_title, WHOLE_ROW - 1);
    }
}

static void explain_groups(legend *key) {
    const chd_scene *scene = key->scene;
    for (int group = 0, shown = 0; group < scene->groups.count; group++) {
        bool is_drawn = false;
        for (int i = 0; i < scene->node_count; i++) {
            is_drawn |= scene->nodes[i].group == group;
        }
        if (!is_drawn) {
            continue;
        }
        if (shown % ENTRIES_IN_A_ROW == 0) {
            next_row(key);
        }
        if (shown++ == MAX_GROUPS) {
            put_words(key, "and further groups", 2);
            return;
        }
        put_sample(key, chd_group_fill(group), 1, key->em, key->em);
        put_words(key, scene->groups.names[group], 1);
    }
}

static void explain_choice(legend *key) {
    const chd_scene *scene = key->scene;
    const chd_data *data = scene->picture->data;
    int discrete = 0;
    for (int i = 0; i < scene->node_count; i++) {
        discrete += data->columns[scene->nodes[i].variable].levels > 0;
    }
    if (discrete > 0 && discrete < scene->node_count) {
        next_row(key);
        put_words(key, "square corners: discrete; round corners: continuous", WHOLE_ROW);
    }
    if (scene->node_count < data->count) {
        next_row(key);
        put_words(key,
                  CHD_FORMAT("%s of %s variables: those %s", CHD_FIGURE(scene->node_count, 0),
                             CHD_FIGURE(data->count, 0),
                             scene->is_community  ? "in the community of the one in bold"
                             : scene->centre >= 0 ? "around the one in bold outline"
                                                  : "with the strongest edges"),
                  WHOLE_ROW);
    }
    if (scene->drawn_count < scene->link_count) {
        next_row(key);
        put_words(key,
                  CHD_FORMAT("the strongest %s of %s edges", CHD_FIGURE(scene->drawn_count, 0),
                             CHD_FIGURE(scene->link_count, 0)),
                  WHOLE_ROW);
    }
}

void chd_write_legend(const chd_scene *scene, chd_text *out) {
    double left = INFINITY, right = -INFINITY;
    for (int i = 0; i < scene->node_count; i++) {
        left = fmin(left, scene->nodes[i].x);
        right = fmax(right, scene->nodes[i].x);
    }
    /* It grows with the picture, to stay legible when that is shrunk to a page. */
    legend key = {scene, out, .em = (int)fmax(CHD_FONT_SIZE - 2, fmin((right - left) / 70, 200))};
    explain_edges(&key);
    explain_groups(&key);
    explain_choice(&key);
    if (key.rows) {
        chd_text_add_string(out, "</tr></table>>];\n");
    }
}
