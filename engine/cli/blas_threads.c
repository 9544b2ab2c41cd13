#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): POSIX has no processor affinity

#include "engine/cli/blas_threads.h"

#include <sched.h>
#include <stdbool.h>

#ifdef __linux__

static cpu_set_t cores;
static bool is_confined;

static void confine(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    is_confined = sched_getaffinity(0, sizeof cores, &cores) == 0 &&
                  sched_setaffinity(0, sizeof one, &one) == 0;
}

/* The loader calls these before it initialises any library. */
__attribute__((used, section(".preinit_array"))) static void (*const hook)(void) = confine;

void cli_restore_cores(void) {
    if (is_confined) {
        sched_setaffinity(0, sizeof cores, &cores);
    }
}

#else

void cli_restore_cores(void) {
}

#endif
