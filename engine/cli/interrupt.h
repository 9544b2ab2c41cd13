/* Ctrl-C and SIGTERM: the first asks the work to stop, and a later one ends the program. */
#ifndef CHD_ENGINE_CLI_INTERRUPT_H
#define CHD_ENGINE_CLI_INTERRUPT_H

#include <stdbool.h>

/* Until this is called, either signal ends the program at once. */
void cli_catch_interrupts(void);

bool cli_is_interrupted(void);

/* Lets work go on, as writing the results of a stopped search must. */
void cli_forget_interrupt(void);

#endif
