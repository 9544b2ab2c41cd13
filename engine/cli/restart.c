/* OpenBLAS starts a thread for each core as it is loaded, and each maps 128 MB. Under a cap on
 * memory they abort the program before main, or spin and keep it from exiting. The command never
 * uses them, but only the environment at loading can forbid them. So under a cap it starts again
 * with that variable set, before any library is initialised. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static bool is_capped(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static void restart_if_capped(int argc, char **argv, char **environment) {
    static char setting[] = "OPENBLAS_NUM_THREADS=1";
    (void)argc;
    if (!is_capped(RLIMIT_AS) && !is_capped(RLIMIT_DATA)) {
        return;
    }
    size_t count = 0;
    for (; environment[count]; count++) {
        if (strcmp(environment[count], setting) == 0) {
            return;
        }
    }
    char **extended = calloc(count + 2, sizeof *extended);
    if (extended) {
        extended[0] = setting; /* the first of a name is the one that counts */
        memcpy(extended + 1, environment, count * sizeof *extended);
        execve("/proc/self/exe", argv, extended);
        free(extended);
    }
}

__attribute__((used,
               section(".preinit_array"))) static void (*const hook)(int, char **,
                                                                     char **) = restart_if_capped;
