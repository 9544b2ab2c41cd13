#include "report/picture/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/printing.h"
#include "report/picture/dot_text.h"

enum {
    LINE_COLUMNS = 22
};

static void write_set(const chd_data *data, const uint16_t *set, int size, FILE *stream) {
    fputs("label=< ", stream);
    for (size_t i = 0, columns = 0; i < (size_t)size; i++) {
        const char *name = data->columns[set[i]].name;
        size_t width = chd_text_width(name, strlen(name)) + 2;
        if (i > 0) {
            bool wraps = columns + width > LINE_COLUMNS;
            fputs(wraps ? ", <br/> " : ", ", stream);
            columns = wraps ? 0 : columns;
        }
        chd_dot_html(stream, name);
        columns += width;
    }
    fputs(" >", stream);
}

typedef struct branch {
    int height, tallest; /* the links down to its farthest leaf, and the child on that way */
    int second_height;   /* the same without that child */
    bool is_turned;      /* it is drawn above its parent */
} branch;

static void measure_branches(const chd_decomposition *decomposition, branch *branches) {
    for (int c = decomposition->count - 1; c >= 0; c--) {
        if (decomposition->parts[c].parent < 0) {
            continue;
        }
        branch *parent = &branches[decomposition->parts[c].parent];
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
static const char *arrange(const chd_decomposition *decomposition, branch *branches) {
    measure_branches(decomposition, branches);
    double leaves = 0, levels = 0;
    for (int c = 0; c < decomposition->count; c++) {
        leaves += branches[c].height == 0;
        levels = decomposition->parts[c].parent < 0 ? fmax(levels, centre(branches, c)) : levels;
    }
    return fmax(120 * leaves, 70 * levels) <= fmax(200 * levels, 45 * leaves) ? "TB" : "LR";
}

chd_status chd_tree_dot(const chd_data *data, const chd_decomposition *decomposition,
                        FILE *stream) {
    branch *branches = calloc((size_t)decomposition->count + 1, sizeof *branches);
    if (!branches) {
        return CHD_ERROR_MEMORY;
    }
    fprintf(
        stream,
        "graph junction_tree {\n"
        "  graph [rankdir=%s, nodesep=0.15, ranksep=0.25, pad=0.12, fontname=\"%s\", fontsize=9,\n"
        "         label=\"\\nboxes: cliques; on the lines: separators\", fontcolor=\"#333333\"];\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#e6f0fa\", color=\"#1f5fa8\",\n"
        "        penwidth=0.9, height=0.3, margin=\"0.1,0.06\", fontname=\"%s\", fontsize=11];\n"
        "  edge [color=\"#7a828c\", fontcolor=\"#4d5560\", fontname=\"%s\", fontsize=9];\n",
        arrange(decomposition, branches), CHD_DOT_FONT, CHD_DOT_FONT, CHD_DOT_FONT);
    for (int c = 0; c < decomposition->count; c++) {
        const chd_part *part = &decomposition->parts[c];
        fprintf(stream, "  clique%d [", c + 1);
        write_set(data, part->clique, part->clique_size, stream);
        fputs("];\n", stream);
        if (part->parent >= 0) {
            int upper = branches[c].is_turned ? c : part->parent, lower = c + part->parent - upper;
            fprintf(stream, "  clique%d -- clique%d [", upper + 1, lower + 1);
            write_set(data, part->separator, part->separator_size, stream);
            fputs("];\n", stream);
        }
    }
    fputs("}\n", stream);
    free(branches);
    return CHD_OK;
}
