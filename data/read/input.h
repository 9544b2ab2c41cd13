/* The bytes of a file or a pipe, inflated if they are gzip. Every reader of files starts here. */
#ifndef CHD_DATA_READ_INPUT_H
#define CHD_DATA_READ_INPUT_H

#include <zlib.h>

#include "base/reporter.h"

/* Owns all but the reporter. */
typedef struct chd_input {
    chd_reporter *reporter;
    char *name; /* what to call the file in messages */
    int file;
    double size, offset; /* in the file's own bytes; the size is NaN if unknown */

    unsigned char *buffer;
    z_stream stream; /* its next_in and avail_in are the buffer's unused bytes, gzip or not */
    bool is_gzip, is_in_member, has_ended;
} chd_input;

/* The path "-" is standard input. Close the input even if this fails; all zeros may be closed. */
chd_status chd_input_open(chd_input *input, chd_reporter *reporter, const char *path);
void chd_input_close(chd_input *input);

/* Gives `room` bytes, or fewer at the end. A gzip file must be whole members and nothing else. The
 * progress callback can cancel a wait for a pipe. */
chd_status chd_input_read(chd_input *input, char *bytes, size_t room, size_t *count);

/* Reports the progress of reading, and fails if the callback cancels it. */
chd_status chd_input_report(const chd_input *input);

#endif
