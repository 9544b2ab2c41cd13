/* The processes that mpirun or srun started together. Every call of MPI is in ranks.c. The first
 * process speaks for all, and alone writes the outputs. */
#ifndef CHD_ENGINE_CLI_RANKS_H
#define CHD_ENGINE_CLI_RANKS_H

#include "engine/cli/request.h"

/* Joins the others, if there are any, and tells the context of them. */
cli_exit cli_ranks_join(chd_context *context);

int cli_own_rank(void);
int cli_rank_count(void);

bool cli_is_under_mpirun(void);

/* The signal that stopped any of the processes, or 0. All call it once a shared job has succeeded.
 */
int cli_agree_on_signal(int own);

/* Ends this process's part, and so any wait for it. The first to fail tells why. */
void cli_ranks_leave(cli_exit verdict);

#endif
