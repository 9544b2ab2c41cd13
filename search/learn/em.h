/* Structural EM (Friedman 1997): the graph is chosen on data completed under the graph before. */
#ifndef CHD_SEARCH_LEARN_EM_H
#define CHD_SEARCH_LEARN_EM_H

#include "search/learn/settings.h"

/* Alternates completing the data with short searches, from the first of `starts` or no edges. It
 * leaves the set-up on the last completion, and `starts` ready for a last search there. */
chd_status chd_run_em(chd_reporter *reporter, const chd_learn_settings *settings, chd_setup *setup,
                      chd_completions *starts);

#endif
