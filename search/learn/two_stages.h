/* What learning needs beside the search itself when the graph need not be chordal. */
#ifndef CHD_SEARCH_LEARN_TWO_STAGES_H
#define CHD_SEARCH_LEARN_TWO_STAGES_H

#include "search/general/stages.h"
#include "search/learn/fit.h"

/* Gives the set-up the edge prior that its data suggest, or that a resumed run had. `stages` gets
 * the time taken and the probability, which is NaN if the time ran out first. CHD_ERROR_CANCELLED
 * has no message, and leaves the set-up fit for use. */
chd_status chd_learn_edge_prior(const chd_reporter *reporter, const chd_learn_settings *settings,
                                const chd_hooks *hooks, chd_setup *setup, chd_stages *stages);

/* Fits the better graph of the two stages, and adds the second's steps and time to `first`. */
chd_status chd_fit_better(chd_reporter *reporter, chd_setup *setup,
                          const chd_learn_settings *settings, chd_outcome *first,
                          const chd_general_outcome *second, chd_fit **fit);

#endif
