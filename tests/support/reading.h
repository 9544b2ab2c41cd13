/* Reading data from text, with what the reader said. All lasts until the next reading. */
#ifndef CHD_TESTS_SUPPORT_READING_H
#define CHD_TESTS_SUPPORT_READING_H

#include "data/data.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct reading {
    chd_context *context;
    chd_data *data; /* NULL after a failure */
    chd_status status;
    char said[8192]; /* a line for each "note: ", "warning: " and "error: " */
} reading;

/* `options` is like "no-header=true na=-9". */
reading *reading_of_file(const char *path, const char *options);
reading *reading_of_text(const char *text, const char *options);
reading *reading_of_table(const chd_table *table, const char *options);

/* The data as "a: 1 2.5 3 | b: <x> <y> <x>", or what was said if there are none. */
const char *reading_shown(const reading *result);

/* Reads `text`, and checks that the data are `shown` and that the reader said `note`, or nothing if
 * that is empty. */
void assert_reads_as(const char *text, const char *options, const char *note, const char *shown);

#endif
