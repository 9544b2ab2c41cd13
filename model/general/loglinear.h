/* The graphical log-linear model, which has a term for every complete set of a graph, fitted by
 * iterative proportional scaling on the junction tree of a chordal cover (Jiroušek and Přeučil
 * 1995). The work follows the cells of the cover's cliques, and not those of the whole table. */
#ifndef CHD_MODEL_GENERAL_LOGLINEAR_H
#define CHD_MODEL_GENERAL_LOGLINEAR_H

#include "base/timer.h"
#include "graph/edges.h"
#include "scoring/conditional/margins.h"

enum {
    CHD_MAX_LOGLINEAR_CLIQUE = 20 /* of the cover */
};

typedef struct chd_loglinear_fit {
    double log_likelihood; /* NaN if the cover is too large */
    double parameters;
    double work; /* counted, in about nanoseconds */
} chd_loglinear_fit;

/* The edges join places in `variables`, which are discrete and in any order. The timer, which may
 * be NULL, is asked as `worker`; CHD_ERROR_CANCELLED is returned if it was cancelled. */
chd_status chd_fit_loglinear(chd_margins *margins, const uint16_t *variables, int count,
                             const chd_edges *edges, chd_timer *timer, int worker,
                             chd_loglinear_fit *fit);

#endif
