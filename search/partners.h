/* Each variable's most dependent partners, from which long-range moves are proposed. */
#ifndef CHD_SEARCH_PARTNERS_H
#define CHD_SEARCH_PARTNERS_H

#include "base/thread_pool.h"
#include "base/timer.h"
#include "search/space.h"

/* Screens all pairs, with one cache for each of `workers`, and fills in the space's partners. It
 * takes at most half of the timer's time; the partners then come from the pairs screened so far.
 * O(p²) time and O(p) memory. If the problem holds an earlier screening, its partners are taken
 * instead, without their gains. */
chd_status chd_find_partners(chd_space *space, chd_thread_pool *pool, chd_cache *caches,
                             int workers, chd_timer *timer);

/* A bound on the marginal gain of u with any variable outside its own group. `groups` has a number
 * for each variable. Without a complete screening the bound is +∞. */
double chd_max_gain_outside(const chd_space *space, int u, const int *groups);

/* Keeps the partners, but no longer trusts their gains as bounds. */
void chd_forget_partner_gains(chd_space *space);

#endif
