/* A fixed set of good graphs, among which a replica may jump.
 *
 * A replica that stands on one of them moves to any of them, with chance proportional to
 * exp(score). That is a Gibbs step, so it keeps the target whatever the set. With many rows the
 * target is a few narrow modes that tempering takes long to find, and much longer to weigh by going
 * to and fro. Their tops are all in the set once each has been visited, and jumps then weigh them
 * directly. */
#ifndef CHD_SEARCH_SAMPLE_MODE_TABLE_H
#define CHD_SEARCH_SAMPLE_MODE_TABLE_H

#include "search/sample/replica.h"
#include "search/sample/top_graphs.h"

/* Owns its graphs. It starts as all zeros but for the capacity of its set. */
typedef struct chd_mode_table {
    chd_top_graphs set;
    double *cumulative; /* Σ exp(score − best score) up to each graph */
} chd_mode_table;

/* Adds the graphs of a list, and keeps as many of the best as it has room for. */
chd_status chd_mode_table_extend(chd_mode_table *mode_table, const chd_top_graphs *found);
void chd_mode_table_clear(chd_mode_table *mode_table);
void chd_mode_table_archive(chd_mode_table *mode_table, chd_archive *archive);

/* Adds the replica's graph to a list if the mode table lacks it and would take it. */
chd_status chd_mode_table_note(const chd_mode_table *mode_table, const chd_replica *replica,
                               chd_top_graphs *found);

bool chd_mode_table_holds(const chd_mode_table *mode_table, const chd_replica *replica);

/* For a replica at the target's own level. */
chd_status chd_mode_table_jump(const chd_mode_table *mode_table, chd_replica *replica);

#endif
