/* What the command tells the user on standard error, and text made safe for a terminal. */
#ifndef CHD_ENGINE_CLI_TERMINAL_H
#define CHD_ENGINE_CLI_TERMINAL_H

#include <stdio.h>

#include "chordata.h"

/* Call once, before the rest and before any file is opened. */
void cli_terminal_start(void);

/* Prints text with its control characters, but for line ends, spelt out. */
void cli_print_safely(FILE *stream, const char *text);

/* Prints a paragraph safely, from `column` on. Lines wrap at `width` and go on from `indent`. */
void cli_print_wrapped(FILE *stream, const char *text, int column, int indent, int width);

/* One message, such as an "error" or a "note". It is wrapped on a terminal, and elsewhere kept to
 * one line for the sake of logs. */
void cli_tell(const char *kind, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For a process that another speaks for: from now on it shows nothing, and keeps its first error.
 * Releasing may tell that error as that of process `rank`. */
void cli_hold_messages(void);
void cli_release_error(bool is_told, int rank);

/* Shows a bar on a terminal, once the work has lasted long enough to need one. */
void cli_show_progress(const char *stage, double done, double best_score);
void cli_clear_progress(void);

#endif
