/* A search in two stages, over decomposable graphs and then over all, as one run with one budget
 * and one checkpoint. */
#ifndef CHD_SEARCH_GENERAL_STAGES_H
#define CHD_SEARCH_GENERAL_STAGES_H

#include "search/general/general.h"

/* Everything is borrowed. */
typedef struct chd_stages {
    chd_plan plan;           /* of the first stage, but with the budget and the hooks of both */
    chd_edges required;      /* of the second, if the first cannot have them all */
    const chd_edges *stated; /* see chd_general_plan */
    bool favours_chordal;    /* likewise */
    double edge_probability; /* a learned one for the snapshots to keep, or NaN */
    double seconds_spent;    /* on learning it, which count against the budget */
} chd_stages;

/* If the first stage is cancelled there is no second, and `second` has no edges and a score of NaN.
 * The caller clears both outcomes, also on failure. */
chd_status chd_search_in_stages(const chd_stages *stages, chd_outcome *first,
                                chd_general_outcome *second);

/* Sets `probability` to what a snapshot of such a run kept, and returns whether it has any. */
bool chd_saved_edge_probability(const chd_snapshot *snapshot, double *probability);

#endif
