/* The inside of chd_evaluator, for scoring/ alone. */
#ifndef CHD_SCORING_EVALUATOR_H
#define CHD_SCORING_EVALUATOR_H

#include "scoring/cell_means.h"
#include "scoring/continuous.h"
#include "scoring/discrete.h"

struct chd_evaluator {
    const chd_scorer *scorer;
    const chd_statistics *statistics;
    chd_continuous continuous;
    chd_discrete discrete;
    chd_mean_store means;
    double *singles;            /* f of each variable; the first is NaN until they are needed */
    int hub;                    /* the latest that chd_screen_given was asked about, or −1 */
    double *with_hub;           /* each variable's correlation or f with it; NaN until needed */
    uint16_t *numbers, *labels; /* a mixed set's continuous and discrete variables */
    uint16_t *joined;           /* the sets of a gain */
};

#endif
