/* Every strategy. A new one is a file in this folder and a row in this list. */
#ifndef CHD_SEARCH_STRATEGIES_STRATEGIES_H
#define CHD_SEARCH_STRATEGIES_STRATEGIES_H

#include "search/strategies/strategy.h"

#define CHD_STRATEGIES(ROW)                                                                        \
    ROW(chd_forest_strategy)                                                                       \
    ROW(chd_forward_strategy)                                                                      \
    ROW(chd_greedy_strategy)                                                                       \
    ROW(chd_tabu_strategy)                                                                         \
    ROW(chd_anneal_strategy)                                                                       \
    ROW(chd_tempering_strategy)                                                                    \
    ROW(chd_exact_strategy)

#define CHD_DECLARE_STRATEGY(name) extern const chd_strategy name;
CHD_STRATEGIES(CHD_DECLARE_STRATEGY)

#endif
