/* The table of strategies, and the choice that "auto" makes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "search/strategies/strategies.h"

static const chd_strategy automatic = {
    .traits = {.name = "auto", .help = "the best choice for the size and kind of the problem"},
};

#define ADDRESS_OF(name) &(name),
static const chd_strategy *const strategies[] = {&automatic, CHD_STRATEGIES(ADDRESS_OF) NULL};

const chd_strategy_traits *chd_strategy_at(size_t index) {
    return index + 1 < sizeof strategies / sizeof strategies[0] ? &strategies[index]->traits : NULL;
}

const chd_strategy *chd_choose_strategy(const chd_plan *plan) {
    const chd_strategy *const *row = strategies;
    while (*row && strcmp((*row)->traits.name, plan->strategy) != 0) {
        row++;
    }
    return *row == &automatic ? &chd_anneal_strategy : *row;
}

double chd_setting_of(const chd_run *run, const chd_setting *setting, double otherwise) {
    for (size_t i = run->plan->setting_count; i-- > 0;) {
        if (strcmp(run->plan->settings[i].name, setting->name) == 0) {
            return run->plan->settings[i].value;
        }
    }
    return otherwise;
}

const chd_edges *chd_start_of(const chd_run *run, int chain) {
    static const chd_edges no_edges = {0};
    const chd_plan *plan = run->plan;
    return plan->start_count ? &plan->starts[(size_t)chain % plan->start_count] : &no_edges;
}
