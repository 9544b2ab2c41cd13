/* The library holds OpenBLAS to one thread while it computes, so that its rounding does not follow
 * the number of cores. R's BLAS can be exchanged after the package is built, so Makevars sends
 * those calls here, and they reach OpenBLAS if that is what R has loaded. */
#include <dlfcn.h>
#include <string.h>

#include "binding.h"

static int (*get_threads)(void);
static void (*set_threads)(int threads);

void host_blas_find(void) {
    void *program = dlopen(NULL, RTLD_LAZY);
    if (!program) {
        return;
    }
    void *get = dlsym(program, "openblas_get_num_threads");
    void *set = dlsym(program, "openblas_set_num_threads");
    if (get && set) { /* ISO C has no cast from an object pointer to a function pointer */
        memcpy(&get_threads, &get, sizeof get);
        memcpy(&set_threads, &set, sizeof set);
    }
    dlclose(program);
}

int host_blas_threads(void) {
    return get_threads ? get_threads() : 1;
}

void host_blas_set_threads(int threads) {
    if (set_threads) {
        set_threads(threads);
    }
}
