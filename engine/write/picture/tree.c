#include "engine/write/picture/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/write/picture/dot_text.h"
#include "engine/write/text.h"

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

/* Downwards for a deep tree and sideways for a bushy one, whichever fits the smaller square. The
 * sizes are those of a typical clique and its separator, in points. NULL if memory runs out. */
static const char *best_direction(const chd_decomposition *decomposition) {
    int *below = calloc((size_t)decomposition->count + 1, sizeof *below); /* levels under each */
    if (!below) {
        return NULL;
    }
    double leaves = 0, levels = 0;
    for (int c = decomposition->count - 1; c >= 0; c--) {
        int parent = decomposition->parts[c].parent;
        leaves += below[c] == 0;
        levels = fmax(levels, below[c] + 1);
        if (parent >= 0 && below[parent] <= below[c]) {
            below[parent] = below[c] + 1;
        }
    }
    free(below);
    return fmax(120 * leaves, 70 * levels) <= fmax(200 * levels, 45 * leaves) ? "TB" : "LR";
}

chd_status chd_tree_dot(const chd_data *data, const chd_decomposition *decomposition,
                        FILE *stream) {
    const char *direction = best_direction(decomposition);
    if (!direction) {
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
        direction, CHD_DOT_FONT, CHD_DOT_FONT, CHD_DOT_FONT);
    for (int c = 0; c < decomposition->count; c++) {
        const chd_part *part = &decomposition->parts[c];
        fprintf(stream, "  clique%d [", c + 1);
        write_set(data, part->clique, part->clique_size, stream);
        fputs("];\n", stream);
        if (part->parent >= 0) {
            fprintf(stream, "  clique%d -- clique%d [", part->parent + 1, c + 1);
            write_set(data, part->separator, part->separator_size, stream);
            fputs("];\n", stream);
        }
    }
    fputs("}\n", stream);
    return CHD_OK;
}
