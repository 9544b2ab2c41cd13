/* The proven optimum. A greedy climb goes first, so that there is a graph to show if the budget
 * ends before the proof does. */
#include <math.h>
#include <stdlib.h>

#include "search/climb.h"
#include "search/exact/solver.h"
#include "search/strategies/strategies.h"

enum {
    BATCH = 4096
};

typedef struct proof {
    chd_run *run;
    chd_climb climb;
    chd_solver *solver;
} proof;

static chd_status make(chd_run *run, void **state) {
    proof *work = *state = calloc(1, sizeof *work);
    if (!work) {
        return CHD_ERROR_MEMORY;
    }
    work->run = run;
    chd_status status = chd_solver_new(run->space->problem, &work->solver);
    return status ? status : chd_climb_init(&work->climb, run->chains, CHD_CLIMB_BOTH_WAYS);
}

static void advance(void *state, int index, chd_turn *turn) {
    proof *work = state;
    chd_chain *chain = &work->run->chains[index];
    if (index > 0) {
        return;
    }
    chd_climb_advance(&work->climb, turn);
    while (!chd_solver_finished(work->solver) && chd_turn_continues(turn)) {
        turn->used += chd_solver_advance(work->solver, chain->cache->evaluator, BATCH);
    }
}

static void exchange(void *state, double progress) {
    (void)progress;
    proof *work = state;
    chd_run *run = work->run;
    run->done = chd_solver_progress(work->solver);
    if (chd_solver_finished(work->solver)) {
        chd_scored_graph optimum = {0};
        chd_status status = chd_solver_optimum(work->solver, &optimum);
        if (status) {
            run->chains->status = status;
        } else {
            chd_chain_assign(run->chains, &optimum.edges);
        }
        chd_edges_clear(&optimum.edges);
        run->finished = run->proven = true;
    }
}

static double bytes(const chd_plan *plan, int variables, int chains) {
    (void)chains;
    return chd_solver_bytes(variables, plan->problem.max_clique, INFINITY);
}

static void free_proof(void *state) {
    proof *work = state;
    if (work) {
        chd_climb_clear(&work->climb);
        chd_solver_free(work->solver);
        free(work);
    }
}

const chd_strategy chd_exact_strategy = {
    .traits = {.name = "exact",
               .help = "the proven optimum, by dynamic programming over junction trees",
               .max_variables = CHD_SOLVER_MAX_VARIABLES},
    .make = make,
    .advance = advance,
    .exchange = exchange,
    .bytes = bytes,
    .free = free_proof,
};
