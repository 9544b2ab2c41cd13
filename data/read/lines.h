/* A file, compressed or not, as lines of valid UTF-8. */
#ifndef CHD_DATA_READ_LINES_H
#define CHD_DATA_READ_LINES_H

#include <iconv.h>

#include "data/read/input.h"
#include "data/settings.h"

/* Owns all but the reporter and the format's strings. */
typedef struct chd_lines {
    chd_reporter *reporter;
    const char *name; /* what to call the file in messages */
    size_t number;    /* of the last line given, from 1 */
    bool is_data;     /* and not edges, groups or positions */
    chd_file_format format;

    chd_input input;
    iconv_t converter;
    char *raw; /* bytes that await conversion; NULL if there is no converter */
    size_t raw_size;

    char *text; /* text[start, end) has not been given yet, and text[end] is NUL */
    size_t start, end, capacity;
    bool has_begun, has_ended;
    bool keeps_start; /* until the caller clears it, the file can be rewound */
} chd_lines;

/* Borrowed until the next call. The `ending` bytes after the `length` are the line end. */
typedef struct chd_line {
    const char *text; /* NULL past the last line */
    size_t length, ending;
} chd_line;

/* The path "-" is standard input. Unless it is a data file, the format's encoding applies only if
 * the file is not UTF-8, in which edges and positions are always written. Close the lines even if
 * this fails. */
chd_status chd_lines_open(chd_lines *lines, chd_reporter *reporter, const char *path,
                          const chd_file_format *format, bool is_data);
chd_status chd_lines_next(chd_lines *lines, chd_line *line);
void chd_lines_rewind(chd_lines *lines);
void chd_lines_close(chd_lines *lines);

#endif
