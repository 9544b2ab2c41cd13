#include "model/simulate/network.h"

#include <math.h>
#include <stdlib.h>

chd_status chd_true_network_init(chd_true_network *network, int vertices, int levels, size_t arcs) {
    *network = (chd_true_network){.vertices = vertices, .levels = levels};
    network->arcs = calloc(arcs + 1, sizeof *network->arcs);
    network->first = calloc((size_t)vertices + 1, sizeof *network->first);
    if (levels) {
        network->odds = calloc((size_t)vertices * levels, sizeof *network->odds);
    } else {
        network->noise = calloc(vertices, sizeof *network->noise);
    }
    bool whole = network->arcs && network->first && (network->odds || network->noise);
    return whole ? CHD_OK : CHD_ERROR_MEMORY;
}

void chd_true_network_clear(chd_true_network *network) {
    free(network->arcs);
    free(network->first);
    free(network->noise);
    free(network->odds);
    *network = (chd_true_network){0};
}

static double draw_number(const chd_true_network *network, int v, const double *row,
                          chd_random *random) {
    double value = network->noise[v] * chd_random_normal(random);
    for (size_t a = network->first[v]; a < network->first[v + 1]; a++) {
        value += network->arcs[a].weight * row[network->arcs[a].parent];
    }
    return value;
}

static int draw_level(const chd_true_network *network, int v, const double *row,
                      chd_random *random) {
    int levels = network->levels;
    double odds[CHD_SIMULATE_MAX_LEVELS];
    for (int level = 0; level < levels; level++) {
        odds[level] = network->odds[(size_t)v * levels + level];
    }
    for (size_t a = network->first[v]; a < network->first[v + 1]; a++) {
        const chd_arc *arc = &network->arcs[a];
        int favoured = (int)row[arc->parent] + arc->shift;
        if ((odds[favoured < levels ? favoured : favoured - levels] *= arc->weight) > 0x1p900) {
            for (int level = 0; level < levels; level++) { /* a hub's would overflow */
                odds[level] *= 0x1p-400;
            }
        }
    }
    for (int level = 1; level < levels; level++) {
        odds[level] += odds[level - 1];
    }
    double threshold = odds[levels - 1] * chd_random_unit(random);
    int level = 0;
    for (int next = 1; next < levels; next++) {
        level += odds[next - 1] < threshold;
    }
    return level;
}

void chd_true_network_draw(const chd_true_network *network, chd_random *random, double *row) {
    for (int v = 0; network->sweeps && v < network->vertices; v++) {
        row[v] = chd_random_below(random, network->levels);
    }
    for (int sweep = 0; sweep == 0 || sweep < network->sweeps; sweep++) {
        for (int v = 0; v < network->vertices; v++) {
            row[v] = network->levels ? draw_level(network, v, row, random)
                                     : draw_number(network, v, row, random);
        }
    }
}
