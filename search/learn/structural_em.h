/* Structural EM (Friedman 1997) over decomposable graphs, for any kind of data. */
#ifndef CHD_SEARCH_LEARN_STRUCTURAL_EM_H
#define CHD_SEARCH_LEARN_STRUCTURAL_EM_H

#include "search/learn/settings.h"

/* Improves `graph`, which the set-up allows, and leaves the set-up on data completed under it. Of
 * the settings' plan only the threads apply. Nearly complete data get greedy searches alone. */
chd_status chd_structural_em(chd_reporter *reporter, const chd_learn_settings *settings,
                             bool is_nearly_complete, chd_setup *setup, chd_edges *graph);

/* Fills `found` by a short search of the completed data, with each observation counted `factor`
 * times. It leaves no message, and `found` stays empty if those data allow no search. */
chd_status chd_search_completed(chd_reporter *reporter, const chd_learn_settings *settings,
                                double factor, chd_setup *setup, const chd_edges *start,
                                chd_edges *found);

#endif
