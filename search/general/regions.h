/* Tabu search on a quadratic model, a region at a time. Pairs that share a vertex compete the most,
 * so a region is the pairs at a few vertices that lie close together. */
#ifndef CHD_SEARCH_GENERAL_REGIONS_H
#define CHD_SEARCH_GENERAL_REGIONS_H

#include "base/random.h"
#include "graph/adjacency.h"
#include "model/general/quadratic.h"

enum {
    CHD_REGION_SIZE = 128
};

/* Owns its arrays, and borrows the rest. */
typedef struct chd_regions {
    const chd_edges *pairs; /* those of the model, in its order */
    const chd_quadratic *model;
    const double *prices; /* of each pair as an edge, per observation */
    int *room;            /* how many more neighbours each vertex may take */
    chd_adjacency graph;  /* of the pairs */
    int *numbers;         /* in the model, of each of its edges */
    chd_quadratic part;
    double *scratch;

    int flips[CHD_REGION_SIZE], flip_count; /* what the latest search found */
    double gain;                            /* per observation */
    double work;                            /* added to, in about nanoseconds */
} chd_regions;

/* Completes a struct whose first four members are set. Clearing is safe after a failure, and on all
 * zeros. */
chd_status chd_regions_init(chd_regions *regions, int vertices);
void chd_regions_clear(chd_regions *regions);

/* Finds the best change within a random region, even if that is a loss. Each price is moved at
 * random by up to `jitter` of itself. */
void chd_search_region(chd_regions *regions, double jitter, chd_random *random);

#endif
