/* A column that sorts the rows into groups, and is not itself modelled. */
#ifndef CHD_DATA_GROUPING_H
#define CHD_DATA_GROUPING_H

#include "data/table.h"

/* Owns everything it points to. */
typedef struct chd_group_column {
    char *name;
    chd_dictionary labels; /* in a factor's own order, or else rising */
    int *of_source_row;    /* an index of `labels`, or −1 where the cell is missing */
} chd_group_column;

/* The caller frees `grouping`, also on failure. */
chd_status chd_group_column_new(chd_reporter *reporter, chd_table *table, int column,
                                chd_group_column **grouping);
void chd_group_column_free(chd_group_column *grouping);

/* The group of each of the data's rows, for free(); NULL if memory runs out. */
int *chd_groups_of_rows(const chd_data *data, const chd_group_column *grouping);

#endif
