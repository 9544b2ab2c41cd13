/* One thread's memory of the observed tables of small sets of discrete variables. */
#ifndef CHD_SCORING_CONDITIONAL_MARGINS_H
#define CHD_SCORING_CONDITIONAL_MARGINS_H

#include "scoring/statistics.h"

enum {
    CHD_MARGIN_SLOTS = 2048,
    CHD_MAX_MARGIN_SIZE = 24
};

typedef struct chd_observed_margin {
    uint16_t set[CHD_MAX_MARGIN_SIZE];
    int size;
    double *counts;
} chd_observed_margin;

/* It starts as all zeros but for the statistics, which it borrows. */
typedef struct chd_margins {
    const chd_statistics *statistics;
    chd_observed_margin *slots;
} chd_margins;

/* Fills in the set's table, in which the level of the last variable changes fastest. */
chd_status chd_count_margin(chd_margins *margins, const uint16_t *set, int size, double *counts);
void chd_margins_clear(chd_margins *margins);

#endif
