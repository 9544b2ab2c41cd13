/* The groups into which a column divides the rows: one for each level, or for each whole number. */
#ifndef CHD_DATA_STRATA_H
#define CHD_DATA_STRATA_H

#include "data/data.h"

/* Owns its arrays, which serve one column after another. */
typedef struct chd_strata {
    size_t rows;
    int count;
    int *group_of; /* of each row, numbered as they first appear; −1 for a missing value */
    double *keys;  /* the value or code of each group */
    double *sizes, *means; /* of each group, as chd_group_means leaves them */
    int *slots;            /* a hash table of the keys */
    int max_count;
    size_t slot_count;
} chd_strata;

/* Clear the strata even if this fails. */
chd_status chd_strata_init(chd_strata *strata, size_t rows, int max_count);
void chd_strata_clear(chd_strata *strata);

/* Returns false if the column has a fraction, or would make more than `max_count` groups. */
bool chd_group_by(chd_strata *strata, const chd_column *column);

/* Sets the sizes and means of the values that are not missing. Returns the sum of squares within
 * the groups. */
double chd_group_means(chd_strata *strata, const double *values);

/* Subtracts from each value the mean of its group; a row without a group becomes missing. */
void chd_centre_within_groups(chd_strata *strata, double *values);

#endif
