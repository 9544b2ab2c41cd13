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

/* Reads a CSV file with the columns "variable" and "group", which are otherwise the first two. */
chd_status chd_groups_read(chd_reporter *reporter, const chd_data *data, const char *path,
                           chd_groups *groups);

/* The same for the columns "variable" and "label": each label is a group. */
chd_status chd_labels_read(chd_reporter *reporter, const chd_data *data, const char *path,
                           chd_groups *labels);
void chd_groups_clear(chd_groups *groups);

/* Reads a CSV file of a variable and its x and y, in that order unless a header names "x" and "y".
 * Sets positions[2v] and positions[2v + 1], which are NaN for a variable that the file lacks. Names
 * that are not variables are skipped. */
chd_status chd_positions_read(chd_reporter *reporter, const chd_data *data, const char *path,
                              double *positions);

#endif
