/* Rows from a file or from memory, one at a time, with their fields matched by name to known
 * columns. A file is read in constant memory, unless it is transposed. */
#ifndef CHD_DATA_READ_MATCHED_ROWS_H
#define CHD_DATA_READ_MATCHED_ROWS_H

#include "data/read/known_columns.h"
#include "data/read/rows.h"
#include "data/read/timeline.h"
#include "data/table.h"
#include "data/totals.h"

/* All of it is borrowed until the rows are closed. */
typedef struct chd_match_settings {
    const chd_data_settings *reading; /* its format, memory, missing codes and weights */
    const chd_table *table;           /* or if that is NULL, the path */
    const char *path;
    chd_known_columns *known;
    int target;     /* the column to be predicted, which may be absent; or -1 */
    bool is_series; /* earlier rows are predictors too */
    double *values; /* receives each row, by known column, as chd_take_cell gives it */
} chd_match_settings;

/* Owns all it points to, but for the reporter, the settings' pointers, `name` and `names`. */
typedef struct chd_matched_rows {
    chd_reporter *reporter;
    chd_match_settings settings; /* its table may be `transposed` */
    chd_rows file;               /* for a table, only the spelling is in use */
    chd_table *transposed;
    size_t stated_codes; /* the spelling's first, which are the user's own */

    const char *name;
    char *const *names; /* of the fields */
    size_t width;
    int *fields, *columns; /* the field of each known column, and the reverse; or -1 */
    int weight_field;
    int absent; /* variables without a field, the target aside */

    size_t row; /* in hand, from 1 */
    bool has_ended, is_after_break;
    double weight;
    double target_number; /* before any transform */
    bool has_unseen_target;

    /* Cells so far: with a level that is not known, missing where that is a level, and of the
     * predictors that were read and that were not for their level. */
    size_t unseen, missing_levels, read_predictors, unseen_predictors;

    chd_column_sum *sums;   /* of each known column, and then of the weights */
    bool is_labelled_total; /* the latest row, in its first cell */
    int date_field;         /* in a series, the first whose first cell is a date; or -1 */
    chd_timeline timeline;
} chd_matched_rows;

/* The caller closes the rows, also on failure; all zeros may be closed. */
chd_status chd_matched_rows_open(chd_matched_rows *rows, chd_reporter *reporter,
                                 const chd_match_settings *settings);
void chd_matched_rows_close(chd_matched_rows *rows);

/* Reads the next row, or sets `has_ended`. */
chd_status chd_matched_rows_next(chd_matched_rows *rows);

/* A field of the row in hand, to be written again: a missing value is NaN, and a number in any but
 * plain notation is no longer text. */
chd_cell chd_plain_cell(const chd_matched_rows *rows, size_t field);

/* Whether it is a table's column that had too many labels to keep. No known column is one. */
bool chd_field_has_lost_labels(const chd_matched_rows *rows, size_t field);

/* Whether all its cells are numbers, and so is whatever might fill them. */
bool chd_field_holds_numbers(const chd_matched_rows *rows, size_t field);

/* Adds "FILE, row N (line L)". */
const char *chd_add_row_place(chd_text *text, const chd_matched_rows *rows);

/* For chd_matched_rows_open: sets `fields`, `columns`, `weight_field` and `absent`, and refuses a
 * header that is unlikely to be the one meant. */
chd_status chd_match_header(chd_matched_rows *rows);

#endif
