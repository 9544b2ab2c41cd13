/* Discrete models on any graph: Ising's for two levels, and Potts's for more. Each edge u–v has a
 * shift, and multiplies by its weight the probability of the rows with x_u + shift ≡ x_v. */
#include "model/simulate/truth.h"

/* From a random start. More would trade time for accuracy under strong effects. */
enum {
    SWEEPS = 100
};

chd_status chd_potts_truth(const chd_recipe *recipe, chd_random *random, chd_truth *truth) {
    int p = recipe->vertices, levels = recipe->levels;
    chd_true_network *network = &truth->network;
    chd_status status = chd_draw_shape(recipe, random, &truth->edges);
    status = status ? status : chd_true_network_init(network, p, levels, 2 * truth->edges.count);
    if (status) {
        return status;
    }
    const chd_edge *edges = truth->edges.items;
    for (size_t e = 0; e < truth->edges.count; e++) {
        network->first[edges[e].u]++;
        network->first[edges[e].v]++;
    }
    for (int v = 0; v < p; v++) { /* each now ends its arcs, and moves back to begin them */
        network->first[v + 1] += network->first[v];
    }
    for (size_t e = 0; e < truth->edges.count; e++) {
        int u = edges[e].u, v = edges[e].v, shift = chd_random_below(random, levels);
        double weight =
            1 + chd_random_spread(random) * levels * recipe->effect / (1 - recipe->effect);
        network->arcs[--network->first[v]] = (chd_arc){u, shift, weight};
        network->arcs[--network->first[u]] = (chd_arc){v, (levels - shift) % levels, weight};
    }
    for (size_t i = 0; i < (size_t)p * levels; i++) {
        network->odds[i] = 1;
    }
    network->sweeps = SWEEPS;
    truth->effect = recipe->effect;
    return CHD_OK;
}
