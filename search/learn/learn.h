/* From data to a fitted graph. Every job that learns, once or many times, comes through here. */
#ifndef CHD_SEARCH_LEARN_LEARN_H
#define CHD_SEARCH_LEARN_LEARN_H

#include "search/learn/fit.h"

/* Searches, fits the best graph and runs any bootstrap, but leaves the fit without `nodes`. The
 * set-up is that of `settings`. The caller frees `fit`, also on failure. CHD_ERROR_IO comes from
 * base/ranks.h, and has no message. */
chd_status chd_learn_fit(chd_reporter *reporter, const chd_learn_settings *settings,
                         const chd_persistence *persistence, chd_setup *setup, chd_fit **fit);

/* The same for one replicate: a reweighted view of data, with a set-up of its own, and not saved.
 */
chd_status chd_learn_replicate(chd_reporter *reporter, const chd_learn_settings *settings,
                               const chd_data *view, chd_fit **fit);

/* The same, of which only the network is kept. The caller clears it, also on failure. */
chd_status chd_learn_network(chd_reporter *reporter, const chd_learn_settings *settings,
                             const chd_data *view, chd_network *network);

/* What becomes of a stated graph that is not decomposable. */
typedef enum chd_cycle_policy {
    CHD_FIT_AS_STATED,
    CHD_REFUSE_CYCLES,
    CHD_ADD_CHORDS
} chd_cycle_policy;

/* Checks and fits a stated graph, whose edges are sorted. The caller frees `fit`, also on failure.
 */
chd_status chd_fit_stated(chd_reporter *reporter, chd_setup *setup, chd_cycle_policy policy,
                          chd_edges *edges, chd_fit **fit);

#endif
