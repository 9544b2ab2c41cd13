/* The options that a caller has set, and the ways to speak to it. Only engine/ sees this. */
#ifndef CHD_ENGINE_CONTEXT_H
#define CHD_ENGINE_CONTEXT_H

#include <jansson.h>

#include "base/ranks.h"
#include "base/reporter.h"
#include "engine/options.h"

struct chd_context {
    json_t *options; /* by name: a string, or an array of strings or of rows of them */
    chd_reporter reporter;
    chd_text notes; /* the reporter's log, emptied when data or a result is begun */
    chd_ranks ranks;
    const struct chd_job *job;     /* the last that was begun, or NULL */
    bool is_used[CHD_MAX_OPTIONS]; /* by an earlier job; in the order of chd_describe_option */
};

#endif
