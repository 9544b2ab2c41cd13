/* Finds the graph under which missing values are imputed. Graphs are compared by the penalised
 * likelihood of the observed cells, since completed data favour whichever graph completed them. */
#ifndef CHD_SEARCH_LEARN_EM_H
#define CHD_SEARCH_LEARN_EM_H

#include "search/learn/settings.h"

/* Sets out from the first of `starts`, or no edges. It leaves the set-up on data that are completed
 * under the graph found, and `starts` ready for a search there; also if it is cancelled. */
chd_status chd_run_em(chd_reporter *reporter, const chd_learn_settings *settings, chd_setup *setup,
                      chd_completions *starts);

/* For jobs that weigh graphs against each other: the completed data then count for as many
 * observations as the average pair of variables has. */
chd_status chd_discount_missing(chd_reporter *reporter, chd_setup *setup);

/* Both of those, for a job that has no search of its own. With complete data it does nothing. */
chd_status chd_complete_for_sampling(chd_reporter *reporter, bool is_decomposable_only, int threads,
                                     chd_setup *setup);

/* What the score takes for joining u and v alone, beyond the likelihood, with the graph prior. */
double chd_edge_penalty(const chd_setup *setup, int u, int v);

#endif
