/* About how much memory a search or a sampler will take, found before it starts. The plans need no
 * scorer, and the figures leave out the caches of scores and the evaluators. */
#ifndef CHD_SEARCH_FOOTPRINT_H
#define CHD_SEARCH_FOOTPRINT_H

#include "search/sample/sample.h"

typedef struct chd_footprint {
    double bytes;
    int evaluators; /* that are in use at once, each with a cache */
} chd_footprint;

chd_footprint chd_search_footprint(const chd_plan *plan, int variables);
chd_footprint chd_sampling_footprint(const chd_sampling_plan *plan, int variables);

double chd_chain_bytes(int variables);

/* What a cache would grow to, were there no bound on it. */
double chd_wanted_cache_bytes(bool is_gaussian, double n, int threads);

#endif
