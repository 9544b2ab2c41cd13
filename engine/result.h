/* What every job returns: a report, and any outputs of its own. */
#ifndef CHD_ENGINE_RESULT_H
#define CHD_ENGINE_RESULT_H

#include "report/remarks.h"

/* An output that is no table or matrix of the report, such as a picture or a model file. `path` is
 * where it will end up, for formats that follow from its ending, or NULL for text in memory. The
 * caller finds any failure of `out`. */
typedef chd_status chd_renderer(chd_context *context, const chd_result *result, const char *path,
                                chd_text *out);

typedef struct chd_special_output {
    const char *name;
    chd_renderer *render;
} chd_special_output;

/* What a result has besides its report. Any field may be NULL. */
typedef struct chd_extras {
    const chd_special_output *outputs; /* ends in a row of zeros; looked up before the report */
    void (*free_body)(void *body);

    /* For chd_result_rows: adds the table "data". */
    chd_status (*draw_rows)(chd_context *context, const void *body, chd_report *report);
} chd_extras;

struct chd_result {
    chd_report *report;
    const chd_extras *extras;
    void *body;
    const struct chd_job *job; /* that made it */
};

/* A new report that begins with the version, seed and options that reproduce it. */
chd_report *chd_begin_report(const chd_context *context);

/* Takes over `report` and `body`, also on failure, which has its message. `extras` and `body` may
 * be NULL. The result has the outputs "json" and "summary", and one for each table and matrix. */
chd_status chd_make_result(chd_context *context, chd_report *report, const chd_extras *extras,
                           void *body, chd_result **result);

#endif
