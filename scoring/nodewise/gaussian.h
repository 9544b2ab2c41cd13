/* The nodewise score of Gaussian data: each variable's linear regression on its neighbours. */
#ifndef CHD_SCORING_NODEWISE_GAUSSIAN_H
#define CHD_SCORING_NODEWISE_GAUSSIAN_H

#include "scoring/nodewise/nodewise.h"

/* With k neighbours a deletion takes O(1) to score, and all else O(k²). A term is 0 for no
 * neighbours. The caller frees the result with chd_nodewise_free. */
chd_status chd_gaussian_nodewise_new(const chd_scorer *scorer, chd_nodewise_form form,
                                     chd_nodewise **nodewise);

/* The most neighbours that a regression may have: with the variable itself, they are held to the
 * limit on a clique. */
int chd_max_gaussian_neighbours(const chd_statistics *statistics);

#endif
