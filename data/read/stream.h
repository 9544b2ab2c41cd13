/* The rest of a long file, summed as it is read instead of kept.
 *
 * The file's start is read as any other. If its variables look Gaussian, each later row goes into
 * running sums, and the columns are abridged to the cells that decide their types. The types are
 * then found as for a whole table. Where the rest belies the start, so that the sums are not those
 * that the whole table would give, reading fails and says how to keep the rows. */
#ifndef CHD_DATA_READ_STREAM_H
#define CHD_DATA_READ_STREAM_H

#include "data/prepare.h"
#include "data/read/abridge.h"
#include "data/read/rows.h"
#include "scoring/running_sums.h"

/* Gaps drop rows only in a variable, so this is decided at a column's first gap. */
typedef enum chd_missing_rule {
    CHD_MISSING_UNSEEN,
    CHD_MISSING_DROP_ROWS,
    CHD_MISSING_PASS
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

/* Owns its arrays. The table's `rows` and `lines` cover only the start and the last row. */
struct chd_stream {
    size_t width, rows; /* of the file */
    chd_streamed_field *fields;
    chd_summed *summed;
    size_t summed_count;
    chd_running_sums sums; /* of those, and then of the two vectors of chd_noise */
    double *values;        /* room for a row of the sums */
    int *column_fields;    /* the field of each of the table's columns */
    chd_snippet surprise;  /* where and how the rest belied the start, or empty */
};

/* Fails if --streaming on meets an option that needs the rows. */
chd_status chd_check_streaming(chd_context *context);

/* How many rows to hold before the next function; SIZE_MAX for all. */
size_t chd_rows_before_streaming(const chd_context *context, size_t width);

/* `columns` hold the table's rows so far, by field. If they suit, sets table->stream and reads the
 * rest of the file into it; otherwise does nothing, or fails under --streaming on. */
chd_status chd_stream_rest(chd_context *context, chd_rows *rows, chd_cells *columns,
                           chd_table *table);

/* Records the surprise, and fails with its cure. */
chd_status chd_fail_for_surprise(chd_context *context, chd_stream *stream, chd_snippet surprise);

void chd_stream_free(chd_stream *stream);

#endif
