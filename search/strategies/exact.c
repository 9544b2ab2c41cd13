/* The proven optimum. A greedy climb goes first, so that there is a graph to show if the budget
 * ends before the proof does. A problem too large for the whole table is pruned by the score of a
 * short annealing. */
#include <math.h>
#include <stdlib.h>

#include "search/climb.h"
#include "search/exact/pruned.h"
#include "search/exact/solver.h"
#include "search/exact/subsets.h"
#include "search/strategies/strategies.h"

enum {
    BATCH = 4096,
    ANNEALING_STEPS = 1000000
};

typedef struct proof {
    chd_run *run;
    chd_climb climb;
    chd_solver *solver; /* this or the next */
    chd_pruned *pruned;
} proof;

static chd_status anneal(chd_run *run) {
    const chd_plan *plan = run->plan;
    chd_plan brief = {.problem = plan->problem,
                      .strategy = "anneal",
                      .starts = plan->starts,
                      .start_count = plan->start_count ? 1 : 0,
                      .threads = 1,
                      .steps = ANNEALING_STEPS,
                      .seconds = plan->seconds / 4,
                      .progress = plan->progress,
                      .user = plan->user};
    chd_outcome outcome;
    chd_status status = chd_search(&brief, &outcome);
    if (!status) {
        chd_chain_assign(run->chains, &outcome.graphs->edges);
        run->is_cancelled = outcome.ending == CHD_ENDED_CANCELLED;
    }
    chd_outcome_clear(&outcome);
    return status;
}

static bool is_finished(const proof *work) {
    return work->solver ? chd_solver_finished(work->solver) : chd_pruned_finished(work->pruned);
}

static chd_status make(chd_run *run, void **state) {
    proof *work = *state = calloc(1, sizeof *work);
    if (!work) {
        return CHD_ERROR_MEMORY;
    }
    work->run = run;
    chd_status status = chd_solver_new(run->space->problem, &work->solver);
    if (status == CHD_ERROR_LIMIT && run->space->variables <= CHD_SUBSETS_MAX_VARIABLES) {
        status = anneal(run);
        status = status ? status
                        : chd_pruned_new(run->space->problem, run->chains->score, &work->pruned);
    }
    return status ? status : chd_climb_init(&work->climb, run->chains, CHD_CLIMB_BOTH_WAYS);
}

static void advance(void *state, int index, chd_turn *turn) {
    proof *work = state;
    chd_chain *chain = &work->run->chains[index];
    if (index > 0) {
        return;
    }
    chd_climb_advance(&work->climb, turn);
    chd_evaluator *evaluator = chain->cache->evaluator;
    while (!is_finished(work) && chd_turn_continues(turn)) {
        turn->used += work->solver ? chd_solver_advance(work->solver, evaluator, BATCH)
                                   : chd_pruned_advance(work->pruned, evaluator, BATCH);
    }
}

/* If pruning left too many states, the annealed graph stands, not proven. */
static void exchange(void *state, double progress) {
    (void)progress;
    proof *work = state;
    chd_run *run = work->run;
    run->done = work->solver ? chd_solver_progress(work->solver) : NAN;
    if (is_finished(work)) {
        chd_scored_graph optimum = {0};
        chd_status status = work->solver ? chd_solver_optimum(work->solver, &optimum)
                                         : chd_pruned_optimum(work->pruned, &optimum);
        if (!status) {
            chd_chain_assign(run->chains, &optimum.edges);
        } else if (status != CHD_ERROR_LIMIT) {
            run->chains->status = status;
        }
        chd_edges_clear(&optimum.edges);
        run->finished = true;
        run->proven = !status;
    }
}

static double bytes(const chd_plan *plan, int variables, int chains) {
    (void)chains;
    double whole = chd_solver_bytes(variables, plan->problem.max_clique, INFINITY);
    bool is_pruned = whole == 0 && variables <= CHD_SUBSETS_MAX_VARIABLES;
    return plan->problem.max_clique <= 2 ? 0
           : is_pruned                   ? CHD_PRUNED_BYTES + ldexp(120, variables)
                                         : whole;
}

static void free_proof(void *state) {
    proof *work = state;
    if (work) {
        chd_climb_clear(&work->climb);
        chd_solver_free(work->solver);
        chd_pruned_free(work->pruned);
        free(work);
    }
}

const chd_strategy chd_exact_strategy = {
    .traits = {.name = "exact",
               .help = "the proven optimum, by dynamic programming over junction trees",
               .max_variables = CHD_SUBSETS_MAX_VARIABLES},
    .make = make,
    .advance = advance,
    .exchange = exchange,
    .bytes = bytes,
    .free = free_proof,
};
