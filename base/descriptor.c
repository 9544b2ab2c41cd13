#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

enum {
    FIRST_WAIT_MILLISECONDS = 500,
    LATER_WAIT_MILLISECONDS = 100
};

int chd_descriptor_claim(int file) {
    if (file < 0) {
        return file;
    }
    int copy = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), error = errno;
    close(file);
    errno = error;
    return copy;
}

int chd_descriptor_wait(const chd_reporter *reporter, const char *stage, struct pollfd *files,
                        int count) {
    for (int wait = FIRST_WAIT_MILLISECONDS;; wait = LATER_WAIT_MILLISECONDS) {
        int ready = poll(files, (nfds_t)count, wait);
        if (ready > 0) {
            return 0;
        }
        if (ready < 0 && errno != EINTR) {
            return errno;
        }
        if (ready == 0 && !chd_progress(reporter, stage, NAN, NAN)) {
            return ECANCELED;
        }
    }
}
