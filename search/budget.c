#include "search/budget.h"

#include <math.h>

/* Threads wait for each other after every round, and long turns even out their luck. So rounds of
 * counted work grow with the work done, up to a share of the budget. Rounds by the clock stay
 * short, because the schedule is only corrected between them. */
static const double growth = 0.35;
static const double counted_rounds = 16, timed_rounds = 200;
static const double min_turn = 512, max_turn = 1 << 20;

/* More chains are worth having only while each gets this many steps per variable. */
static const double min_sweeps = 4e4;

enum {
    MAX_CHAINS = 16
};

/* Past this many observations a step on tables is mostly counting, and costs in proportion. */
static const double cheap_observations = 25000;

/* The plan of an estimate has no scorer yet, and gets the most that any data could. */
static double default_steps(const chd_scorer *scorer, double p) {
    const chd_statistics *statistics = scorer ? chd_scorer_statistics(scorer) : NULL;
    bool counts = statistics && chd_statistics_kind(statistics) != CHD_GAUSSIAN;
    double cost = counts ? chd_statistics_n(statistics) / cheap_observations : 1;
    return fmin(1.2e5 * fmax(p, 50), fmax(6e7 / fmin(fmax(cost, 1), 10), 5e3 * p));
}

chd_budget chd_budget_of(const chd_plan *plan, int variables, bool is_endless) {
    chd_budget budget = {.steps = plan->steps ? plan->steps : UINT64_MAX};
    if (!plan->steps && plan->seconds == 0 && is_endless) {
        budget.steps = (uint64_t)default_steps(plan->problem.scorer, variables);
    }
    budget.expected_steps = fmin(
        (double)budget.steps, plan->seconds > 0 ? plan->seconds * CHD_STEPS_PER_SECOND : INFINITY);
    return budget;
}

int chd_budget_chains(const chd_budget *budget, int variables) {
    int chains = 2;
    while (chains < MAX_CHAINS && budget->expected_steps >= 2.0 * chains * min_sweeps * variables) {
        chains *= 2;
    }
    return chains;
}

/* Sizes a round by the speed of the last one, and says how far along it should end. */
static double steps_by_the_clock(chd_budget *budget, const chd_timer *timer, double now, int count,
                                 double *to) {
    double steps = min_turn * count;
    if (budget->last_dealt == 0) {
        budget->first_dealt = now;
    } else {
        double span = timer->limit - budget->first_dealt;
        double done = (double)(budget->used - budget->last_used);
        double rate = done / fmax(now - budget->last_dealt, 1e-6);
        steps = fmax(fmin(fmin(rate * span / timed_rounds, 4 * done), max_turn * count), count);
        *to = (now + steps / rate - budget->first_dealt) / span;
    }
    budget->last_dealt = now;
    budget->last_used = budget->used;
    return steps;
}

void chd_budget_deal(chd_budget *budget, chd_timer *timer, double now, chd_turn *turns, int count) {
    double steps = fmin(growth * (double)budget->used, (double)budget->steps / counted_rounds);
    steps = fmin(fmax(steps, min_turn * count), max_turn * count);
    double to = 0;
    if (isfinite(timer->limit)) {
        steps = fmin(steps, steps_by_the_clock(budget, timer, now, count, &to));
    }
    uint64_t left = budget->steps - budget->used,
             dealt = (uint64_t)steps < left ? (uint64_t)steps : left;
    to = fmax(to, (double)(budget->used + dealt) / (double)budget->steps);
    to = fmin(fmax(to, budget->progress), 1);
    for (int i = 0; i < count; i++) {
        uint64_t share = dealt / (uint64_t)count + ((uint64_t)i < dealt % (uint64_t)count);
        turns[i] = (chd_turn){.steps = share, .from = budget->progress, .to = to, .timer = timer};
    }
    budget->progress = to;
}
