/* The shell command that gives a result again; for R or Python, the job and its options. */
#ifndef CHD_ENGINE_COMMAND_LINE_H
#define CHD_ENGINE_COMMAND_LINE_H

#include "engine/result.h"

/* For a result on data. It ends by asking for `output` in `path`. Returns the text so far. */
const char *chd_add_command_line(chd_text *out, const chd_result *result, const char *output,
                                 const char *path);

#endif
