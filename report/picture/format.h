/* The formats of a picture, told by the ending of its path. */
#ifndef CHD_REPORT_PICTURE_FORMAT_H
#define CHD_REPORT_PICTURE_FORMAT_H

#include "base/reporter.h"

typedef enum chd_picture_format {
    CHD_FORMAT_SVG,
    CHD_FORMAT_PNG,
    CHD_FORMAT_PDF,
    CHD_FORMAT_UNKNOWN
} chd_picture_format;

/* A path of NULL or "-" is SVG. */
chd_picture_format chd_picture_format_of(const char *path);

/* Whether the path's format is known, and the program, of this package, is there to draw it. */
chd_status chd_check_drawable(chd_reporter *reporter, const char *path, const char *program,
                              const char *package);

#endif
