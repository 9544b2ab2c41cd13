/* Covariance selection (Dempster 1972): the precision matrix K, with zeros off a graph, whose
 * inverse matches a correlation matrix R on the graph. It maximises log|K| − tr(R K). */
#ifndef CHD_MODEL_GENERAL_SELECTION_H
#define CHD_MODEL_GENERAL_SELECTION_H

#include "base/limits.h"
#include "base/timer.h"
#include "graph/edges.h"

/* Everything is borrowed. A matrix is its diagonal followed by one number for each edge. */
typedef struct chd_selection {
    int vertices;
    const chd_edges *edges; /* sorted */
    const double *correlations;
    double *precision; /* any positive definite start, and then the estimate */
    double tolerance;  /* on the distance of the objective from its maximum */
    double
        min_residual; /* there is no estimate if the others leave less of a variable's variance */
    chd_timer *timer; /* may be NULL */
    int worker;

    double log_determinant; /* set to log|K⁻¹| at the estimate, or −∞ if there is none */
    double work;            /* added to, in about nanoseconds */
} chd_selection;

/* Besides CHD_ERROR_MEMORY it may give CHD_ERROR_CANCELLED, or CHD_ERROR_LIMIT for too much fill.
 */
chd_status chd_select_covariance(chd_selection *selection);

/* The same, with a timer of its own that reports to the limits. They may be NULL. */
chd_status chd_select_within_limits(chd_selection *selection, chd_limits *limits);

#endif
