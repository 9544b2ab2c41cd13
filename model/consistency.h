/* Whether statistics that come from outside could all be those of one set of rows. */
#ifndef CHD_MODEL_CONSISTENCY_H
#define CHD_MODEL_CONSISTENCY_H

#include "base/limits.h"
#include "model/model.h"

/* Relative. It lets a file's numbers be rounded to about seven digits. */
#define CHD_MODEL_TOLERANCE 1e-6

bool chd_margin_is_sorted(const chd_margin *clique);
bool chd_counts_add_up(const chd_model *model, const chd_margin *clique);

/* Each variable's cell means must average to its mean, and vary no more than it does. */
bool chd_effects_add_up(const chd_model *model, const chd_margin *clique);

/* CHD_ERROR_DATA if two cliques of a directed graph have different margins where they meet; they
 * are then left in `cliques`. */
chd_status chd_check_separators(const chd_model *model, const chd_model_graph *graph,
                                chd_limits *limits, int cliques[2]);

#endif
