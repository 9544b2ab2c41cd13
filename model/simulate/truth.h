/* Random models: a graph, and a network whose distribution has exactly that graph. */
#ifndef CHD_MODEL_SIMULATE_TRUTH_H
#define CHD_MODEL_SIMULATE_TRUTH_H

#include "base/limits.h"
#include "model/simulate/network.h"

typedef enum chd_shape {
    CHD_SHAPE_CHORDAL,
    CHD_SHAPE_CYCLE,
    CHD_SHAPE_GRID,
    CHD_SHAPE_RANDOM
} chd_shape;

typedef struct chd_recipe {
    chd_shape shape;
    int vertices;
    int levels;      /* chordal only; 0 for Gaussian */
    int clique_size; /* chordal only; at most `vertices` */
    size_t edges;    /* chordal and random only; no more than there is room for */
    double effect;
} chd_recipe;

/* Owns its network and edges. */
typedef struct chd_truth {
    chd_network network;
    chd_edges edges;
    double effect; /* the recipe's, or less if no distribution has edges so strong */
} chd_truth;

/* Each fills a truth that is all zeros, which the caller clears, also on failure. */

/* O(vertices · clique size) in time and memory. */
chd_status chd_chordal_truth(const chd_recipe *recipe, chd_random *random, chd_truth *truth);

/* The other shapes, from a precision matrix: O(vertices³) time and O(vertices²) memory. */
chd_status chd_precision_truth(const chd_recipe *recipe, chd_random *random, chd_limits *limits,
                               chd_truth *truth);

#endif
