/* Random models: a graph, and a network whose distribution has exactly that graph. */
#ifndef CHD_MODEL_SIMULATE_TRUTH_H
#define CHD_MODEL_SIMULATE_TRUTH_H

#include "base/limits.h"
#include "model/simulate/network.h"

typedef enum chd_graph_shape {
    CHD_SHAPE_CHORDAL,
    CHD_SHAPE_CYCLE,
    CHD_SHAPE_GRID,
    CHD_SHAPE_RANDOM,
    CHD_SHAPE_CLUSTER,
    CHD_SHAPE_SCALE_FREE,
    CHD_SHAPE_LATTICE /* the grid, by its other name */
} chd_graph_shape;

typedef struct chd_recipe {
    chd_graph_shape shape;
    int vertices;
    int levels;      /* 0 for Gaussian */
    int clique_size; /* chordal only; at most `vertices` */
    size_t edges;    /* chordal, random and cluster only; no more than there is room for */
    double effect;
    bool is_wishart; /* Gaussian and not chordal only; it takes the place of the effect */
} chd_recipe;

/* Owns its network and edges. */
typedef struct chd_truth {
    chd_true_network network;
    chd_edges edges;
    double effect; /* the recipe's, or less if no distribution has edges so strong; of a Wishart
                      model, the mean size of the partial correlations */
} chd_truth;

/* The most edges that a chordal, random or cluster graph can have. */
double chd_room_for_edges(const chd_recipe *recipe);

/* Fills an empty list with a graph of any shape but the chordal one. */
chd_status chd_draw_shape(const chd_recipe *recipe, chd_random *random, chd_edges *edges);

/* Sets the diagonal of a precision matrix, and then its entry for each of the sorted edges.
 * CHD_ERROR_GRAPH if rounding has made it singular. O(vertices³). */
chd_status chd_draw_wishart(int vertices, const chd_edges *edges, chd_random *random,
                            chd_limits *limits, double *precision);

/* Each fills a truth that is all zeros, which the caller clears, also on failure. */

/* O(vertices · clique size) in time and memory. */
chd_status chd_chordal_truth(const chd_recipe *recipe, chd_random *random, chd_truth *truth);

/* The other shapes, with levels. */
chd_status chd_potts_truth(const chd_recipe *recipe, chd_random *random, chd_truth *truth);

/* The other shapes, from a precision matrix: O(vertices³) time and O(vertices²) memory. */
chd_status chd_precision_truth(const chd_recipe *recipe, chd_random *random, chd_limits *limits,
                               chd_truth *truth);

#endif
