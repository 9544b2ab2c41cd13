/* What users state about the variables: groups and positions. */
#ifndef CHD_DATA_READ_STATED_H
#define CHD_DATA_READ_STATED_H

#include <jansson.h>

#include "data/data.h"
#include "graph/edges.h"

/* A file, or in its place rows of strings that each start with a variable. Both are borrowed. */
typedef struct chd_stated {
    const char *path;
    const json_t *rows;
} chd_stated;

static inline bool chd_is_stated(chd_stated stated) {
    return stated.path || stated.rows;
}

static inline const char *chd_stated_field(chd_stated stated, size_t row, size_t field) {
    return json_string_value(json_array_get(json_array_get(stated.rows, row), field));
}

/* Owns its arrays and names. */
typedef struct chd_groups {
    int *of_variable; /* -1 for a variable in no group */
    char **names;
    int count;
} chd_groups;

/* Reads the rows, or a CSV file with the columns "variable" and "group", which are otherwise the
 * first two. */
chd_status chd_groups_read(chd_reporter *reporter, const chd_data *data, chd_stated stated,
                           chd_groups *groups);

/* The same for the columns "variable" and "label": each label is a group. */
chd_status chd_labels_read(chd_reporter *reporter, const chd_data *data, chd_stated stated,
                           chd_groups *labels);
void chd_groups_clear(chd_groups *groups);

/* Reads a variable and its x and y, in that order unless a file's header names "x" and "y".
 * Sets positions[2v] and positions[2v + 1], which are NaN for a variable that the file lacks. Names
 * that are not variables are skipped. */
chd_status chd_positions_read(chd_reporter *reporter, const chd_data *data, chd_stated stated,
                              double *positions);

#endif
