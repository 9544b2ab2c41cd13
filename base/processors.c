/* POSIX cannot say which processors a thread is confined to. Linux's C libraries can. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "base/processors.h"

#include <sched.h>
#include <unistd.h>

int chd_processor_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}
