/* A model in the form that rows are drawn from: each vertex given some earlier ones.
 *
 *   Gaussian   x_v = Σ weight · x_parent + noise_v · z,  with z standard normal
 *   discrete   P(x_v = a) ∝ odds_{v,a} · Π weight,  over the parents with x_parent + shift ≡ a
 *
 * With `sweeps`, a vertex's parents are all its neighbours, and each row is the end of a Gibbs
 * sampler of its own. */
#ifndef CHD_MODEL_SIMULATE_NETWORK_H
#define CHD_MODEL_SIMULATE_NETWORK_H

#include <math.h>

#include "base/random.h"
#include "graph/edges.h"

enum {
    CHD_SIMULATE_MAX_CLIQUE = 32,
    CHD_SIMULATE_MAX_LEVELS = 26,    /* a letter each */
    CHD_SIMULATE_MAX_WISHART = 2000, /* variables; inverting cannot be cancelled */
    CHD_SIMULATE_MAX_DEGREE = 50,    /* the mean, for a Gibbs sampler; nor can one row */
    CHD_SIMULATE_MAX_DENSE = 5000    /* variables, where the graph is not chordal */
};

typedef struct chd_arc {
    int parent, shift;
    double weight;
} chd_arc;

/* Owns its arrays. */
typedef struct chd_true_network {
    int vertices;
    int levels; /* 0 if Gaussian */
    int sweeps; /* 0 if every parent is earlier */
    chd_arc *arcs;
    size_t *first; /* the arcs into v are first[v] … first[v + 1] − 1 */
    double *noise; /* Gaussian: by vertex */
    double *odds;  /* discrete: by vertex, then level */
} chd_true_network;

/* Allocates the arrays, as zeros. The caller clears the network, also on failure. */
chd_status chd_true_network_init(chd_true_network *network, int vertices, int levels, size_t arcs);
void chd_true_network_clear(chd_true_network *network);

/* Draws one value per vertex; a discrete value is its level's number. O(arcs + vertices · levels) a
 * sweep.
 */
void chd_true_network_draw(const chd_true_network *network, chd_random *random, double *row);

/* A factor near 1 for one edge's strength. Were all edges equally strong, their effects could
 * cancel exactly. */
static inline double chd_random_spread(chd_random *random) {
    return 0.75 + 0.5 * chd_random_unit(random);
}

/* Box and Muller (1958). */
static inline double chd_random_normal(chd_random *random) {
    double radius = sqrt(-2 * log(chd_random_unit(random)));
    return radius * cos(2 * M_PI * chd_random_unit(random));
}

static inline double chd_random_sign(chd_random *random) {
    return chd_random_below(random, 2) ? 1 : -1;
}

#endif
