#include "base/thread_pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

typedef struct member {
    chd_thread_pool *pool;
    pthread_t thread;
} member;

struct chd_thread_pool {
    pthread_mutex_t lock; /* guards everything down to `dismissed` */
    pthread_cond_t posted, finished;
    chd_task *task;
    void *job;
    int count, taken, done;
    bool dismissed;

    int size;
    member members[]; /* the first stands for the calling thread */
};

/* Called, and returns, with the lock held. */
static void take_tasks(chd_thread_pool *pool, int worker) {
    while (pool->taken < pool->count) {
        int task = pool->taken++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->job, task, worker);
        pthread_mutex_lock(&pool->lock);
        if (++pool->done == pool->count) {
            pthread_cond_signal(&pool->finished);
        }
    }
}

static void *serve(void *argument) {
    member *self = argument;
    chd_thread_pool *pool = self->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->dismissed) {
        take_tasks(pool, (int)(self - pool->members));
        pthread_cond_wait(&pool->posted, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

chd_status chd_thread_pool_new(int threads, chd_thread_pool **pool) {
    chd_thread_pool *made = *pool = malloc(sizeof *made + (size_t)threads * sizeof(member));
    if (!made) {
        return CHD_ERROR_MEMORY;
    }
    *made = (chd_thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                              .posted = PTHREAD_COND_INITIALIZER,
                              .finished = PTHREAD_COND_INITIALIZER,
                              .size = 1};
    for (; made->size < threads; made->size++) {
        member *next = &made->members[made->size];
        next->pool = made;
        if (pthread_create(&next->thread, NULL, serve, next) != 0) {
            break;
        }
    }
    return CHD_OK;
}

void chd_thread_pool_free(chd_thread_pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->dismissed = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 1; i < pool->size; i++) {
        pthread_join(pool->members[i].thread, NULL);
    }
    pthread_cond_destroy(&pool->posted);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static struct timespec a_moment_from_now(void) {
    const long second = 1000000000, moment = second / 50;
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += (time.tv_nsec + moment) / second;
    time.tv_nsec = (time.tv_nsec + moment) % second;
    return time;
}

void chd_thread_pool_run(chd_thread_pool *pool, chd_task *task, void (*idle)(void *job), void *job,
                         int count) {
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->job = job;
    pool->count = count;
    pool->taken = pool->done = 0;
    pthread_cond_broadcast(&pool->posted);
    take_tasks(pool, 0);
    while (pool->done < count) {
        struct timespec until = a_moment_from_now();
        if (pthread_cond_timedwait(&pool->finished, &pool->lock, &until) != 0 && idle) {
            pthread_mutex_unlock(&pool->lock);
            idle(job);
            pthread_mutex_lock(&pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
}
