/* Threads that share out numbered tasks. The thread that made the pool is worker 0. */
#ifndef CHD_BASE_THREAD_POOL_H
#define CHD_BASE_THREAD_POOL_H

#include "chordata.h"

typedef struct chd_thread_pool chd_thread_pool;
typedef void chd_task(void *job, int task, int worker);

/* Starts as many of the threads as the system will give. */
chd_status chd_thread_pool_new(int threads, chd_thread_pool **pool);
void chd_thread_pool_free(chd_thread_pool *pool);

/* Runs tasks 0 … count − 1, each once on any worker, and returns when all are done. While worker 0
 * waits for the others it calls `idle` now and then, unless that is NULL. */
void chd_thread_pool_run(chd_thread_pool *pool, chd_task *task, void (*idle)(void *job), void *job,
                         int count);

#endif
