/* From the tallies of independent chains to probabilities, their errors and a diagnosis. */
#ifndef CHD_SEARCH_SAMPLE_ESTIMATES_H
#define CHD_SEARCH_SAMPLE_ESTIMATES_H

#include "search/sample/sample.h"
#include "search/tally.h"

/* Chains agree while neither figure of the diagnosis is above its bound. */
#define CHD_MAX_DISAGREEMENT 0.1
#define CHD_MAX_R_HAT 1.05

/* A single chain is compared with itself, half against half. */
chd_diagnosis chd_diagnose(const chd_tally *tallies, int count);

/* Whether a run with no budget may end, after so many steps over all chains. */
bool chd_may_stop_sampling(const chd_tally *tallies, int count, double steps);

/* Fills in the pairs, the sizes, `graphs_seen` and the diagnosis. Every tally has a draw. */
chd_status chd_estimate(const chd_tally *tallies, int count, chd_distribution *distribution);

#endif
