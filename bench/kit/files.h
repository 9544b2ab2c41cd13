/* Scratch files, and the files that the user asked for. */
#ifndef CHD_BENCH_KIT_FILES_H
#define CHD_BENCH_KIT_FILES_H

#include <stdio.h>

#include "bench/kit/basics.h"

/* A path in a private folder that is removed at exit. */
const char *scratch_path(const char *name);

/* The same, but never a path that was given before. */
const char *fresh_path(const char *name);

/* Each quits on failure. */
FILE *open_file(const char *path, const char *mode);
void close_file(FILE *file, const char *path);

/* Quits unless `path` could be written and is none of `inputs`. NULL and "-" pass. */
void check_output(const char *path, words inputs);

/* Puts a finished scratch file in the place of `path`, atomically. "-" is standard output. */
void publish(const char *scratch, const char *path);

#endif
