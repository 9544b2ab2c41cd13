#include "base/linalg/blas.h"

#ifdef CHD_GENERIC_BLAS

void chd_serial_blas_begin(void) {
}

void chd_serial_blas_end(void) {
}

chd_status chd_reserve_blas(void) {
    return CHD_OK;
}

#else

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/linalg/dense.h"

int openblas_get_num_threads(void);
void openblas_set_num_threads(int threads);

enum {
    BUFFER_BYTES = 130 << 20 /* a little more than OpenBLAS maps */
};

/* OpenBLAS has one setting for the whole process, so its guard must be global too. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int callers;
static int host_threads;
static bool has_buffer;
static bool takes_turns; /* then the lock is held from begin to end */

static _Thread_local int depth; /* of this thread's nested calls */

/* Setting the number, even to what it is, would restart threads that the host has stopped. */
static void set_threads(int threads) {
    if (openblas_get_num_threads() != threads) {
        openblas_set_num_threads(threads);
    }
}

static bool is_capped(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

chd_status chd_reserve_blas(void) {
    if (depth > 0 && has_buffer) { /* this thread may hold the lock */
        return CHD_OK;
    }
    pthread_mutex_lock(&lock);
    void *volatile room = has_buffer ? NULL : malloc(BUFFER_BYTES);
    if (room) {
        free(room);
        depth++;
        chd_cholesky(1, (double[]){1});
        depth--;
        has_buffer = true;
        takes_turns = callers == 0 && (is_capped(RLIMIT_AS) || is_capped(RLIMIT_DATA));
    }
    chd_status status = has_buffer ? CHD_OK : CHD_ERROR_MEMORY;
    pthread_mutex_unlock(&lock);
    return status;
}

void chd_serial_blas_begin(void) {
    if (depth++ > 0) {
        return;
    }
    pthread_mutex_lock(&lock);
    if (callers++ == 0) {
        host_threads = openblas_get_num_threads();
    }
    set_threads(1); /* by every caller: built with OpenMP, it keeps a setting for each */
    if (!takes_turns) {
        pthread_mutex_unlock(&lock);
    }
}

void chd_serial_blas_end(void) {
    if (--depth > 0) {
        return;
    }
    if (!takes_turns) {
        pthread_mutex_lock(&lock);
    }
    if (--callers == 0) {
        set_threads(host_threads);
    }
    pthread_mutex_unlock(&lock);
}

#endif
