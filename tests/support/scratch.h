/* Files for one test program, in a folder that is removed when it exits. The strings returned
 * last until then. */
#ifndef CHD_TESTS_SUPPORT_SCRATCH_H
#define CHD_TESTS_SUPPORT_SCRATCH_H

#include <stddef.h>

const char *scratch_path(const char *name);

/* Each writes the file and returns its path. */
const char *scratch_file(const char *name, const char *text);
const char *scratch_bytes(const char *name, const void *bytes, size_t size);

/* The contents of any file, or NULL if it cannot be opened. */
const char *file_text(const char *path);

#endif
