/* What a user should know before trusting a score, or the graph that a search found. */
#ifndef CHD_SEARCH_LEARN_WARNINGS_H
#define CHD_SEARCH_LEARN_WARNINGS_H

#include "search/learn/fit.h"

/* Warns of a score that is known to overfit these data. */
void chd_warn_score(const chd_reporter *reporter, const chd_setup *setup);

/* Warns of a score too large for a double to tell graphs apart, as a vast required table gives. */
void chd_warn_rounding(const chd_reporter *reporter, const chd_fit *fit);

/* Sets `clique_limit` and `limit_binds`, and warns of a limit that binds but was not asked for. */
chd_status chd_warn_limits(const chd_reporter *reporter, const chd_setup *setup, chd_fit *fit);

#endif
