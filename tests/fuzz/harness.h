/* What the fuzz targets share. */
#ifndef CHD_TESTS_FUZZ_HARNESS_H
#define CHD_TESTS_FUZZ_HARNESS_H

#include <stdint.h>
#include <stdlib.h>

#include "chordata.h"

#define insist(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The path of a file in memory that holds the bytes, until the next call. */
const char *file_holding(const void *bytes, size_t size);

/* A context whose notes are checked as messages are. */
chd_context *checking_context(void);

/* A failure must have a message of one line of valid text. */
void check_outcome(const chd_context *context, chd_status status);

#endif
