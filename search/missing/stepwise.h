/* Stepwise selection of a Gaussian graph by the penalised likelihood of the observed cells. */
#ifndef CHD_SEARCH_MISSING_STEPWISE_H
#define CHD_SEARCH_MISSING_STEPWISE_H

#include "model/missing/normal.h"

enum {
    /* A round takes the cube of the number of parameters, and about a second at this size. */
    CHD_MAX_STEPWISE_VARIABLES = 200
};

/* Everything is borrowed, and the edges are sorted. */
typedef struct chd_stepwise_settings {
    const chd_edges *required, *forbidden;
    double charge;          /* what the score takes for the parameter of an edge */
    double edge_prior;      /* the log odds of an edge */
    bool learns_edge_prior; /* as the density of the graph found */
} chd_stepwise_settings;

/* Improves the sorted `graph`, which holds the required edges, and counts the rounds that did. `em`
 * is left with the moments of that graph, also if the work is cancelled. It makes no random choice.
 * CHD_ERROR_DATA, with no message, if the first graph has no fit. */
chd_status chd_select_stepwise(chd_reporter *reporter, const chd_stepwise_settings *settings,
                               chd_normal_em *em, chd_edges *graph, int *rounds);

#endif
