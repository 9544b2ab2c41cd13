/* Ctrl-C and SIGTERM: the first asks the work to stop, and a later one ends the program. */
#ifndef CHD_ENGINE_CLI_INTERRUPT_H
#define CHD_ENGINE_CLI_INTERRUPT_H

#include <stdbool.h>

/* Until this is called, either signal ends the program at once. One that the parent ignores, as a
 * shell does for a job in the background, stays ignored. */
void cli_catch_interrupts(void);

bool cli_is_interrupted(void);

/* The signal that asked to stop, or 0. Work may then go on, as writing the best so far must. */
int cli_take_signal(void);

#endif
