/* Short searches, which find the modes of the score far sooner than a reversible chain does. */
#ifndef CHD_SEARCH_SAMPLE_MODE_SEARCH_H
#define CHD_SEARCH_SAMPLE_MODE_SEARCH_H

#include "search/sample/sampler.h"

/* In each, every chain makes one search. Together they take at most this part of the budget. */

/* Gives each chain its first replica. */
chd_status chd_sampler_find_starts(chd_sampler *sampler, double part);

/* Adds the graphs round the end of each search to the chain's finds. */
chd_status chd_sampler_find_modes(chd_sampler *sampler, double part);

#endif
