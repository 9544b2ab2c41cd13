/* How much work a search gets, and how it is dealt out in rounds. */
#ifndef CHD_SEARCH_BUDGET_H
#define CHD_SEARCH_BUDGET_H

#include <stdint.h>

#include "base/timer.h"

/* A rough speed of one thread, for planning under a budget of time. */
#define CHD_STEPS_PER_SECOND 4e6

typedef struct chd_turn {
    uint64_t steps, used;
    double from, to; /* the fractions of the whole budget spent before and after this round */
    chd_timer *timer;
    int worker;
} chd_turn;

/* A turn should ask at least every few dozen steps. */
static inline bool chd_turn_continues(const chd_turn *turn) {
    return turn->used < turn->steps && chd_timer_allows(turn->timer, turn->worker);
}

/* How much of the whole budget is spent, from 0 to 1. */
static inline double chd_turn_progress(const chd_turn *turn) {
    return turn->from + (turn->to - turn->from) * (double)turn->used / (double)turn->steps;
}

typedef struct chd_budget {
    uint64_t steps; /* UINT64_MAX if there is no limit on them */
    double expected_steps;
    uint64_t used;

    double progress;    /* at the end of the last round dealt */
    double first_dealt; /* in seconds; the rest is about the last round, for a budget of time */
    double last_dealt;
    uint64_t last_used;
} chd_budget;

/* A limit of 0 is none. */
chd_budget chd_budget_new(uint64_t steps, double seconds);

/* Deals the next round. Unless the budget is time, it depends on the steps used alone, and not on
 * `now`, the seconds so far. */
void chd_budget_deal(chd_budget *budget, chd_timer *timer, double now, chd_turn *turns, int count);

#endif
