/* Whether a file that was read as rows of observations has its variables in its rows. */
#ifndef CHD_DATA_READ_ORIENTATION_H
#define CHD_DATA_READ_ORIENTATION_H

#include "data/read/rows.h"

/* Fails if it seems so, unless the settings show that its columns are meant as variables. `columns`
 * hold the rows so far, by field. */
chd_status chd_check_orientation(const chd_data_settings *settings, const chd_rows *rows,
                                 const chd_cells *columns);

#endif
