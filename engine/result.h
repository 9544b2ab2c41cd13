/* What every job returns: a JSON object, and outputs that are written on request. */
#ifndef CHD_ENGINE_RESULT_H
#define CHD_ENGINE_RESULT_H

#include <jansson.h>
#include <stdio.h>

#include "report/remarks.h"

/* `path` is where the stream will end up, for outputs whose format follows from its ending; it is
 * NULL for text in memory. The caller finds write errors on the stream, and has put the
 * thread in the C locale. */
typedef chd_status chd_writer(chd_context *context, const void *body, const char *path,
                              FILE *stream);

typedef struct chd_output {
    const char *name;
    chd_writer *write;
} chd_output;

/* Every kind also has the output "json". */
typedef struct chd_result_kind {
    const chd_output *outputs;
    size_t output_count;
    void (*free_body)(void *body);
} chd_result_kind;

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
    const chd_result_kind *kind;
    void *body;
    json_t *json;
    chd_report *report;
    const chd_extras *extras;
};

/* A new report that begins with the version, seed and options that reproduce it. */
chd_report *chd_begin_report(const chd_context *context);

/* Takes over `report` and `body`, also on failure, which has its message. `extras` and `body` may
 * be NULL. The result has the outputs "json" and "summary", and one for each table and matrix. */
chd_status chd_make_result(chd_context *context, chd_report *report, const chd_extras *extras,
                           void *body, chd_result **result);

/* ---- On its way out: results that are built as JSON ---- */

/* Takes over `body` and `json`, also on failure; a NULL `json` means that memory ran out. It adds
 * the version, seed and options that reproduce the result. */
chd_status chd_result_new(chd_context *context, const chd_result_kind *kind, void *body,
                          json_t *json, chd_result **result);

chd_status chd_render_old(chd_context *context, const chd_result *result, const char *output,
                          chd_text *out);

/* What `write` makes of `body`, as a string that the caller frees. */
chd_status chd_write_to_memory(chd_context *context, chd_writer *write, const void *body,
                               char **text);

#endif
