/* A random chordal model, grown along a perfect ordering. Each vertex's parents are an earlier
 * vertex, its host, and some of the host's parents. They are therefore complete, so the graph is
 * chordal and any distribution of each vertex given its parents is Markov with respect to it. */
#include <math.h>
#include <stdlib.h>

#include "model/simulate/truth.h"

static int parent_count(const chd_true_network *network, int v) {
    return (int)(network->first[v + 1] - network->first[v]);
}

/* Decides how many parents each vertex has. The first vertices form as large a clique as the edges
 * allow, so that every later one can find a host. The rest get one parent each before any gets a
 * second, which keeps the graph connected where it can be. */
static chd_status deal_edges(const chd_recipe *recipe, chd_random *random,
                             chd_true_network *network) {
    int *open = malloc(recipe->vertices * sizeof *open);
    if (!open) {
        return CHD_ERROR_MEMORY;
    }
    size_t *parents = network->first + 1;
    size_t left = recipe->edges;
    int core = 0;
    for (; core < recipe->clique_size && (size_t)core <= left; core++) {
        parents[core] = core;
        left -= core;
    }
    const size_t caps[] = {1, core - 1};
    for (int round = 0; round < 2; round++) {
        int open_count = 0;
        for (int v = core; v < recipe->vertices; v++) {
            if (parents[v] < caps[round]) {
                open[open_count++] = v;
            }
        }
        for (; left > 0 && open_count > 0; left--) {
            int i = chd_random_below(random, open_count);
            if (++parents[open[i]] == caps[round]) {
                open[i] = open[--open_count];
            }
        }
    }
    for (int v = 0; v < recipe->vertices; v++) {
        network->first[v + 1] += network->first[v];
    }
    free(open);
    return CHD_OK;
}

static void choose_parents(chd_true_network *network, int v, chd_random *random) {
    int wanted = parent_count(network, v) - 1;
    if (wanted < 0) {
        return;
    }
    int host = 0;
    do {
        host = chd_random_below(random, v);
    } while (parent_count(network, host) < wanted);

    chd_arc *arc = network->arcs + network->first[v];
    arc->parent = host;
    for (int left = parent_count(network, host); wanted > 0; left--) {
        if (chd_random_below(random, left) < wanted) {
            arc[wanted--].parent = network->arcs[network->first[host + 1] - left].parent;
        }
    }
}

static double slope_sign(const chd_true_network *network, int v, int parent) {
    const chd_arc *arc = network->arcs + network->first[v];
    while (arc->parent != parent) {
        arc++;
    }
    return copysign(1, arc->weight);
}

/* A slope of r / √(1 − r²) on one parent gives the correlation r, and dividing by √(1 + Σ slope²)
 * keeps variances from growing. A vertex adds the product of two slopes to its parents' entry in
 * the precision matrix. The signs are chosen so that this never works against what is there, or
 * some edges would all but vanish. */
static void weigh_gaussian(chd_true_network *network, int v, double effect, chd_random *random) {
    chd_arc *arcs = network->arcs + network->first[v];
    double host_sign = chd_random_sign(random);
    double variance = 1;
    for (int i = 0; i < parent_count(network, v); i++) {
        double sign = i == 0 ? 1 : -slope_sign(network, arcs[0].parent, arcs[i].parent);
        double slope = chd_random_spread(random) * effect / sqrt(1 - effect * effect);
        arcs[i].weight = host_sign * sign * slope;
        variance += arcs[i].weight * arcs[i].weight;
    }
    network->noise[v] = 1 / sqrt(variance);
    for (int i = 0; i < parent_count(network, v); i++) {
        arcs[i].weight *= network->noise[v];
    }
}

/* To follow one parent with probability r, and otherwise take any of L levels, is to multiply the
 * odds of one level by 1 + L r / (1 − r). For two even levels, r is the correlation. */
static void weigh_discrete(chd_true_network *network, int v, double effect, chd_random *random) {
    int levels = network->levels;
    chd_arc *arcs = network->arcs + network->first[v];
    for (int i = 0; i < parent_count(network, v); i++) {
        arcs[i].shift = chd_random_below(random, levels);
        arcs[i].weight = 1 + chd_random_spread(random) * levels * effect / (1 - effect);
    }
    for (int level = 0; level < levels; level++) {
        network->odds[(size_t)v * levels + level] = 1 + 2 * chd_random_unit(random);
    }
}

chd_status chd_chordal_truth(const chd_recipe *recipe, chd_random *random, chd_truth *truth) {
    chd_true_network *network = &truth->network;
    truth->effect = recipe->effect;
    chd_status status =
        chd_true_network_init(network, recipe->vertices, recipe->levels, recipe->edges);
    if (!status) {
        status = deal_edges(recipe, random, network);
    }
    for (int v = 0; !status && v < recipe->vertices; v++) {
        choose_parents(network, v, random);
        for (size_t a = network->first[v]; !status && a < network->first[v + 1]; a++) {
            status = chd_edges_add(&truth->edges, network->arcs[a].parent, v);
        }
    }
    /* Weights come last, so that one seed gives one graph for either kind of variable. */
    for (int v = 0; !status && v < recipe->vertices; v++) {
        (recipe->levels ? weigh_discrete : weigh_gaussian)(network, v, recipe->effect, random);
    }
    return status;
}
