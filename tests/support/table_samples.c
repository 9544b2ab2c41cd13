#include "tests/support/table_samples.h"

#include "tests/support/small_problem.h"
#include "tests/support/testing.h"

synthetic *formula_table(int count, const char *score) {
    synthetic *sample =
        synthetic_new(count, 288, (const int[]){3, 4, 3, 2, 4, 0}, 6, WHOLE_WEIGHTS);
    for (int row = 0; row < 288; row++) {
        int a = row / 96, b = row / 24 % 4, c = row / 8 % 3, d = row / 4 % 2, e = row % 4;
        for (int v = 0; v < 5; v++) {
            sample->codes[v][row] = (uint16_t)(const int[]){a, b, c, d, e}[v];
        }
        if (count == 6) {
            sample->values[5][row] = e;
        }
        sample->weights[row] = (1 + a * b + 2 * c * d + (a + 1) * e + 3 * b * c * e + d * e) % 7;
    }
    synthetic_score_with(sample, default_settings(score));
    return sample;
}

static double draw_given(synthetic *sample, int v, double field) {
    if (sample->values[v]) {
        return field + random_normal(&sample->random);
    }
    return chd_random_unit(&sample->random) * (1 + exp(-2 * field)) < 1 ? 1 : -1;
}

void draw_network(synthetic *sample, const chd_edges *edges, double coupling) {
    double x[SYNTHETIC_VARIABLES] = {0};
    for (size_t row = 0; row < sample->rows; row++) {
        for (int step = 0; step < 8 * sample->count; step++) {
            int v = step % sample->count;
            double field = 0;
            for (const chd_edge *edge = edges->items; edge < edges->items + edges->count; edge++) {
                field += edge->u == v ? x[edge->v] : edge->v == v ? x[edge->u] : 0;
            }
            x[v] = draw_given(sample, v, coupling * field);
        }
        for (int v = 0; v < sample->count; v++) {
            if (sample->values[v]) {
                sample->values[v][row] = x[v];
            } else {
                sample->codes[v][row] = x[v] > 0;
            }
        }
    }
}

chd_edges edges_from_text(const char *pairs) {
    chd_edges edges = {0};
    for (size_t i = 0; i + 1 < strlen(pairs); i += 3) {
        require(!chd_edges_add(&edges, pairs[i] - '0', pairs[i + 1] - '0'));
    }
    chd_edges_sort(&edges);
    return edges;
}

chd_edges grid_edges(int rows, int columns) {
    chd_edges edges = {0};
    for (int v = 0; v < rows * columns; v++) {
        require(v % columns == columns - 1 || !chd_edges_add(&edges, v, v + 1));
        require(v / columns == rows - 1 || !chd_edges_add(&edges, v, v + columns));
    }
    return edges;
}
