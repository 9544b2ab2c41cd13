/* A fixed set of good graphs, among which a walker may jump.
 *
 * A walker that stands on one of them moves to any of them, with chance proportional to exp(score).
 * That is a Gibbs step, so it keeps the target whatever the set. With many rows the target is a few
 * narrow peaks that tempering takes long to find, and much longer to weigh by going to and fro.
 * Their tops are all in the set once each has been visited, and jumps then weigh them directly. */
#ifndef CHD_SEARCH_SAMPLE_ATLAS_H
#define CHD_SEARCH_SAMPLE_ATLAS_H

#include "search/sample/shortlist.h"
#include "search/sample/walker.h"

/* Owns its graphs. It starts as all zeros but for the capacity of its set. */
typedef struct chd_atlas {
    chd_shortlist set;
    double *cumulative; /* Σ exp(score − best score) up to each graph */
} chd_atlas;

/* Adds the graphs of a list, and keeps as many of the best as it has room for. */
chd_status chd_atlas_extend(chd_atlas *atlas, const chd_shortlist *found);
void chd_atlas_clear(chd_atlas *atlas);
void chd_atlas_archive(chd_atlas *atlas, chd_archive *archive);

/* Adds the walker's graph to a list if the atlas lacks it and would take it. */
chd_status chd_atlas_note(const chd_atlas *atlas, const chd_walker *walker, chd_shortlist *found);

bool chd_atlas_holds(const chd_atlas *atlas, const chd_walker *walker);

/* For a walker at the target's own level. */
chd_status chd_atlas_jump(const chd_atlas *atlas, chd_walker *walker);

#endif
