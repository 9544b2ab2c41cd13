/* The tables of what `predict` says of each row. Those of a file pass to their streams row by row;
 * those of a table in memory stay in the result. */
#ifndef CHD_ENGINE_PREDICT_ANSWERS_H
#define CHD_ENGINE_PREDICT_ANSWERS_H

#include "base/destination.h"
#include "data/read/matched_rows.h"
#include "model/prediction.h"
#include "report/report.h"

typedef struct chd_answer {
    chd_member *table; /* NULL if nobody will read it */
    chd_destination destination;
    chd_text out;
    bool is_open;
} chd_answer;

enum {
    CHD_PREDICTIONS,
    CHD_FILLED,
    CHD_MISSING_VALUES,
    CHD_ANSWER_KINDS
};

/* Borrows the rows, the prediction and the report, which the caller sets. It must not move. */
typedef struct chd_answers {
    const chd_matched_rows *rows;
    chd_prediction *prediction;
    chd_report *report; /* that holds the tables */
    bool keeps_rows;
    chd_answer kinds[CHD_ANSWER_KINDS];
} chd_answers;

/* Closing keeps no file unless `status` is CHD_OK, and then each that was written whole. */
chd_status chd_answers_open(chd_answers *answers, chd_context *context);
chd_status chd_answers_close(chd_answers *answers, chd_reporter *reporter, chd_status status);

/* For the row that was last predicted. Fails as inference does. */
chd_status chd_answer_row(chd_answers *answers);

#endif
