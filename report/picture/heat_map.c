#include "report/picture/heat_map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/printing.h"
#include "report/picture/chart.h"

enum {
    MAX_LABELS = 120,
    LABEL_COLUMNS = 23,
    MAX_CELLS = 500 /* along a side; past that a cell shows the highest of its block */
};

/* In points. gnuplot's own margins squeeze the cells when names are long. */
typedef struct frame {
    int font;
    double labels, side; /* to the left of and below the square of cells; and that square */
    double width, height;
} frame;

static frame frame_of(const chd_names *names) {
    int count = (int)names->count;
    frame made = {.font = count > 40 ? 7 : 10, .labels = 60, .side = 630};
    if (count <= MAX_LABELS) {
        size_t widest = 0;
        for (int v = 0; v < count; v++) {
            size_t width = chd_text_width(names->words[v], strlen(names->words[v]));
            widest = width > widest ? width : widest;
        }
        made.labels = 16 + 0.75 * made.font * fmin((double)widest, LABEL_COLUMNS);
        made.side = fmax(280, 1.3 * made.font * count);
    }
    made.width = made.labels + made.side + 90;
    made.height = made.labels + made.side + 36;
    return made;
}

static void place_cells(frame around, chd_text *script) {
    double far = around.labels + around.side;
    chd_text_add(script,
                 "set margins at screen %.4f, at screen %.4f, at screen %.4f, at screen %.4f\n"
                 "set colorbox user origin screen %.4f, %.4f size screen %.4f, %.4f\n",
                 around.labels / around.width, far / around.width, around.labels / around.height,
                 far / around.height, (far + 12) / around.width, around.labels / around.height,
                 14 / around.width, around.side / around.height);
}

/* The names are labels, since gnuplot would read a tic's text as a format. */
static void label_axes(chd_chart *chart, const chd_names *names, frame around) {
    chd_text *script = &chart->script;
    if (names->count > MAX_LABELS) {
        chd_text_add_string(script, "set xlabel 'variable, in the order of the columns'\n"
                                    "set ylabel 'variable, in the order of the columns'\n");
        return;
    }
    double edge = around.labels - 6;
    chd_text_add_string(script, "unset xtics\nunset ytics\n");
    for (size_t v = 0; v < names->count; v++) {
        chd_text_add_string(script, "set label ");
        chd_chart_string(chart, names->words[v], LABEL_COLUMNS);
        chd_text_add(script, " at first %zu, screen %.4f right rotate by 90 font ',%d'\nset label ",
                     v + 1, edge / around.height, around.font);
        chd_chart_string(chart, names->words[v], LABEL_COLUMNS);
        chd_text_add(script, " at screen %.4f, first %zu right font ',%d'\n", edge / around.width,
                     v + 1, around.font);
    }
}

static bool write_cells(const chd_member *matrix, int count, int block, chd_text *script) {
    int side = (count + block - 1) / block + 1; /* an image needs two rows */
    float *cells = calloc((size_t)side * side, sizeof *cells);
    if (!cells) {
        return false;
    }
    for (size_t i = 0; i < chd_row_count(matrix); i++) {
        int u = matrix->columns[0].indices[i] / block, v = matrix->columns[1].indices[i] / block;
        cells[u * side + v] = cells[v * side + u] =
            fmaxf(cells[u * side + v], (float)matrix->columns[2].numbers[i]);
    }
    chd_text_add_string(script, "$cells << END\n");
    for (int i = 0; i < side * side; i++) {
        chd_text_add(script, "%.3g%c", cells[i], (i + 1) % side ? ' ' : '\n');
    }
    chd_text_add_string(script, "END\n");
    free(cells);
    return true;
}

chd_status chd_draw_heat_map(chd_reporter *reporter, const chd_heat_map *map, const char *path,
                             chd_text *out) {
    const chd_names *names = map->matrix->columns->style.names;
    int count = (int)names->count, block = count > MAX_CELLS ? (count - 1) / MAX_CELLS + 1 : 1;
    frame around = frame_of(names);
    chd_chart chart = {.path = path, .width = around.width, .height = around.height};
    if (!write_cells(map->matrix, count, block, &chart.script)) {
        return CHD_ERROR_MEMORY;
    }
    chd_text_add(&chart.script,
                 "unset key\nset xrange [0.5:%d.5]\nset yrange [%d.5:0.5]\nset cbrange [0:1]\n"
                 "set cblabel '%s'\nset title '%s'\nset palette defined (0 'white', 1 '%s')\n",
                 count, count, map->scale->title, map->title, map->scale->colour);
    place_cells(around, &chart.script);
    label_axes(&chart, names, around);
    chd_text_add(
        &chart.script,
        "b = %d\nplot $cells matrix using (b*($1+0.5)+0.5):(b*($2+0.5)+0.5):3 with image%s\n",
        block, count <= MAX_LABELS ? " pixels" : "");
    return chd_chart_draw(reporter, &chart, out);
}
