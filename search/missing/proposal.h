/* The changes to a graph that the quadratic model of the observed cells' likelihood favours. */
#ifndef CHD_SEARCH_MISSING_PROPOSAL_H
#define CHD_SEARCH_MISSING_PROPOSAL_H

#include "model/missing/normal.h"

/* Everything is borrowed. The matrices are variables × variables. */
typedef struct chd_proposal_rules {
    const double *overlaps;  /* see model/missing/overlap.h */
    const double *penalties; /* of each pair as an edge */
    const bool *is_fixed;    /* for u < v: the pair may not be flipped */
} chd_proposal_rules;

/* Lists moves in the order of a greedy search, two pairs for each. A move exchanges an edge for
 * another pair, or else flips its first pair alone, and has {0, 0} for its second. `em` must hold
 * the fit of `graph`. The caller clears `moves`, also on failure. */
chd_status chd_propose_moves(chd_reporter *reporter, chd_normal_em *em, const chd_edges *graph,
                             const chd_proposal_rules *rules, chd_edges *moves);

#endif
