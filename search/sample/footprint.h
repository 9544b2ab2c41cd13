/* About how much memory a sampler will take; see chd_footprint. */
#ifndef CHD_SEARCH_SAMPLE_FOOTPRINT_H
#define CHD_SEARCH_SAMPLE_FOOTPRINT_H

#include "search/sample/sample.h"

chd_footprint chd_sampling_footprint(const chd_sampling_plan *plan, int variables);

#endif
