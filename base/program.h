/* Running the programs that draw, such as Graphviz and gnuplot. No shell is involved. */
#ifndef CHD_BASE_PROGRAM_H
#define CHD_BASE_PROGRAM_H

#include <stdio.h>

#include "chordata.h"

/* Whether the program is on the PATH. If it is not, the message names its `package`. */
chd_status chd_program_check(chd_context *context, const char *name, const char *package);

/* Runs arguments[0] with the vector, which ends in NULL, gives it `input` to read and copies what
 * it prints to `output`. If it fails nothing is copied, and the message quotes its complaint. */
chd_status chd_program_run(chd_context *context, const char *const *arguments, const char *input,
                           FILE *output);

#endif
