#include "report/picture/graphviz.h"

#include <errno.h>
#include <stdlib.h>

#include "base/program.h"
#include "engine/context.h"
#include "report/picture/format.h"

/* A PNG has 200 dots to the inch, and shrinks to fit 4,000 dots a side. */
static const char *const arguments[][5] = {
    [CHD_FORMAT_SVG] = {"dot", "-Tsvg"},
    [CHD_FORMAT_PNG] = {"dot", "-Tpng", "-Gdpi=200", "-Gsize=20,20"},
    [CHD_FORMAT_PDF] = {"dot", "-Tpdf"},
};

chd_status chd_graphviz_check(chd_context *context, const char *path) {
    return chd_check_drawable(&context->reporter, path, "dot", "graphviz");
}

chd_status chd_graphviz_draw(chd_context *context, chd_writer *write_dot, const void *body,
                             const char *path, FILE *stream) {
    char *dot = NULL;
    chd_status status = chd_graphviz_check(context, path);
    if (!status) {
        status = chd_write_to_memory(context, write_dot, body, &dot);
    }
    if (!status) {
        chd_text picture = {.stream = stream};
        status = chd_program_run(&context->reporter, arguments[chd_picture_format_of(path)], dot,
                                 &picture);
        if (chd_text_close(&picture) == ENOMEM) {
            status = CHD_ERROR_MEMORY;
        }
    }
    free(dot);
    return status;
}
