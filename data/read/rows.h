/* A data file as named columns and then one row at a time, in constant memory. */
#ifndef CHD_DATA_READ_ROWS_H
#define CHD_DATA_READ_ROWS_H

#include "data/read/annotations.h"
#include "data/read/headings.h"

/* Owns all it points to. */
typedef struct chd_rows {
    chd_records records; /* holds the present row, which has at least `width` fields */
    chd_spelling spelling;
    chd_table_start start;
    chd_profile profile;
    chd_annotations annotations; /* if the file is transposed */
    char **names; /* "" where the header gives none; NULL if the file is transposed */
    size_t width;
    size_t first_line, comments;
    size_t spacing; /* the fewest lines so far between rows; 1 if double-spaced */
    size_t empty_rows, first_empty_line; /* among the rows, and beyond that spacing */
    bool is_after_break;        /* such a row, or a comment, comes before the present one */
    bool has_warned_of_comment; /* so no more rows that start like a comment are reported */
    bool is_pending;            /* the record in hand is a row that has not been given yet */
} chd_rows;

/* Reads up to the first row. Close the rows even if this fails. */
chd_status chd_rows_open(chd_rows *rows, chd_reporter *reporter, const chd_data_settings *settings,
                         const char *path);

/* Past the last row, `records.count` is 0. */
chd_status chd_rows_next(chd_rows *rows);
void chd_rows_close(chd_rows *rows);

enum {
    CHD_ROWS_BETWEEN_CHECKS = 64
};

/* If the `held` rows so far take too many bytes, counts the rest and fails with what all need. */
chd_status chd_check_room(chd_rows *rows, chd_memory_budget memory, double bytes, size_t held);

#endif
