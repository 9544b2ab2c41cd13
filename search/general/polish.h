/* The last step of the search for a Gaussian graph. The pseudo-likelihood only stands in for the
 * score, so its best graph is improved on the quadratic model of the log-likelihood, and each
 * improvement is checked by an exact fit. */
#ifndef CHD_SEARCH_GENERAL_POLISH_H
#define CHD_SEARCH_GENERAL_POLISH_H

#include "model/general/fit.h"
#include "search/search.h"

/* Everything is borrowed. */
typedef struct chd_polishing {
    const chd_problem *problem;
    uint64_t seed;
    double work;      /* the budget that is left, in about nanoseconds; may be +∞ */
    int patience;     /* it ends after this many models in a row have led to nothing */
    chd_timer *timer; /* its limit ends the work too */
    double improved;  /* set to the timer's seconds at each improvement */
} chd_polishing;

/* Replaces a sorted graph and its fit, which has its precision matrix, by any better that it finds.
 * A graph too large for CHD_MAX_INFORMATION stays as it is. Being cancelled is no failure. */
chd_status chd_polish_gaussian(chd_polishing *polishing, chd_edges *edges, chd_general_fit *fit);

/* The most memory that it takes. */
double chd_polishing_bytes(int variables);

#endif
