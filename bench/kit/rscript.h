/* Scripts in R. They are compiled in, so that the program needs no file beside it. */
#ifndef CHD_BENCH_KIT_RSCRIPT_H
#define CHD_BENCH_KIT_RSCRIPT_H

#include "bench/kit/basics.h"

/* Saves the text as a scratch file, and returns the command that runs it. */
words r_command(const char *name, const char *text);

bool r_has_package(const char *package);

#endif
