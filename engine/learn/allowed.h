/* Whether a graph from the user is one that the set-up allows; if not, why not and what would be.
 * `subject` says in messages which graph it is, as in "the stated graph". Edges are sorted. */
#ifndef CHD_ENGINE_LEARN_ALLOWED_H
#define CHD_ENGINE_LEARN_ALLOWED_H

#include "engine/learn/setup.h"

/* Each fails with CHD_ERROR_GRAPH, and names the cause. */

/* No edge is forbidden. */
chd_status chd_check_not_forbidden(chd_context *context, const chd_setup *setup,
                                   const chd_edges *edges, const char *subject);

/* There is no chordless cycle and, for mixed data, no forbidden path. The message gives no cure. */
chd_status chd_check_decomposable(chd_context *context, const chd_setup *setup,
                                  const chd_edges *edges, const char *subject);

/* Every clique of a chordal graph is small enough, and has a finite score. */
chd_status chd_check_cliques(chd_context *context, chd_setup *setup, const chd_edges *edges,
                             const char *subject);

enum {
    CHD_MAX_COMPLETIONS = 8
};

/* Distinct allowed graphs, best first. It owns their edges. */
typedef struct chd_completions {
    chd_edges graphs[CHD_MAX_COMPLETIONS];
    double scores[CHD_MAX_COMPLETIONS];
    size_t count;
} chd_completions;

/* Finds at least one allowed graph that holds `edges` and has no chord to spare. Otherwise it fails
 * with CHD_ERROR_GRAPH if there is none, and CHD_ERROR_LIMIT if there may be. The message
 * continues that of chd_check_decomposable. The caller clears `completions`. */
chd_status chd_find_completions(chd_context *context, chd_setup *setup, const chd_edges *edges,
                                chd_completions *completions);
void chd_completions_clear(chd_completions *completions);

/* The graphs from which chains set out: the required edges together with the option "start", or
 * completions of them. None if there are no such edges. The caller clears `starts`. */
chd_status chd_find_starts(chd_context *context, chd_setup *setup, chd_completions *starts);

#endif
