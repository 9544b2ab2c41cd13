/* What the engine checks and says about the processes that share a job. */
#ifndef CHD_ENGINE_CHECKPOINT_RANKS_H
#define CHD_ENGINE_CHECKPOINT_RANKS_H

#include "engine/context.h"
#include "search/hooks.h"

/* Fails unless this process has the first one's run, and resumes it from the same snapshot. */
chd_status chd_compare_ranks(chd_context *context, json_t *identity, const chd_snapshot *resumed);

/* Passes on a status of base/ranks.h, giving CHD_ERROR_IO its message. */
chd_status chd_explain_ranks(chd_context *context, chd_status status);

/* Says so if some processes will have none of the chains. */
void chd_note_idle_ranks(const chd_context *context, int chains);

#endif
