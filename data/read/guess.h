/* What the spelling of a file's cells says of its columns. */
#ifndef CHD_DATA_READ_GUESS_H
#define CHD_DATA_READ_GUESS_H

#include "data/prepare.h"

/* Types or leaves out the columns that the settings left untyped. */
chd_status chd_guess_types(chd_preparation *work);

/* For a table that a program read from a file: only leaves out its dates, which a factor is not. */
chd_status chd_guess_dates(chd_preparation *work);

/* The type of a column with text, which may be the cells of a contingency table. Gaussian means
 * that its text is an error. */
chd_role chd_role_of_labels(const chd_cells *cells, bool is_counts);

/* The error for text among numbers. */
chd_status chd_fail_for_text(chd_reporter *reporter, const char *place, const char *text,
                             bool may_be_heading, bool is_variable);

/* Warns if a column of dates shows that the rows are not evenly spaced, oldest first. */
chd_status chd_check_time_order(const chd_preparation *work);

/* For cells with the table's rows, what chd_timeline_fault gives. Dates that fall are a failure,
 * since every lag would be wrong. */
chd_status chd_check_dates(chd_reporter *reporter, const chd_table *table, const chd_cells *cells,
                           chd_text *fault, size_t *faulty_row);

#endif
