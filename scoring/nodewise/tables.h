/* The nodewise score of discrete and mixed data: see scoring/conditional/conditional.h. */
#ifndef CHD_SCORING_NODEWISE_TABLES_H
#define CHD_SCORING_NODEWISE_TABLES_H

#include "scoring/nodewise/nodewise.h"

/* The caller frees the result with chd_nodewise_free. */
chd_status chd_tables_nodewise_new(const chd_scorer *scorer, chd_nodewise_form form,
                                   chd_nodewise **nodewise);

/* What a term is charged for each parameter. */
double chd_tables_nodewise_cost(const chd_scorer *scorer, chd_nodewise_form form);

#endif
