/* Values of known columns as a query states them: A=X,B=Y. */
#ifndef CHD_DATA_READ_GIVEN_H
#define CHD_DATA_READ_GIVEN_H

#include "data/read/known_columns.h"

/* It borrows all but the spelling, which the caller makes and clears. */
typedef struct chd_given {
    chd_reporter *reporter;
    const chd_known_columns *known;
    chd_spelling spelling;
    bool *is_taken; /* by column: it has been named, so may not be again */
    double *values; /* by column, as chd_take_cell gives them */
    int count;      /* of the values that were read and are not missing */
} chd_given;

chd_status chd_read_given(chd_given *given, const char *list);

#endif
