#include "search/budget.h"

#include <math.h>

/* Threads wait for each other after every round, and long turns even out their luck. So rounds of
 * counted work grow with the work done, up to a fraction of the budget. Rounds by the clock stay
 * short, because the schedule is only corrected between them. */
/* From experiment: longer rounds wait less, and shorter ones follow the schedule more closely. */
static const double growth = 0.35;
static const double counted_rounds = 16, timed_rounds = 200;
static const double min_turn = 512, max_turn = 1 << 20;

chd_budget chd_budget_new(uint64_t steps, double seconds) {
    chd_budget budget = {.steps = steps ? steps : UINT64_MAX};
    budget.expected_steps =
        fmin((double)budget.steps, seconds > 0 ? seconds * CHD_STEPS_PER_SECOND : INFINITY);
    return budget;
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
        uint64_t own = dealt / (uint64_t)count + ((uint64_t)i < dealt % (uint64_t)count);
        turns[i] = (chd_turn){.steps = own, .from = budget->progress, .to = to, .timer = timer};
    }
    budget->progress = to;
}
