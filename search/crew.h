/* Threads that share out numbered tasks. The thread that made the crew is worker 0. */
#ifndef CHD_SEARCH_CREW_H
#define CHD_SEARCH_CREW_H

#include "chordata.h"

typedef struct chd_crew chd_crew;
typedef void chd_task(void *job, int task, int worker);

/* Starts as many of the threads as the system will give. */
chd_status chd_crew_new(int threads, chd_crew **crew);
void chd_crew_free(chd_crew *crew);

/* Runs tasks 0 … count − 1, each once on any worker, and returns when all are done. While worker 0
 * waits for the others it calls `idle` now and then, unless that is NULL. */
void chd_crew_run(chd_crew *crew, chd_task *task, void (*idle)(void *job), void *job, int count);

#endif
