/* The last part of a search over all graphs on discrete or mixed data, on the exact score.
 *
 * A nodewise score charges an edge for its pairwise term alone, but the model also has a term for
 * every larger complete set. So some edges that it finds are not worth their price. */
#ifndef CHD_SEARCH_GENERAL_POLISH_TABLES_H
#define CHD_SEARCH_GENERAL_POLISH_TABLES_H

#include "base/timer.h"
#include "search/search.h"

/* Deletes edges from a sorted graph while that raises the exact score, and on few variables runs a
 * tabu search over all the pairs. A graph whose exact score is out of reach stays as it is. The
 * timer may be NULL; once it stops the work, `edges` holds the best graph so far. */
chd_status chd_polish_tables(const chd_problem *problem, chd_timer *timer, int worker,
                             chd_edges *edges);

#endif
