/* The rest of a long file, summed as it is read instead of kept.
 *
 * The file's start is read as any other. If its variables look Gaussian, each later row goes into
 * running sums, and the columns hold only the cells that decide their types. The types are
 * then found as for a whole table. Where the rest belies the start, so that the sums are not those
 * that the whole table would give, reading fails and says how to keep the rows. */
#ifndef CHD_DATA_READ_STREAM_H
#define CHD_DATA_READ_STREAM_H

#include "data/prepare.h"
#include "data/read/files.h"
#include "data/read/rehearsal.h"
#include "data/read/rows.h"
#include "data/read/type_evidence.h"
#include "data/running_sums.h"

/* Missing values drop rows only in a variable, so this is decided at a column's first missing
 * value. */
typedef enum chd_missing_rule {
    CHD_RULE_UNDECIDED,
    CHD_RULE_DROP_ROWS,
    CHD_RULE_KEEP_ROWS
} chd_missing_rule;

/* A column of numbers that may become a variable. */
typedef struct chd_summed {
    size_t field;
    double min, max; /* over the rows that are kept, as are the next two */
    double scale;    /* see chd_refine_scale */
    double oversize; /* the first value past CHD_LARGEST_VALUE, or 0 */
    size_t oversize_line;
    chd_missing_rule missing_rule;
} chd_summed;

typedef struct chd_streamed_field {
    chd_evidence evidence;
    chd_role stated; /* by the options; a column without a name is excluded */
    int summed;      /* its index among those, or -1 */
    double number;   /* in the present row */
} chd_streamed_field;

/* Owns its arrays. The table's `rows` and lines cover only the start and the last row. */
struct chd_stream {
    size_t width, rows; /* of the file */
    chd_streamed_field *fields;
    chd_summed *summed;
    size_t summed_count;
    chd_rehearsal rehearsal;
    chd_running_sums sums;      /* of those, and then of the two vectors of chd_noise */
    double *values;             /* room for a row of the sums */
    int *column_fields;         /* the field of each of the table's columns */
    bool needs_incomplete_rows; /* so a row that a missing value drops is a late change */
    char late_change[1024];     /* where and how the rest belied the start, or empty */
};

/* How many rows to hold before the next function; SIZE_MAX for all. */
size_t chd_rows_before_streaming(const chd_data_settings *settings, size_t width);

/* `columns` hold the table's rows so far, by field. If they suit, makes a stream and reads the rest
 * of the file into it; otherwise does nothing, or fails under --streaming on. It sets
 * `needs_more` instead if they are too few to fit margins to, and the file goes on. */
chd_status chd_stream_rest(const chd_data_settings *settings, chd_rows *rows, chd_cells *columns,
                           chd_table *table, chd_stream **made, bool *needs_more);

/* In place of chd_take_rows. */
chd_status chd_take_sums(chd_preparation *work, chd_stream *stream);

/* Records the change, and fails with its cure. */
chd_status chd_fail_for_late_change(chd_reporter *reporter, chd_stream *stream, const char *change);

void chd_stream_free(chd_stream *stream);

#endif
