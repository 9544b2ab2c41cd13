/* Where an output goes. A file is replaced whole or not at all, and keeps its permissions; a
 * symbolic link is followed; standard output ("-"), devices and pipes are written in place. */
#ifndef CHD_BASE_DESTINATION_H
#define CHD_BASE_DESTINATION_H

#include <limits.h>
#include <stdio.h>

#include "base/readers.h"
#include "base/reporter.h"

typedef struct chd_destination {
    FILE *stream;
    const chd_reporter *reporter; /* borrowed */
    chd_readers readers;
    int error;                /* the first errno met by its text */
    const char *path;         /* borrowed */
    char target[PATH_MAX];    /* where `path` leads */
    char temporary[PATH_MAX]; /* beside the target; empty when writing in place */
} chd_destination;

/* Whether `path` could be written. Nothing that is there changes. */
chd_status chd_destination_check(chd_reporter *reporter, const char *path);

/* Waits for a FIFO's reader, unless the progress callback cancels. */
chd_status chd_destination_open(chd_reporter *reporter, const char *path,
                                chd_destination *destination);

/* The same, but a file will have no readers beyond these, even if the one it replaces had. */
chd_status chd_destination_open_for(chd_reporter *reporter, const char *path, chd_readers readers,
                                    chd_destination *destination);

/* A text that writes there, and that the caller closes before the destination. Unlike a write to
 * `stream`, its wait for a stalled reader can be cancelled. The destination must not move. */
chd_text chd_destination_text(chd_destination *destination);

/* Keeps what was written if `status` is CHD_OK and the stream has no error, and otherwise discards
 * it. Returns the first failure. */
chd_status chd_destination_close(chd_reporter *reporter, chd_destination *destination,
                                 chd_status status);

#endif
