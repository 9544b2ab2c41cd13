#include "report/picture/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/printing.h"
#include "report/picture/dot_text.h"
#include "report/picture/label.h"

enum {
    LINE_COLUMNS = 22
};

static void write_set(const chd_array *sets, size_t row, chd_text *out) {
    chd_text_add_string(out, "label=< ");
    for (size_t first = sets->starts[row], i = first, columns = 0; i < sets->starts[row + 1]; i++) {
        const char *name = chd_string_at(sets, i);
        size_t width = chd_text_width(name, strlen(name)) + 2;
        if (i > first) {
            bool wraps = columns + width > LINE_COLUMNS;
            chd_text_add_string(out, wraps ? ", <br/> " : ", ");
            columns = wraps ? 0 : columns;
        }
        chd_dot_html(out, CHD_LEGIBLE(name));
        columns += width;
    }
    chd_text_add_string(out, " >");
}

typedef struct branch {
    int height, tallest; /* the links down to its farthest leaf, and the child on that way */
    int second_height;   /* the same without that child */
    bool is_turned;      /* it is drawn above its parent */
} branch;

static void measure_branches(const double *parents, int count, branch *branches) {
    for (int c = count - 1; c >= 0; c--) {
        if (isnan(parents[c])) {
            continue;
        }
        branch *parent = &branches[(int)parents[c]];
        int height = branches[c].height + 1;
        if (height > parent->height) {
            *parent = (branch){height, c, parent->height, false};
        } else if (height > parent->second_height) {
            parent->second_height = height;
        }
    }
}

/* Hangs a tree from its centre, which can halve its depth. Returns how many levels it then has. */
static int centre(branch *branches, int root) {
    const branch *top = &branches[root];
    int elsewhere = top->second_height;
    while (top->height > elsewhere + 1) {
        branches[top->tallest].is_turned = true;
        top = &branches[top->tallest];
        elsewhere = elsewhere < top->second_height ? top->second_height : elsewhere + 1;
    }
    return 1 + (top->height > elsewhere ? top->height : elsewhere);
}

/* Centres the trees. They then run downwards if deep and sideways if bushy, whichever fits the
 * smaller square. The sizes are those of a typical clique and its separator, in points. */
static const char *arrange(const double *parents, int count, branch *branches) {
    measure_branches(parents, count, branches);
    double leaves = 0, levels = 0;
    for (int c = 0; c < count; c++) {
        leaves += branches[c].height == 0;
        levels = isnan(parents[c]) ? fmax(levels, centre(branches, c)) : levels;
    }
    return fmax(120 * leaves, 70 * levels) <= fmax(200 * levels, 45 * leaves) ? "TB" : "LR";
}

chd_status chd_render_tree_dot(const chd_report *report, chd_text *out) {
    const chd_array *cliques = chd_find_member(report, "cliques")->columns;
    const chd_array *separators = chd_find_member(report, "separators")->columns;
    const double *parents = chd_find_member(report, "clique_parents")->columns->numbers;
    int count = (int)cliques->rows;
    branch *branches = calloc((size_t)count + 1, sizeof *branches);
    if (!branches) {
        return CHD_ERROR_MEMORY;
    }
    chd_text_add(
        out,
        "graph junction_tree {\n"
        "  graph [rankdir=%s, nodesep=0.15, ranksep=0.25, pad=0.12, fontname=\"%s\", fontsize=9,\n"
        "         label=\"\\nboxes: cliques; on the lines: separators\", fontcolor=\"#333333\"];\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#e6f0fa\", color=\"#1f5fa8\",\n"
        "        penwidth=0.9, height=0.3, margin=\"0.1,0.06\", fontname=\"%s\", fontsize=11];\n"
        "  edge [color=\"#7a828c\", fontcolor=\"#4d5560\", fontname=\"%s\", fontsize=9];\n",
        arrange(parents, count, branches), CHD_FONT, CHD_FONT, CHD_FONT);
    for (int c = 0; c < count; c++) {
        chd_text_add(out, "  clique%d [", c + 1);
        write_set(cliques, c, out);
        chd_text_add_string(out, "];\n");
        if (!isnan(parents[c])) {
            int parent = (int)parents[c];
            int upper = branches[c].is_turned ? c : parent, lower = c + parent - upper;
            chd_text_add(out, "  clique%d -- clique%d [", upper + 1, lower + 1);
            write_set(separators, c, out);
            chd_text_add_string(out, "];\n");
        }
    }
    chd_text_add_string(out, "}\n");
    free(branches);
    return CHD_OK;
}
