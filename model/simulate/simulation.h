/* A random model whose variables are dealt to columns at random, and rows from it. */
#ifndef CHD_MODEL_SIMULATE_SIMULATION_H
#define CHD_MODEL_SIMULATE_SIMULATION_H

#include "model/simulate/truth.h"

enum {
    CHD_SIMULATED_DECIMALS = 5
};

/* Owns its truth and array. It never changes, so threads share it. */
typedef struct chd_simulation {
    chd_truth truth;    /* its edges are sorted, and join columns, not vertices */
    int *vertex_at;     /* by column */
    int largest_clique; /* 0 if the graph is not chordal */
    chd_random row_stream;
} chd_simulation;

/* Fails as limits.h says. The caller clears the simulation, also on failure. */
chd_status chd_simulation_init(chd_simulation *simulation, const chd_recipe *recipe, uint64_t seed,
                               chd_limits *limits);
void chd_simulation_clear(chd_simulation *simulation);

/* Sets a level's number, or a rounded value, for each column. `row` has room for twice as many. */
void chd_simulation_draw(const chd_simulation *simulation, chd_random *random, double *row);

#endif
