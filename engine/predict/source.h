/* The rows to predict, from a file or from memory, matched to a model's columns by name. */
#ifndef CHD_ENGINE_PREDICT_SOURCE_H
#define CHD_ENGINE_PREDICT_SOURCE_H

#include "data/read/rows.h"
#include "data/read/timeline.h"
#include "data/table.h"
#include "data/totals.h"
#include "engine/predict/predictor.h"

/* Owns all it points to, but for the predictor, `table`, `name` and `names`. */
typedef struct chd_source {
    chd_predictor *predictor;
    chd_rows rows; /* for a table, only the spelling is in use */
    const chd_table *table;
    chd_table *transposed; /* such a file has to be read whole */

    const char *name;
    char *const *names;
    size_t width;
    int *fields; /* of each of the model's columns, or -1 */
    int weight_field;

    size_t row; /* in hand, from 1 */
    bool has_ended;
    double weight;
    size_t unseen;         /* cells so far with a level that the model lacks */
    size_t missing_levels; /* and with a gap that is a level */

    chd_column_sum *sums;   /* of each of the model's columns, and then of the weights */
    bool is_labelled_total; /* the latest row, in its first cell */

    int date_field; /* for a model with lags, the first whose first cell is a date; or -1 */
    chd_timeline timeline;
} chd_source;

/* Adds the model's codes for a gap to the spelling, which is then ready for chd_take_cell. */
chd_status chd_adopt_missing_codes(chd_predictor *predictor, chd_spelling *spelling);

/* Takes the table, or if that is NULL the path. The column of `target` (or -1) is not missed if
 * absent. The caller closes the source, also on failure. */
chd_status chd_source_open(chd_source *source, chd_predictor *predictor, const char *path,
                           const chd_table *table, int target);
void chd_source_close(chd_source *source);

/* Puts the next row in the predictor, or sets `has_ended`. */
chd_status chd_source_next(chd_source *source);

chd_cell chd_source_cell(const chd_source *source, size_t field);

/* "FILE, row N (line L)". */
chd_snippet chd_source_place(const chd_source *source);

#endif
