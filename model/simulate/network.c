#include "model/simulate/network.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

chd_status chd_network_init(chd_network *network, int vertices, int levels, size_t arcs) {
    *network = (chd_network){.vertices = vertices, .levels = levels};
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

void chd_network_clear(chd_network *network) {
    free(network->arcs);
    free(network->first);
    free(network->noise);
    free(network->odds);
    *network = (chd_network){0};
}

/* Box and Muller (1958). */
static double draw_normal(chd_random *random) {
    double radius = sqrt(-2 * log(chd_random_unit(random)));
    return radius * cos(2 * M_PI * chd_random_unit(random));
}

static double draw_number(const chd_network *network, int v, const double *row,
                          chd_random *random) {
    double value = network->noise[v] * draw_normal(random);
    for (size_t a = network->first[v]; a < network->first[v + 1]; a++) {
        value += network->arcs[a].weight * row[network->arcs[a].parent];
    }
    return value;
}

static int draw_level(const chd_network *network, int v, const double *row, chd_random *random) {
    int levels = network->levels;
    double odds[CHD_SIMULATE_MAX_LEVELS];
    memcpy(odds, network->odds + (size_t)v * levels, levels * sizeof *odds);
    for (size_t a = network->first[v]; a < network->first[v + 1]; a++) {
        const chd_arc *arc = &network->arcs[a];
        odds[((int)row[arc->parent] + arc->shift) % levels] *= arc->weight;
    }
    for (int level = 1; level < levels; level++) {
        odds[level] += odds[level - 1];
    }
    double threshold = odds[levels - 1] * chd_random_unit(random);
    int level = 0;
    while (level < levels - 1 && odds[level] < threshold) {
        level++;
    }
    return level;
}

void chd_network_draw(const chd_network *network, chd_random *random, double *row) {
    for (int v = 0; v < network->vertices; v++) {
        row[v] = network->levels ? draw_level(network, v, row, random)
                                 : draw_number(network, v, row, random);
    }
}
