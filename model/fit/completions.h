/* Several ways to make the user's edges decomposable, and the chains' starts that they give. */
#ifndef CHD_MODEL_FIT_COMPLETIONS_H
#define CHD_MODEL_FIT_COMPLETIONS_H

#include "model/fit/allowed.h"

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
chd_status chd_find_completions(chd_reporter *reporter, chd_setup *setup, const chd_edges *edges,
                                chd_completions *completions);
void chd_completions_clear(chd_completions *completions);

/* The graphs from which chains set out: the required edges together with those of the start, or
 * completions of them. None if there are no such edges. The caller clears `starts`. */
chd_status chd_find_starts(chd_reporter *reporter, chd_setup *setup, chd_completions *starts);

/* Adds the names of the edges that `completed` has and `edges` lacks. */
const char *chd_text_add_chords(chd_text *text, const chd_data *data, const chd_edges *edges,
                                const chd_edges *completed);

#endif
