/* The fit of any graph to discrete or mixed data: exact where table_likelihood.h reaches, and
 * otherwise by the pseudo-likelihood, which leaves the log-likelihood and the parameters NaN. */
#ifndef CHD_MODEL_GENERAL_TABLES_H
#define CHD_MODEL_GENERAL_TABLES_H

#include "model/general/fit.h"
#include "model/general/pseudo_likelihood.h"

/* As chd_fit_general. The strength of an edge with a discrete end is the log-likelihood that it
 * adds for each observation. */
chd_status chd_fit_general_tables(const chd_fit_request *request, const chd_edges *edges,
                                  chd_general_fit *fit);

#endif
