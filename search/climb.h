/* Steepest ascent by single flips, from a priority queue.
 *
 * Flipping u–v changes the common neighbours only of u with v's neighbours and of v with u's, so
 * only those gains are renewed. An addition never makes another addition legal unless it changes
 * that pair's common neighbours, so forward selection is exact. Deletions change legality further
 * away, so a climb that may delete ends only after a scan of all pairs finds nothing. */
#ifndef CHD_SEARCH_CLIMB_H
#define CHD_SEARCH_CLIMB_H

#include "search/budget.h"
#include "search/chain.h"
#include "search/queue.h"

typedef enum chd_climb_rule {
    CHD_CLIMB_FOREST,  /* only add edges that join two components */
    CHD_CLIMB_FORWARD, /* only add */
    CHD_CLIMB_BOTH_WAYS
} chd_climb_rule;

typedef struct chd_climb {
    chd_chain *chain; /* borrowed */
    chd_climb_rule rule;
    chd_queue queue;
    size_t max_queued; /* when the queue is this long, `min` rises until the next scan */
    double min;        /* the gain that a flip must exceed to be queued */
    int scanned;       /* how many variables the present scan has covered */
    bool has_moved;    /* since that scan */
    bool is_finished;

    int hub, hub_degree; /* whose neighbours are listed, until the next move; or CHD_NONE */
    uint16_t *hub_neighbours;

    uint16_t *near, *farther; /* scratch, one per vertex */
    int *components, *seen_from;
    double *gains;
} chd_climb;

/* chd_climb_clear is safe after a failure, and on all zeros. */
chd_status chd_climb_init(chd_climb *climb, chd_chain *chain, chd_climb_rule rule);
void chd_climb_clear(chd_climb *climb);

void chd_climb_archive(chd_climb *climb, chd_archive *archive);

/* A step is one pair looked at. */
void chd_climb_advance(chd_climb *climb, chd_turn *turn);

/* For a climb stopped during a scan: joins the components that the scan found worth joining. */
void chd_climb_salvage(chd_climb *climb);

/* Scans once, without moving, and leaves in the queue every flip that may gain more than `min`.
 * With a `region`, a flag for each variable, it may leave out the pairs within a component that are
 * not within the region. */
void chd_climb_survey(chd_climb *climb, double min, const bool *region, chd_timer *timer);

/* The gain of flipping u–v now: −∞ or NaN if that is not allowed. */
double chd_climb_gain(chd_climb *climb, int u, int v);

#endif
