#include "report/picture/format.h"

#include <string.h>
#include <strings.h>

#include "base/program.h"

chd_picture_format chd_picture_format_of(const char *path) {
    static const char *const endings[] = {
        [CHD_FORMAT_SVG] = ".svg", [CHD_FORMAT_PNG] = ".png", [CHD_FORMAT_PDF] = ".pdf"};
    const char *ending = !path || strcmp(path, "-") == 0 ? ".svg" : strrchr(path, '.');
    for (int format = 0; ending && format < CHD_FORMAT_UNKNOWN; format++) {
        if (strcasecmp(ending, endings[format]) == 0) {
            return (chd_picture_format)format;
        }
    }
    return CHD_FORMAT_UNKNOWN;
}

chd_status chd_check_drawable(chd_reporter *reporter, const char *path, const char *program,
                              const char *package) {
    if (chd_picture_format_of(path) == CHD_FORMAT_UNKNOWN) {
        return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                        "cannot tell what to draw in '%s': end the name in .svg, .png or .pdf",
                        path);
    }
    return chd_program_check(reporter, program, package);
}
