/* The table of strategies, the choice that "auto" makes, and what strategies share. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "search/exact/solver.h"
#include "search/strategies/strategies.h"

/* "auto" proves the optimum where that takes no longer than annealing would. */
static const double max_steps_of_a_proof = 2e6;
static const double max_cells_of_a_proof = 4e9; /* rows, over all the sets that it counts */

static double bytes_of_a_proof(const chd_plan *plan, int variables, int chains) {
    (void)chains;
    return plan->chains
               ? 0
               : chd_solver_bytes(variables, plan->problem.max_clique, max_steps_of_a_proof);
}

static const chd_strategy automatic = {
    .traits = {.name = "auto",
               .help = "exact where that is quick, and otherwise anneal",
               .is_random = true},
    .bytes = bytes_of_a_proof,
};

#define ADDRESS_OF(name) &(name),
static const chd_strategy *const strategies[] = {&automatic, CHD_STRATEGIES(ADDRESS_OF) NULL};

const chd_strategy_traits *chd_strategy_at(size_t index) {
    return index + 1 < sizeof strategies / sizeof strategies[0] ? &strategies[index]->traits : NULL;
}

static bool proof_is_quick(const chd_plan *plan) {
    const chd_statistics *statistics = chd_scorer_statistics(plan->problem.scorer);
    double steps = chd_solver_steps(&plan->problem);
    double rows =
        chd_statistics_kind(statistics) == CHD_GAUSSIAN ? 0 : chd_statistics_n(statistics);
    return steps <= max_steps_of_a_proof && (!plan->steps || 2 * steps <= (double)plan->steps) &&
           (plan->seconds == 0 || 2 * steps <= plan->seconds * CHD_STEPS_PER_SECOND) &&
           ldexp(rows, chd_statistics_variables(statistics)) <= max_cells_of_a_proof;
}

const chd_strategy *chd_strategy_named(const char *name) {
    const chd_strategy *const *row = strategies;
    while (*row && strcmp((*row)->traits.name, name) != 0) {
        row++;
    }
    return *row;
}

const chd_strategy *chd_choose_strategy(const chd_plan *plan) {
    const chd_strategy *named = chd_strategy_named(plan->strategy);
    bool wants_optimum = named == &chd_exact_strategy || (named == &automatic && !plan->chains);
    int variables = chd_statistics_variables(chd_scorer_statistics(plan->problem.scorer));
    if (wants_optimum && plan->problem.max_clique <= 2 && variables > 2) {
        return &chd_forest_strategy;
    }
    if (named != &automatic) {
        return named;
    }
    return !plan->chains && proof_is_quick(plan) ? &chd_exact_strategy : &chd_anneal_strategy;
}

/* More chains are worth having only while each gets this many steps per variable. From experiment:
 * more chains give more graphs to recombine, and cool each faster. */
static const double min_sweeps = 4e4;

enum {
    MAX_CHAINS = 16
};

/* Past this many observations a step on tables is mostly counting, and costs in proportion. */
static const double cheap_observations = 25000;

/* The plan of an estimate has no scorer yet, and gets the most that any data could. From
 * experiment: more steps come closer to the optimum, and make a default run slower. */
static double default_steps(const chd_scorer *scorer, double p) {
    const chd_statistics *statistics = scorer ? chd_scorer_statistics(scorer) : NULL;
    bool counts = statistics && chd_statistics_kind(statistics) != CHD_GAUSSIAN;
    double cost = counts ? chd_statistics_n(statistics) / cheap_observations : 1;
    return fmin(1.2e5 * fmax(p, 50), fmax(6e7 / fmin(fmax(cost, 1), 10), 5e3 * p));
}

uint64_t chd_search_steps(const chd_plan *plan, const chd_strategy *strategy, int variables) {
    if (strategy == &chd_forest_strategy && chd_strategy_named(plan->strategy) == &automatic) {
        return 0; /* it only screens the pairs, which is outside the steps of a random search too */
    }
    return !plan->steps && plan->seconds == 0 && strategy->traits.is_random
               ? (uint64_t)default_steps(plan->problem.scorer, variables)
               : plan->steps;
}

int chd_default_chains(double expected_steps, int variables) {
    int chains = 2;
    while (chains < MAX_CHAINS && expected_steps >= 2.0 * chains * min_sweeps * variables) {
        chains *= 2;
    }
    return chains;
}

void chd_read_settings(const chd_plan *plan, const chd_setting *settings, int count,
                       double *values) {
    for (int i = 0; i < count; i++) {
        values[i] = settings[i].default_value;
        for (size_t j = 0; j < plan->setting_count; j++) {
            if (strcmp(plan->settings[j].name, settings[i].name) == 0) {
                values[i] = plan->settings[j].value;
            }
        }
    }
}

void chd_note_attempts(chd_run *run) {
    for (int i = 0; i < run->chain_count; i++) {
        run->attempts[i] = run->chains[i].best.score;
    }
    run->has_attempts = true;
}

/* For each variable. */
static const double partner_bytes = 200;
static const double screening_bytes = 340; /* for each thread */

chd_footprint chd_search_footprint(const chd_plan *plan, int variables) {
    const chd_strategy *strategy = chd_strategy_named(plan->strategy);
    chd_budget budget = chd_budget_new(chd_search_steps(plan, strategy, variables), plan->seconds);
    int chains = plan->chains                 ? plan->chains
                 : strategy->traits.is_random ? chd_default_chains(budget.expected_steps, variables)
                                              : 1;
    int workers = (int)fmax(fmin(plan->threads, chains), 1);
    double own = strategy->bytes ? strategy->bytes(plan, variables, chains) : 0;
    double queue = 16 * fmin(0.5 * variables * variables, 64.0 * variables + (1 << 18));
    return (chd_footprint){chains * chd_chain_bytes(variables) + own + queue +
                               variables * (partner_bytes + workers * screening_bytes +
                                            2 * plan->top * CHD_EDGE_BYTES),
                           workers};
}
