/* Columns from a caller's memory. Their types are declared, and are never guessed again. */
#ifndef CHD_DATA_DECLARED_H
#define CHD_DATA_DECLARED_H

#include "data/prepare.h"
#include "data/table.h"

/* As the public chd_table_add_numbers, chd_table_add_labels and chd_table_add_factor. */
chd_status chd_declare_numbers(chd_reporter *reporter, chd_table *table, const char *name,
                               const double *values);
chd_status chd_declare_labels(chd_reporter *reporter, chd_table *table, const char *name,
                              const char *const *labels);
chd_status chd_declare_factor(chd_reporter *reporter, chd_table *table, const char *name,
                              const int *codes, const char *const *levels, size_t level_count,
                              bool is_ordered);

/* Makes data of a copy of the table, as chd_prepare does. */
chd_status chd_data_of_declared(chd_reporter *reporter, const chd_data_settings *settings,
                                const chd_table *table, chd_role_guesser *guess, chd_data **data);

#endif
