#include "search/heat.h"

#include <math.h>
#include <string.h>

#include "search/moves/moves.h"

enum {
    BATCH = 64,
    QUENCH_SWEEPS = 150
};

/* log U for a uniform U, to within 0.06, read off the bits of a float. */
static double rough_log_uniform(chd_random *random) {
    float uniform = (float)(int32_t)(chd_random_bits(random) >> 33 | 1) * 0x1p-31F;
    int32_t bits = 0;
    memcpy(&bits, &uniform, sizeof bits);
    return (bits - (127 << 23)) * (M_LN2 / (1 << 23));
}

void chd_walk(chd_chain *chain, chd_heat *heat, chd_turn *turn) {
    uint64_t left = turn->steps - turn->used, steps = left < BATCH ? left : BATCH;
    chd_demand demand = {.edge_cost = chd_edge_price(heat)};
    chd_move move;
    for (uint64_t i = 0; i < steps; i++) {
        demand.least = heat->temperature * rough_log_uniform(&chain->random);
        if (chd_propose(chain, demand, &move)) {
            chd_make_move(chain, &move);
        }
    }
    turn->used += steps;
    if (heat->leverage > 0) {
        double edges = (double)(chain->tree.edge_count - chain->space->anchor_edges);
        double push = (edges - heat->edges) / heat->edges / chain->space->variables;
        heat->pressure = fmin(fmax(heat->pressure + push, -2), 2);
    }
}

uint64_t chd_quench_steps(const chd_space *space) {
    return (uint64_t)QUENCH_SWEEPS * (uint64_t)space->variables;
}

double chd_usual_edges(chd_chain *chain) {
    return (double)chd_chain_best(chain)->count + 2;
}

double chd_melting_temperature(chd_chain *chain) {
    double gain = chain->best.score - chain->space->empty_score;
    return fmax(gain / chd_usual_edges(chain) / 8, 3);
}

double chd_freezing_temperature(double melting) {
    return fmax(melting / 25, 0.5);
}
