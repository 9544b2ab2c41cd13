#include "base/linalg/blas.h"

#include <cblas.h>
#include <lapacke.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    BUFFER_BYTES = 130 << 20 /* a little more than OpenBLAS maps */
};

/* OpenBLAS has one setting for the whole process, so its guard must be global too. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static int callers;
static int host_threads;
static bool has_buffer;
static bool takes_turns; /* then the lock is held from begin to end */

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
    pthread_mutex_lock(&lock);
    void *volatile room = has_buffer ? NULL : malloc(BUFFER_BYTES);
    if (room) {
        free(room);
        LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', 1, (double[]){1}, 1);
        has_buffer = true;
        takes_turns = callers == 0 && (is_capped(RLIMIT_AS) || is_capped(RLIMIT_DATA));
    }
    chd_status status = has_buffer ? CHD_OK : CHD_ERROR_MEMORY;
    pthread_mutex_unlock(&lock);
    return status;
}

void chd_serial_blas_begin(void) {
    pthread_mutex_lock(&lock);
    if (callers++ == 0) {
        host_threads = openblas_get_num_threads();
        set_threads(1);
    }
    if (!takes_turns) {
        pthread_mutex_unlock(&lock);
    }
}

void chd_serial_blas_end(void) {
    pthread_mutex_lock(&lock);
    if (--callers == 0) {
        set_threads(host_threads);
    }
    if (takes_turns) {
        pthread_mutex_unlock(&lock);
    }
    pthread_mutex_unlock(&lock);
}
