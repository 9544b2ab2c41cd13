#include "bench/kit/gnuplot.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/kit/files.h"
#include "bench/kit/process.h"
#include "bench/kit/table.h"

enum {
    PANEL_WIDTH = 800, /* pixels */
    PANEL_HEIGHT = 480,
    TIME_LIMIT = 120
};

typedef struct format {
    const char *ending, *terminal;
    double units_per_pixel;
} format;

static const format formats[] = {
    {".svg", "svg font 'sans-serif,13'", 1},
    {".png", "pngcairo font 'sans,16' linewidth 1.5 pointscale 1.5", 1.5},
    {".pdf", "pdfcairo font 'sans,13'", 0.01},
};

/* Okabe and Ito's colours, which stay apart under colour blindness, less their yellow. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};

static const format *format_of(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(formats); i++) {
        if (strcasecmp(dot, formats[i].ending) == 0) {
            return &formats[i];
        }
    }
    quit(EXIT_USAGE, "cannot draw %s: end its name in .svg, .png or .pdf", path);
}

void check_plot(const char *path, words inputs) {
    if (path) {
        format_of(path);
        check_output(path, inputs);
        ending end = run_program(split("gnuplot --version", " "), NULL, TIME_LIMIT);
        if (end.failure) {
            quit(EXIT_FAILURE, "%s; to draw %s install the package gnuplot-nox", end.failure, path);
        }
    }
}

FILE *plot_start(const char *path, size_t panels) {
    const format *chosen = format_of(path);
    size_t columns = panels > 1 ? 2 : 1;
    size_t rows = (panels + columns - 1) / columns;
    FILE *script = open_file(scratch_path("plot.gp"), "w");
    fprintf(script,
            "set encoding utf8\n"
            "set terminal %s noenhanced background 'white' size %g,%g\n"
            "set border 3 linecolor '#555555'\n"
            "set tics nomirror out\n"
            "set grid linetype 1 linecolor '#e6e6e6'\n"
            "set multiplot layout %zu,%zu\n",
            chosen->terminal, chosen->units_per_pixel * (double)(PANEL_WIDTH * columns),
            chosen->units_per_pixel * (double)(PANEL_HEIGHT * rows), rows, columns);
    return script;
}

void plot_finish(FILE *script, const char *path) {
    const char *source = scratch_path("plot.gp");
    const char *picture = scratch_path("picture");
    fputs("unset multiplot\n", script);
    close_file(script, source);
    words command = with_word(split("gnuplot --default-settings", " "), source);
    ending end = run_program(command, picture, TIME_LIMIT);
    if (end.failure) {
        quit(EXIT_FAILURE, "gnuplot could not draw %s: %s", path, end.failure);
    }
    publish(picture, path);
}

/* Between single quotes gnuplot expands no backquote, macro or escape. */
const char *plot_string(const char *text) {
    text = on_one_line(text);
    char *quoted = allocate(2 * strlen(text) + 1, 1);
    for (char *end = quoted; *text; text++) {
        *end++ = *text;
        if (*text == '\'') {
            *end++ = '\'';
        }
    }
    /* The space keeps a leading quote from being read as an empty string. */
    return text_of("'%s%s'", *quoted == '\'' ? " " : "", quoted);
}

const char *plot_colour(size_t index) {
    return text_of("linecolor '%s'", colours[index % COUNT_OF(colours)]);
}

const char *plot_line(size_t index) {
    return text_of("%s linewidth 2 dashtype %zu", plot_colour(index),
                   1 + index / COUNT_OF(colours));
}

const char *plot_point(size_t index) {
    static const int filled_shapes[] = {7, 5, 9, 13, 11};
    return text_of("pointtype %d", filled_shapes[index % COUNT_OF(filled_shapes)]);
}
