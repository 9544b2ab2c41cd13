#include "search/exact/solver.h"

#include <math.h>
#include <stdlib.h>

#include "search/exact/recurrence.h"

enum {
    MAX_BLOCKS = 531441,  /* 3^12, the whole table of 17 variables */
    STEPS_PER_BLOCK = 16, /* besides its splits */
    STEPS_PER_SPLIT = 2
};

/* What a problem takes, if only the clique limit rules sets out. */
typedef struct demand {
    double blocks, steps;
    uint64_t steps_per_set;
} demand;

struct chd_solver {
    chd_subsets subsets;
    chd_recurrence recurrence;
    demand demand;
    uint64_t steps;
};

/* Σ_{s ≤ most} C(count, s) · base^(count − s): the numbers of `count` digits in which at most
 * `max` digits have one value, and each of the others has one of `base` values. */
static double count_numbers(int count, int max, int base) {
    double sum = 0, choices = 1;
    for (int s = 0; s <= max && s <= count; s++) {
        sum += choices * pow(base, count - s);
        choices = choices * (count - s) / (s + 1);
    }
    return sum;
}

/* Scoring a table means going through its rows. */
static demand demand_for(int variables, int max, double rows) {
    if (variables > CHD_SUBSETS_MAX_VARIABLES) {
        return (demand){INFINITY, INFINITY, 0};
    }
    int high = variables > CHD_BLOCK_VARIABLES ? variables - CHD_BLOCK_VARIABLES : 0;
    demand d = {.blocks = count_numbers(high, max, 2),
                .steps_per_set = 2 + (uint64_t)fmin(rows / 64, 4096)};
    d.steps = (double)d.steps_per_set * (count_numbers(variables, max, 1) - 1) +
              STEPS_PER_BLOCK * d.blocks + STEPS_PER_SPLIT * count_numbers(high, max, 3) / 2;
    return d;
}

static demand demand_of(const chd_problem *problem) {
    const chd_statistics *statistics = chd_scorer_statistics(problem->scorer);
    return demand_for(
        chd_statistics_variables(statistics), problem->max_clique,
        chd_statistics_kind(statistics) == CHD_GAUSSIAN ? 0 : chd_statistics_n(statistics));
}

double chd_solver_bytes(int variables, int max_clique, double max_steps) {
    demand d = demand_for(variables, max_clique, 0);
    return d.blocks > MAX_BLOCKS || d.steps > max_steps
               ? 0
               : d.blocks * pow(3, CHD_BLOCK_VARIABLES) * sizeof(double);
}

double chd_solver_steps(const chd_problem *problem) {
    demand d = demand_of(problem);
    return d.blocks > MAX_BLOCKS ? INFINITY : d.steps;
}

chd_status chd_solver_new(const chd_problem *problem, chd_solver **solver) {
    *solver = NULL;
    if (isinf(chd_solver_steps(problem))) {
        return CHD_ERROR_LIMIT;
    }
    chd_solver *made = calloc(1, sizeof *made);
    if (!made) {
        return CHD_ERROR_MEMORY;
    }
    made->demand = demand_of(problem);
    if (chd_subsets_init(&made->subsets, problem, CHD_BLOCK_VARIABLES) ||
        chd_recurrence_init(&made->recurrence, &made->subsets, (size_t)made->demand.blocks)) {
        chd_solver_free(made);
        return CHD_ERROR_MEMORY;
    }
    *solver = made;
    return CHD_OK;
}

void chd_solver_free(chd_solver *solver) {
    if (solver) {
        chd_recurrence_clear(&solver->recurrence);
        chd_subsets_clear(&solver->subsets);
        free(solver);
    }
}

/* Scores a set or solves a block, and returns what demand_of counted for it. */
static uint64_t do_next(chd_solver *solver, chd_evaluator *evaluator) {
    chd_subsets *subsets = &solver->subsets;
    if (!chd_subsets_are_filled(subsets)) {
        bool counts = __builtin_popcount(subsets->filled) <= subsets->max_clique;
        chd_subsets_fill_next(subsets, evaluator);
        return counts ? solver->demand.steps_per_set : 0;
    }
    chd_state high = chd_recurrence_solve_next(&solver->recurrence);
    return __builtin_popcount(high.given) <= subsets->max_clique
               ? STEPS_PER_BLOCK + (STEPS_PER_SPLIT << __builtin_popcount(high.rest)) / 2
               : 0;
}

uint64_t chd_solver_advance(chd_solver *solver, chd_evaluator *evaluator, uint64_t steps) {
    uint64_t taken = 0;
    while (taken < steps && !chd_solver_finished(solver)) {
        taken += do_next(solver, evaluator);
    }
    solver->steps += taken;
    return taken;
}

bool chd_solver_finished(const chd_solver *solver) {
    return solver->recurrence.blocks_solved == solver->recurrence.block_count;
}

double chd_solver_progress(const chd_solver *solver) {
    return (double)solver->steps / solver->demand.steps;
}

chd_status chd_solver_optimum(const chd_solver *solver, chd_scored_graph *optimum) {
    chd_solution solution = {&solver->subsets, chd_recurrence_best, &solver->recurrence};
    return chd_trace_optimum(&solution, optimum);
}
