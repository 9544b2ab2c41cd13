/* A stand-in for a scorer of tables whose weights are fractions. Those must be added row by row,
 * but multiples of 1/CHD_COUNT_PARTS are counted 64 rows at a time. So a search can roam under
 * rounded weights, and keep the true ones for its finish. */
#ifndef CHD_SCORING_ROUNDED_H
#define CHD_SCORING_ROUNDED_H

#include "scoring/scorer.h"

/* Owns all three, and borrows the rows of the scorer that it stands for. */
typedef struct chd_rounded {
    chd_scorer *scorer; /* NULL if rounding would save little time, or change the weights much */
    chd_statistics *statistics;
    double *weights;
} chd_rounded;

/* The caller clears it, also on failure. Clearing is safe on all zeros. */
chd_status chd_round_weights(const chd_scorer *scorer, chd_rounded *rounded);
void chd_rounded_clear(chd_rounded *rounded);

#endif
