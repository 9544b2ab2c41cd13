#include "search/crew.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

typedef struct member {
    chd_crew *crew;
    pthread_t thread;
} member;

struct chd_crew {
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
static void take_tasks(chd_crew *crew, int worker) {
    while (crew->taken < crew->count) {
        int task = crew->taken++;
        pthread_mutex_unlock(&crew->lock);
        crew->task(crew->job, task, worker);
        pthread_mutex_lock(&crew->lock);
        if (++crew->done == crew->count) {
            pthread_cond_signal(&crew->finished);
        }
    }
}

static void *serve(void *argument) {
    member *self = argument;
    chd_crew *crew = self->crew;
    pthread_mutex_lock(&crew->lock);
    while (!crew->dismissed) {
        take_tasks(crew, (int)(self - crew->members));
        pthread_cond_wait(&crew->posted, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

chd_status chd_crew_new(int threads, chd_crew **crew) {
    chd_crew *made = *crew = malloc(sizeof *made + (size_t)threads * sizeof(member));
    if (!made) {
        return CHD_ERROR_MEMORY;
    }
    *made = (chd_crew){.lock = PTHREAD_MUTEX_INITIALIZER,
                       .posted = PTHREAD_COND_INITIALIZER,
                       .finished = PTHREAD_COND_INITIALIZER,
                       .size = 1};
    for (; made->size < threads; made->size++) {
        member *next = &made->members[made->size];
        next->crew = made;
        if (pthread_create(&next->thread, NULL, serve, next) != 0) {
            break;
        }
    }
    return CHD_OK;
}

void chd_crew_free(chd_crew *crew) {
    if (!crew) {
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    pthread_cond_broadcast(&crew->posted);
    pthread_mutex_unlock(&crew->lock);
    for (int i = 1; i < crew->size; i++) {
        pthread_join(crew->members[i].thread, NULL);
    }
    pthread_cond_destroy(&crew->posted);
    pthread_cond_destroy(&crew->finished);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}

static struct timespec a_moment_from_now(void) {
    const long second = 1000000000, moment = second / 50;
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += (time.tv_nsec + moment) / second;
    time.tv_nsec = (time.tv_nsec + moment) % second;
    return time;
}

void chd_crew_run(chd_crew *crew, chd_task *task, void (*idle)(void *job), void *job, int count) {
    pthread_mutex_lock(&crew->lock);
    crew->task = task;
    crew->job = job;
    crew->count = count;
    crew->taken = crew->done = 0;
    pthread_cond_broadcast(&crew->posted);
    take_tasks(crew, 0);
    while (crew->done < count) {
        struct timespec until = a_moment_from_now();
        if (pthread_cond_timedwait(&crew->finished, &crew->lock, &until) != 0 && idle) {
            pthread_mutex_unlock(&crew->lock);
            idle(job);
            pthread_mutex_lock(&crew->lock);
        }
    }
    pthread_mutex_unlock(&crew->lock);
}
