/* File descriptors that belong to the library, and waiting on them without missing a cancellation.
 */
#ifndef CHD_BASE_DESCRIPTOR_H
#define CHD_BASE_DESCRIPTOR_H

#include <poll.h>

#include "base/reporter.h"

/* Closes `file` and returns a copy that children do not inherit, numbered above the standard
 * streams so that it cannot stand in for one that the host has closed. A failure, and a `file` of
 * −1, give −1 with errno set. */
int chd_descriptor_claim(int file);

/* Waits until one of the files is ready. Returns an errno, which is ECANCELED if the progress
 * callback ended the wait. The callback is asked only after half a second of silence, so that a
 * caller who has stopped a search can still write its result. */
int chd_descriptor_wait(const chd_reporter *reporter, const char *stage, struct pollfd *files,
                        int count);

#endif
