/* One independent chain: a replica on each level of the ladder, and exchanges between them.
 *
 * In a sweep each replica makes a few steps, and then the even pairs of levels or, by turns, the
 * odd ones may exchange replicas. A replica thus keeps going up or down until it is refused, and
 * crosses the ladder in linear time where random pairs would take quadratic. */
#ifndef CHD_SEARCH_SAMPLE_TEMPERED_CHAIN_H
#define CHD_SEARCH_SAMPLE_TEMPERED_CHAIN_H

#include "search/sample/ladder.h"
#include "search/sample/mode_table.h"

typedef enum chd_heading {
    CHD_ADRIFT, /* it has not yet been at the top */
    CHD_COOLING,
    CHD_WARMING /* it has been at the top, and at the bottom since */
} chd_heading;

typedef struct chd_rung {
    chd_replica replica;
    chd_heading heading;
} chd_rung;

/* Owns its replicas and graphs. It starts as all zeros but for `random` and `mode table`. */
typedef struct chd_tempered_chain {
    chd_random random;
    chd_rung rungs[CHD_MAX_LEVELS];
    int count;
    int lowest;     /* the levels below this one stand still */
    uint64_t place; /* steps into the present sweep */
    uint64_t sweeps, steps, accepted, round_trips;
    uint64_t mode_searches; /* searches made for the mode table */
    uint64_t landings;      /* turns of the bottom replica that ended in the mode table */
    chd_readings readings[CHD_MAX_LEVELS];
    const chd_mode_table *mode_table; /* borrowed */
    chd_top_graphs finds;             /* for its next revision */
} chd_tempered_chain;

/* Adds a replica on top, at an allowed graph. */
chd_status chd_tempered_chain_push(chd_tempered_chain *tempered, const chd_space *space,
                                   chd_cache *cache, const chd_edges *edges);
void chd_tempered_chain_clear(chd_tempered_chain *tempered);

/* Loading adds any replicas that are missing, which then need a cache. */
void chd_tempered_chain_archive(chd_tempered_chain *tempered, const chd_space *space,
                                chd_archive *archive);

/* Lends the replicas the cache of the thread that will move them. */
void chd_tempered_chain_borrow(chd_tempered_chain *tempered, chd_cache *cache);

/* Makes up to `max` steps, and stops early at the end of a replica's turn. If that was the coldest
 * that moves, it has a draw to give. */
chd_status chd_tempered_chain_advance(chd_tempered_chain *tempered, const chd_ladder *ladder,
                                      uint64_t max, bool *has_draw);

/* Sheds the rounding error of the replicas' scores, and returns the first failure of any. */
chd_status chd_tempered_chain_rescore(chd_tempered_chain *tempered);

#endif
