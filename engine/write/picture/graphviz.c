#include "engine/write/picture/graphviz.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/context.h"
#include "engine/options.h"
#include "engine/write/program.h"

typedef struct format {
    const char *ending;
    const char *arguments[5];
} format;

/* A PNG has 200 dots to the inch, and shrinks to fit 4,000 dots a side. */
static const format formats[] = {
    {".svg", {"dot", "-Tsvg"}},
    {".png", {"dot", "-Tpng", "-Gdpi=200", "-Gsize=20,20"}},
    {".pdf", {"dot", "-Tpdf"}},
};

static const format *format_of(const char *path) {
    const char *ending = !path || strcmp(path, "-") == 0 ? ".svg" : strrchr(path, '.');
    for (size_t i = 0; ending && i < CHD_COUNT_OF(formats); i++) {
        if (strcasecmp(ending, formats[i].ending) == 0) {
            return &formats[i];
        }
    }
    return NULL;
}

chd_status chd_graphviz_check(chd_context *context, const char *path) {
    if (!format_of(path)) {
        return CHD_FAIL(context, CHD_ERROR_OPTION,
                        "cannot tell what to draw in '%s': end the name in .svg, .png or .pdf",
                        path);
    }
    return chd_program_check(context, "dot", "graphviz");
}

chd_status chd_graphviz_draw(chd_context *context, chd_writer *write_dot, const void *body,
                             const char *path, FILE *stream) {
    char *dot = NULL;
    chd_status status = chd_graphviz_check(context, path);
    if (!status) {
        status = chd_write_to_memory(context, write_dot, body, &dot);
    }
    if (!status) {
        status = chd_program_run(context, format_of(path)->arguments, dot, stream);
    }
    free(dot);
    return status;
}
