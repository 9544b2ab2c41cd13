/* A record of the files that a command wrote, and its comparison with one made earlier.
 *
 * A record is a JSON object with a member for each file: its value for .json, and otherwise its
 * lines. Times and the version are left out. */
#ifndef CHD_TESTS_SUPPORT_RECORD_H
#define CHD_TESTS_SUPPORT_RECORD_H

#include <jansson.h>

/* The regular files in the folder, but for hidden ones. The caller releases the record. */
json_t *record_folder(const char *folder);

/* With 12 significant digits, and a line for each line of a file or element of a list. */
void record_save(const json_t *record, const char *path);

/* Prints the first differences, and returns how many there are. Numbers agree to 1e-9 of their
 * size. `actual` may have more keys and CSV columns. `ignored` is like "steps,trace". */
int record_differences(const json_t *expected, const json_t *actual, const char *ignored);

#endif
