#include "search/strategies/heat.h"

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
    chd_demand demand = {.edge_cost = chd_edge_price(heat),
                         .favours_partners = heat->favours_partners};
    chd_move move;
    for (uint64_t i = 0; i < steps; i++) {
        demand.min = heat->temperature * rough_log_uniform(&chain->random);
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

double chd_steps_to_converge(const chd_space *space) {
    return 30.0 * space->variables * space->variables;
}

double chd_default_edges(chd_chain *chain) {
    return (double)chd_chain_best(chain)->count + 2;
}

/* What a clique gains over its separator and its other members standing alone. */
static double clique_gain(chd_chain *chain, int id) {
    const chd_clique *clique = &chain->tree.cliques[id];
    double gain = chd_clique_term(chain, id)->score;
    chd_mask own = chd_mask_full(clique->size);
    if (clique->up != CHD_NONE) {
        gain -= chd_separator_term(chain, clique->up)->score;
        own &= ~chain->tree.ends[clique->up].separator;
    }
    CHD_EACH_BIT (i, own) {
        gain -= chd_space_set_score(chain->space, chain->cache, &clique->members[i], 1);
    }
    return gain;
}

/* The mean is geometric, so that a few near-duplicate columns do not set the scale for all. */
double chd_melting_temperature(chd_chain *chain) {
    const chd_tree *tree = &chain->tree;
    double log_sum = 0;
    for (int i = 0; i < tree->live_cliques.count; i++) {
        int id = tree->live_cliques.ids[i], size = tree->cliques[id].size;
        int shared = tree->cliques[id].up == CHD_NONE ? 0 : tree->ends[tree->cliques[id].up].size;
        double edges = (size * (size - 1) - shared * (shared - 1)) / 2.0;
        if (edges > 0) {
            log_sum +=
                edges * log(fmax(clique_gain(chain, id) / edges + chain->space->edge_prior, 1));
        }
    }
    return fmax(exp(log_sum / fmax((double)tree->edge_count, 1)) / 7, 3);
}

double chd_freezing_temperature(double melting) {
    return fmax(melting / 10, 0.4);
}
