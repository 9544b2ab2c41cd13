/* Whether a graph from the user is one that the set-up allows, and if not, why not.
 * `subject` says in messages which graph it is, as in "the stated graph". Edges are sorted. */
#ifndef CHD_MODEL_FIT_ALLOWED_H
#define CHD_MODEL_FIT_ALLOWED_H

#include "model/fit/setup.h"

/* Each fails with CHD_ERROR_GRAPH, and names the cause. */

/* No edge is forbidden. */
chd_status chd_check_not_forbidden(chd_reporter *reporter, const chd_setup *setup,
                                   const chd_edges *edges, const char *subject);

/* No required edge is absent. */
chd_status chd_check_required(chd_reporter *reporter, const chd_setup *setup,
                              const chd_edges *edges, const char *subject);

/* There is no chordless cycle and, for mixed data, no forbidden path. The message gives no cure. */
chd_status chd_check_decomposable(chd_reporter *reporter, const chd_setup *setup,
                                  const chd_edges *edges, const char *subject);

/* Every clique of a chordal graph is small enough, and has a finite score. */
chd_status chd_check_cliques(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                             const char *subject);

#endif
