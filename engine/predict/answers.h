/* What `predict` says of each row, on its way to CSV streams and, for a table in memory, to JSON.
 */
#ifndef CHD_ENGINE_PREDICT_ANSWERS_H
#define CHD_ENGINE_PREDICT_ANSWERS_H

#include "base/destination.h"
#include "engine/predict/source.h"

enum {
    CHD_PREDICTIONS,
    CHD_FILLED,
    CHD_MISSING_VALUES,
    CHD_STREAMS
};

/* Owns its destinations and lists. */
typedef struct chd_answers {
    const chd_source *source;
    int target;                           /* or -1 */
    chd_destination streams[CHD_STREAMS]; /* one not asked for has no stream */
    json_t *predictions, *missing_cells;  /* NULL unless they are kept */
} chd_answers;

/* Closing keeps the files only if `status` is CHD_OK, and returns the first failure. It leaves the
 * lists to the caller. */
chd_status chd_answers_open(chd_answers *answers, const chd_source *source, int target,
                            bool keeps_lists);
chd_status chd_answers_close(chd_answers *answers, chd_status status);

/* Whether anyone will read the filled gaps, and whether a stream can take no more. */
bool chd_answers_want_missing(const chd_answers *answers);
bool chd_answers_are_stuck(const chd_answers *answers);

/* Each is for the source's row in hand. A posterior's log-likelihood is NaN if the row lacks a
 * covariate. */
chd_status chd_answer_row(chd_answers *answers, double log_likelihood,
                          const chd_posterior *of_target);
chd_status chd_answer_missing(chd_answers *answers, const chd_posterior *posterior);

/* A new object with `level` and `probability`, or `mean` and `sd`; NULL if memory runs out. */
json_t *chd_estimate_json(const chd_column *column, chd_estimate estimate);

#endif
