#include "report/picture/chart.h"

#include <stdlib.h>

#include "base/program.h"
#include "report/picture/format.h"
#include "report/remarks.h"

/* The terminals differ in their units for type, lines and symbols; these make them look alike. */
static const struct {
    const char *settings;
    double units_per_point;
} terminals[] = {
    [CHD_FORMAT_SVG] = {"svg font 'Helvetica,14'", 1.25},
    [CHD_FORMAT_PNG] = {"pngcairo font 'Helvetica,10' fontscale 2 linewidth 2 pointscale 2.8", 2.5},
    [CHD_FORMAT_PDF] = {"pdfcairo font 'Helvetica,10' fontscale 1.6 linewidth 2.2 pointscale 2.6",
                        2.0 / 72},
};

chd_status chd_chart_check(chd_reporter *reporter, const char *path) {
    return chd_check_drawable(reporter, path, "gnuplot", "gnuplot-nox");
}

/* Past Latin, Greek and Cyrillic, UTF-8 characters start with a byte from 0xd5 on; 0xe1 and 0xe2
 * start more Latin and the symbols. */
static bool starts_rare_character(unsigned char byte) {
    return byte >= 0xd5 && byte != 0xe1 && byte != 0xe2;
}

/* Between single quotes gnuplot expands no backquote, macro or escape. Its SVG terminal passes on
 * "&#x" and "]]>" as they are, so there we write the references for & and > ourselves. */
void chd_chart_string(chd_chart *chart, const char *string, int columns) {
    bool is_svg = chd_picture_format_of(chart->path) == CHD_FORMAT_SVG;
    chd_text *shown = CHD_SHORT_TEXT;
    chd_add_clipped(shown, string, columns);
    /* Without the space it would open with an empty string. */
    chd_text_add_string(&chart->script, *string == '\'' ? "' " : "'");
    for (const char *next = shown->bytes; *next; next++) {
        if (is_svg && (*next == '&' || *next == '>')) {
            chd_text_add(&chart->script, "&#x%X;", (unsigned)*next);
        } else {
            chd_text_add(&chart->script, "%c%s", *next, *next == '\'' ? "'" : "");
        }
        if (!is_svg && !chart->rare_name && starts_rare_character((unsigned char)*next)) {
            chart->rare_name = string;
        }
    }
    chd_text_add_string(&chart->script, "'");
}

chd_status chd_chart_draw(chd_reporter *reporter, chd_chart *chart, chd_text *out) {
    char *script = chd_text_take(&chart->script);
    chd_status status = script ? chd_chart_check(reporter, chart->path) : CHD_ERROR_MEMORY;
    if (!status) {
        chd_picture_format format = chd_picture_format_of(chart->path);
        double scale = terminals[format].units_per_point;
        const char *settings = CHD_FORMAT(
            "set encoding utf8; set terminal %s noenhanced background 'white' size %g,%g",
            terminals[format].settings, scale * chart->width, scale * chart->height);
        const char *arguments[] = {"gnuplot", "--default-settings", "-e",
                                   settings,  "/dev/stdin",         NULL};
        status = chd_program_run(reporter, arguments, script, out);
    }
    if (!status && chart->rare_name) { /* gnuplot draws the box for a missing glyph far too large */
        chd_note(reporter,
                 "If the picture has black blots, no installed font has the characters of %s. "
                 "Install one, or write .svg.",
                 CHD_QUOTE(chart->rare_name));
    }
    free(script);
    return status;
}
