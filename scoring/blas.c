#include "scoring/blas.h"

#include <cblas.h>
#include <pthread.h>

/* OpenBLAS has one setting for the whole process, so its guard must be global too. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int callers;
static int host_threads;

/* Setting the number, even to what it is, would restart threads that the host has stopped. */
static void set_threads(int threads) {
    if (openblas_get_num_threads() != threads) {
        openblas_set_num_threads(threads);
    }
}

void chd_serial_blas_begin(void) {
    pthread_mutex_lock(&lock);
    if (callers++ == 0) {
        host_threads = openblas_get_num_threads();
        set_threads(1);
    }
    pthread_mutex_unlock(&lock);
}

void chd_serial_blas_end(void) {
    pthread_mutex_lock(&lock);
    if (--callers == 0) {
        set_threads(host_threads);
    }
    pthread_mutex_unlock(&lock);
}
