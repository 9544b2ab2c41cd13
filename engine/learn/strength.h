/* How much each edge of a fitted graph matters. */
#ifndef CHD_ENGINE_LEARN_STRENGTH_H
#define CHD_ENGINE_LEARN_STRENGTH_H

#include "engine/learn/fit.h"

/* Gives a fit that has its decomposition its `edges` and its `precision_diagonal`. */
chd_status chd_measure_edges(const chd_setup *setup, const chd_edges *edges, chd_fit *fit);

#endif
