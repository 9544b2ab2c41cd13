/* The complete rows of some data, for a job that cannot use the others. */
#ifndef CHD_DATA_COMPLETE_ROWS_H
#define CHD_DATA_COMPLETE_ROWS_H

#include "data/data.h"

/* Makes `complete` what --missing drop would have kept, and says how many rows that loses.
 * It borrows all but its rows, which the caller clears, also on failure. */
chd_status chd_complete_rows(chd_reporter *reporter, const chd_data *data, chd_data *complete);
void chd_complete_rows_clear(chd_data *complete);

#endif
