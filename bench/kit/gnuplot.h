/* Pictures through gnuplot, in the format that the file's name ends in: svg, png or pdf. */
#ifndef CHD_BENCH_KIT_GNUPLOT_H
#define CHD_BENCH_KIT_GNUPLOT_H

#include <stdio.h>

#include "bench/kit/basics.h"

/* Quits unless gnuplot is there and `path` could be drawn. NULL passes. */
void check_plot(const char *path, words inputs);

/* Starts a script for a grid of panels. The caller writes one plot command for each, and gives the
 * script to plot_finish. */
FILE *plot_start(const char *path, size_t panels);
void plot_finish(FILE *script, const char *path);

/* Any text as a gnuplot string that is drawn as it stands. */
const char *plot_string(const char *text);

/* The options of a plot command that tell series number `index` from the others. */
const char *plot_colour(size_t index);
const char *plot_line(size_t index);
const char *plot_point(size_t index);

#endif
