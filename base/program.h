/* Running the programs that draw, such as Graphviz and gnuplot. No shell is involved. */
#ifndef CHD_BASE_PROGRAM_H
#define CHD_BASE_PROGRAM_H

#include "base/reporter.h"

/* Whether the program is on the PATH. If it is not, the message names its `package`. */
chd_status chd_program_check(chd_reporter *reporter, const char *name, const char *package);

/* Runs arguments[0] with the vector, which ends in NULL, gives it `input` to read and adds what it
 * prints to `output`. If it fails nothing is added, and the message quotes its complaint. While it
 * is silent the progress callback is asked, and may have it killed. */
chd_status chd_program_run(chd_reporter *reporter, const char *const *arguments, const char *input,
                           chd_text *output);

#endif
