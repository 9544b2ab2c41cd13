/* Derived columns among data with missing values. */
#ifndef CHD_DATA_INCOMPLETE_RELATIONS_H
#define CHD_DATA_INCOMPLETE_RELATIONS_H

#include "data/relations.h"

/* As chd_find_relations, on copies of parts of the data that are complete. */
chd_status chd_find_incomplete_relations(chd_relations *relations);

#endif
