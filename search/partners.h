/* Each variable's most dependent partners, from which long-range moves are proposed. */
#ifndef CHD_SEARCH_PARTNERS_H
#define CHD_SEARCH_PARTNERS_H

#include "search/crew.h"
#include "search/space.h"
#include "search/watch.h"

/* Screens all pairs, with one cache for each of `workers`, and fills in the space's partners. It
 * takes at most half of the watch's time; the partners then come from the pairs screened so far.
 * O(p²) time and O(p) memory. */
chd_status chd_find_partners(chd_space *space, chd_crew *crew, chd_cache *caches, int workers,
                             chd_watch *watch);

/* A bound on the marginal gain of u with any variable outside its own group. `groups` has a number
 * for each variable. Without a complete screening the bound is +∞. */
double chd_most_gain_outside(const chd_space *space, int u, const int *groups);

#endif
