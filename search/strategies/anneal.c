/* Simulated annealing. */
#include <math.h>

#include "search/moves.h"
#include "search/strategies/strategies.h"

static int chains(const chd_space *space, double expected_steps) {
    (void)space, (void)expected_steps;
    return 2;
}

static chd_status make(chd_run *run, void **state) {
    *state = run;
    return CHD_OK;
}

static void advance(void *state, int index, chd_turn *turn) {
    chd_chain *chain = &((chd_run *)state)->chains[index];
    chd_move move;
    while (chd_turn_continues(turn)) {
        double temperature = 10 * pow(0.02, chd_turn_progress(turn));
        for (int i = 0; i < 64 && turn->used < turn->steps; i++, turn->used++) {
            chd_demand demand = {temperature * log(chd_random_unit(&chain->random)),
                                 fmax(temperature - 1, 0)};
            if (chd_propose(chain, demand, &move)) {
                chd_make_move(chain, &move);
            }
        }
    }
}

static void free_nothing(void *state) {
    (void)state;
}

const chd_strategy chd_anneal_strategy = {
    .traits = {.name = "anneal", .help = "simulated annealing"},
    .chains = chains,
    .make = make,
    .advance = advance,
    .free = free_nothing,
};
