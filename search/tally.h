/* What one chain's draws add up to, in memory that does not grow with their number.
 *
 * Draws fall into consecutive batches of equal length. When all are full, neighbours merge and the
 * length doubles. The spread of the batches' means gives the Monte Carlo errors. */
#ifndef CHD_SEARCH_TALLY_H
#define CHD_SEARCH_TALLY_H

#include "graph/edges.h"

enum {
    CHD_BATCHES = 16
};

typedef enum chd_statistic {
    CHD_SCORE_STATISTIC,
    CHD_SIZE_STATISTIC,
    CHD_STATISTICS
} chd_statistic;

typedef struct chd_pair_tally {
    chd_edge pair;
    uint32_t counts[CHD_BATCHES];
} chd_pair_tally;

/* Owns its arrays. All zeros is an empty tally. */
typedef struct chd_tally {
    uint64_t draws;
    int batch_bits; /* a batch is 2^batch_bits draws */
    int slot_bits;  /* there are 2^slot_bits slots */

    /* Sums are about the first draw, so that squares keep their digits. */
    double origins[CHD_STATISTICS];
    double sums[CHD_STATISTICS][CHD_BATCHES], squares[CHD_STATISTICS][CHD_BATCHES];

    uint64_t *sizes; /* how many draws had each number of edges */
    size_t size_count;

    chd_pair_tally *pairs; /* those seen, with room for half as many as there are slots */
    size_t pair_count;
    uint32_t *slots; /* a hash table of 1 + place in `pairs` */
} chd_tally;

/* Counts one draw, whose edges may be in any order. O(edges). */
chd_status chd_tally_add(chd_tally *tally, const chd_edges *edges, double score);
void chd_tally_clear(chd_tally *tally);

/* NULL for a pair that has not been seen. */
const chd_pair_tally *chd_tally_find(const chd_tally *tally, chd_edge pair);

/* For a tally that is being rebuilt: adds a pair that it has not seen. */
chd_status chd_tally_insert(chd_tally *tally, const chd_pair_tally *pair);

void chd_tally_archive(chd_tally *tally, chd_archive *archive);

/* The caller clears `to`, which starts empty, also on failure. */
chd_status chd_tally_copy(chd_tally *to, chd_tally *from);

#endif
