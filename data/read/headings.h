/* Rows under the header that are more of it: units, the wording of questions, a program's codes. */
#ifndef CHD_DATA_READ_HEADINGS_H
#define CHD_DATA_READ_HEADINGS_H

#include "data/read/spelling.h"
#include "data/read/titles.h"

enum {
    CHD_COLUMNS_PROFILED = 256
};

/* What the first rows show of the first columns. */
typedef struct chd_profile {
    size_t headings; /* rows under the names */
    bool holds_numbers[CHD_COLUMNS_PROFILED];
} chd_profile;

/* From the sample of records of which none has been read yet. */
chd_status chd_profile_table(chd_records *records, const chd_spelling *spelling,
                             const chd_table_start *start, chd_profile *profile);

/* Whether the record in hand has words in the columns of numbers, and no number there. */
bool chd_is_heading(const chd_records *records, const chd_spelling *spelling,
                    const chd_profile *profile);

#endif
