/* The search for variables that others determine exactly. It only warns; every variable stays. */
#ifndef CHD_ENGINE_READ_RELATIONS_H
#define CHD_ENGINE_READ_RELATIONS_H

#include "engine/read/data.h"

/* A relation is exact if it leaves this share of a variable's variance. Six decimals of a variable
 * with a standard deviation of 0.01 leave a quarter of that. */
#define CHD_EXACT_SHARE 1e-8

/* Owns its arrays, which have one item per variable. */
typedef struct chd_relations {
    const chd_context *context;
    const chd_data *data;
    double *means, *norms; /* of continuous variables; a norm is that of the centred column */
    bool *is_explained;    /* by a relation already found, so it takes part in no more */
    size_t found;
} chd_relations;

/* Warns of a relation among `count` variables, which it sorts. */
void chd_add_relation(chd_relations *relations, int *variables, size_t count);

/* Copies anywhere among the variables, and if `with_sums` also sums of two. O(rows × variables),
 * beside a bounded search for sums. */
chd_status chd_find_copies(chd_relations *relations, bool with_sums);

#endif
