/* The best few distinct graphs of a search. */
#ifndef CHD_SEARCH_STRATEGIES_TOP_H
#define CHD_SEARCH_STRATEGIES_TOP_H

#include "search/strategies/strategy.h"

/* Fills in the outcome's graphs, of which the first is the record of `leader`. It moves chains. */
chd_status chd_collect_graphs(chd_run *run, chd_chain *leader, chd_timer *timer,
                              chd_outcome *outcome);

#endif
