/* What the entropy criterion charges a component that is not complete.
 *
 * On a complete set it charges ℓ − f, which tends to cost − 1/2 for each parameter plus a bounded
 * term from the prior. Without that term, closing a cycle would gain it for every table on the way.
 * So the charges of the complete sets are combined by inclusion and exclusion, which on a chordal
 * graph leaves the cliques less the separators. */
#ifndef CHD_MODEL_GENERAL_ENTROPY_CHARGE_H
#define CHD_MODEL_GENERAL_ENTROPY_CHARGE_H

#include "graph/edges.h"
#include "scoring/scorer.h"

/* The edges join places in the ascending `variables`. No clique may be larger than
 * CHD_MAX_LOGLINEAR_CLIQUE, and the evaluator has room for that. */
chd_status chd_entropy_charge(chd_evaluator *evaluator, const uint16_t *variables, int size,
                              const chd_edges *edges, double *charge);

#endif
