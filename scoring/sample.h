/* The inside of chd_statistics, for scoring/ alone. */
#ifndef CHD_SCORING_SAMPLE_H
#define CHD_SCORING_SAMPLE_H

#include "scoring/bit_planes.h"
#include "scoring/cross_products.h"
#include "scoring/statistics.h"

struct chd_statistics {
    chd_kind kind;
    int count;
    double n, degrees_of_freedom;
    double rounding_proportion;  /* see chd_statistics_allow_for_rounding */
    size_t rows;                 /* 0 if made from sums */
    chd_variable *variables;     /* owned; the rows they point to are borrowed */
    const double *weights;       /* borrowed, or NULL */
    chd_cross_products products; /* unless the kind is discrete */
    chd_bit_planes planes;       /* unless it is Gaussian */
};

#endif
