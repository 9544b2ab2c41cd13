/* The levels of parallel tempering, from the target up, and how they are chosen during burn-in.
 *
 * Heat alone fills a graph with chance edges, which slows every step and sets the levels far apart.
 * So each level has a price per edge that holds its mean edge count at that of the target. */
#ifndef CHD_SEARCH_SAMPLE_LADDER_H
#define CHD_SEARCH_SAMPLE_LADDER_H

#include "search/sample/proposals.h"

enum {
    CHD_MAX_LEVELS = 32
};

typedef struct chd_ladder {
    int count;
    chd_level levels[CHD_MAX_LEVELS];
    uint64_t stride; /* the steps in a turn of one replica */
    int dwell;       /* how many turns the bottom replica has in a sweep, to the others' one */
    double size;     /* the mean edge count to hold */
} chd_ladder;

/* What has been seen at one level. All zeros is nothing. */
typedef struct chd_readings {
    double count;
    double score, size;                        /* means */
    double score_square, size_square, product; /* sums about them */
    double exchanges, refusals; /* offered to the level above, and expected to fail */
} chd_readings;

void chd_readings_add(chd_readings *readings, double score, double size);

/* Adds another chain's readings. Sums stay about each chain's own means: the distance between two
 * chains that have not met says nothing of how far either one ranges. */
void chd_readings_pool(chd_readings *readings, const chd_readings *other);

/* Adds a level above the hottest, whose readings are given. */
void chd_ladder_extend(chd_ladder *ladder, const chd_readings *hottest);

/* Corrects the prices, and moves the inner levels so that all exchanges fail equally often.
 * There are readings for each level. */
void chd_ladder_tune(chd_ladder *ladder, const chd_readings *readings);

#endif
