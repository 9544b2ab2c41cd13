/* What every job returns: a JSON object, and outputs that are written on request. */
#ifndef CHD_ENGINE_RESULT_H
#define CHD_ENGINE_RESULT_H

#include <jansson.h>
#include <stdio.h>

#include "chordata.h"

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

struct chd_result {
    const chd_result_kind *kind;
    void *body;
    json_t *json;
};

/* Takes over `body` and `json`, also on failure; a NULL `json` means that memory ran out. It adds
 * the version, seed and options that reproduce the result. */
chd_status chd_result_new(chd_context *context, const chd_result_kind *kind, void *body,
                          json_t *json, chd_result **result);

/* What `write` makes of `body`, as a string that the caller frees. */
chd_status chd_write_to_memory(chd_context *context, chd_writer *write, const void *body,
                               char **text);

#endif
