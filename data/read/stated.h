/* What users state about the variables: groups and positions. */
#ifndef CHD_DATA_READ_STATED_H
#define CHD_DATA_READ_STATED_H

#include "data/data.h"
#include "graph/edges.h"

/* Owns its arrays and names. */
typedef struct chd_groups {
    int *of_variable; /* -1 for a variable in no group */
    char **names;
    int count;
} chd_groups;

/* Reads a CSV file whose first two columns are a variable and its group. */
chd_status chd_groups_read(chd_reporter *reporter, const chd_data *data, const char *path,
                           chd_groups *groups);
void chd_groups_clear(chd_groups *groups);

/* Reads a CSV file whose first three columns, under a header, are a variable and its x and y. Sets
 * positions[2v] and positions[2v + 1], which are NaN for a variable that the file lacks. Names that
 * are not variables are skipped. */
chd_status chd_positions_read(chd_reporter *reporter, const chd_data *data, const char *path,
                              double *positions);

#endif
