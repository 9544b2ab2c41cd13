/* Where the table begins, below any titles, comments and export details. */
#ifndef CHD_DATA_READ_TITLES_H
#define CHD_DATA_READ_TITLES_H

#include "data/read/records.h"

typedef struct chd_table_start {
    size_t titles;        /* records above the table */
    size_t width;         /* the usual number of fields in a row */
    bool lacks_corner;    /* as R writes it: the first record has no field above the row names */
    char last_title[128]; /* "line N, 'text'" of the last record skipped, or "" */
} chd_table_start;

/* From the sample of records of which none has been read yet. */
chd_status chd_find_table(chd_records *records, chd_table_start *start);

/* Then reads from the start of the file up to the table's first record, and notes what it skipped.
 * A file with no records is an error. */
chd_status chd_skip_titles(chd_records *records, chd_table_start *start);

/* Tells the user that the records before the present one were skipped. */
void chd_note_titles(const chd_records *records, const char *first_title);

#endif
