#include "report/picture/graphviz.h"

#include "base/program.h"
#include "report/picture/format.h"

/* A PNG has 200 dots to the inch, and shrinks to fit 4,000 dots a side. */
static const char *const arguments[][5] = {
    [CHD_FORMAT_SVG] = {"dot", "-Tsvg"},
    [CHD_FORMAT_PNG] = {"dot", "-Tpng", "-Gdpi=200", "-Gsize=20,20"},
    [CHD_FORMAT_PDF] = {"dot", "-Tpdf"},
};

chd_status chd_graphviz_check(chd_reporter *reporter, const char *path) {
    return chd_check_drawable(reporter, path, "dot", "graphviz");
}

chd_status chd_graphviz_draw(chd_reporter *reporter, const char *dot, const char *path,
                             chd_text *out) {
    chd_status status = chd_graphviz_check(reporter, path);
    return status ? status
                  : chd_program_run(reporter, arguments[chd_picture_format_of(path)], dot, out);
}
