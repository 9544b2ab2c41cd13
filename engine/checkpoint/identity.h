/* What makes two runs the same: the job, the data, and the options that bear on the result. It is
 * stored in checkpoints, so a later release must find the same for the same run. */
#ifndef CHD_ENGINE_CHECKPOINT_IDENTITY_H
#define CHD_ENGINE_CHECKPOINT_IDENTITY_H

#include "data/read/json.h"
#include "engine/context.h"
#include "model/fit/setup.h"

/* A new object; NULL if memory runs out. */
json_t *chd_identity_new(const chd_context *context, const char *job, const chd_data *data,
                         const chd_setup *setup);

/* As text, which the caller frees; NULL if memory runs out. */
char *chd_identity_text(const json_t *identity);

/* From such text, which is not trusted. What goes past the size of any identity is left out. The
 * caller releases it, also on failure. */
chd_status chd_identity_parse(chd_json text, json_t **identity);

/* Adds to the empty `out` the first way in which `other`, which is not trusted, differs, such as
 * "with --seed 2, not 1". It is empty if there is none. */
const char *chd_identity_difference(chd_text *out, const chd_context *context, json_t *own,
                                    json_t *other);

/* If only `own` is of a run over all graphs, makes it one over decomposable graphs and returns
 * true. */
bool chd_identity_follow_graphs(json_t *own, const json_t *other);

#endif
