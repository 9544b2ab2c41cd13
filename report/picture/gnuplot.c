#include "report/picture/gnuplot.h"

#include <errno.h>
#include <stdlib.h>

#include "base/printing.h"
#include "base/program.h"
#include "engine/context.h"
#include "report/picture/format.h"

typedef struct format {
    const char *terminal;
    double units_per_point;
} format;

/* The terminals differ in their units for type, lines and symbols; these make them look alike. */
static const format formats[] = {
    [CHD_FORMAT_SVG] = {"svg font 'Helvetica,14'", 1.25},
    [CHD_FORMAT_PNG] = {"pngcairo font 'Helvetica,10' fontscale 2 linewidth 2 pointscale 2.8", 2.5},
    [CHD_FORMAT_PDF] = {"pdfcairo font 'Helvetica,10' fontscale 1.6 linewidth 2.2 pointscale 2.6",
                        2.0 / 72},
};

chd_status chd_gnuplot_check(chd_context *context, const char *path) {
    return chd_check_drawable(&context->reporter, path, "gnuplot", "gnuplot-nox");
}

chd_status chd_gnuplot_draw(chd_context *context, chd_writer *write_script, const void *body,
                            double width, double height, const char *path, FILE *stream) {
    char *script = NULL, settings[256];
    chd_status status = chd_gnuplot_check(context, path);
    status = status ? status : chd_write_to_memory(context, write_script, body, &script);
    if (!status) {
        const format *chosen = &formats[chd_picture_format_of(path)];
        snprintf(settings, sizeof settings,
                 "set encoding utf8; set terminal %s noenhanced background 'white' size %g,%g",
                 chosen->terminal, chosen->units_per_point * width,
                 chosen->units_per_point * height);
        const char *arguments[] = {"gnuplot", "--default-settings", "-e",
                                   settings,  "/dev/stdin",         NULL};
        chd_text picture = {.stream = stream};
        status = chd_program_run(&context->reporter, arguments, script, &picture);
        if (chd_text_close(&picture) == ENOMEM) {
            status = CHD_ERROR_MEMORY;
        }
    }
    free(script);
    return status;
}

/* Between single quotes gnuplot expands no backquote, macro or escape. */
void chd_gnuplot_string(FILE *stream, const char *text, size_t columns) {
    fputs(*text == '\'' ? "' " : "'", stream); /* or it would open with an empty string */
    for (size_t used = 0, bytes = 0; *text; text += bytes) {
        char escape[CHD_ESCAPE_SIZE + 1];
        size_t control = chd_escape_control(text, escape);
        bytes = control ? control : chd_character_bytes(text);
        used += control ? CHD_ESCAPE_SIZE : chd_text_width(text, bytes);
        if (used > columns) {
            fputs("...", stream);
            break;
        }
        fwrite(control ? escape : text, 1, control ? CHD_ESCAPE_SIZE : bytes, stream);
        fputs(*text == '\'' ? "'" : "", stream);
    }
    fputc('\'', stream);
}
