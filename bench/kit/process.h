/* Work in child processes, so that each run has a peak memory of its own, can be stopped at a time
 * limit, and cannot bring the others down. */
#ifndef CHD_BENCH_KIT_PROCESS_H
#define CHD_BENCH_KIT_PROCESS_H

#include <jansson.h>

#include "bench/kit/basics.h"

typedef struct ending {
    const char *failure; /* NULL on success; else why, in the child's own last words if any */
    int status;          /* of its exit; −1 if it was killed */
    bool timed_out;
    double seconds, megabytes; /* wall time, and peak resident memory in 10⁶ bytes */
} ending;

/* Seconds on a steady clock. */
double now(void);

/* From here on Ctrl-C and its like end the running child, and any later one at once. */
void catch_interrupts(void);
bool interrupted(void);

/* Runs a program by its argument vector, with no input, for at most `limit` seconds. What it prints
 * goes to the file `output`, or if that is NULL joins its complaints. */
ending run_program(words arguments, const char *output, double limit);

/* Runs in a child, and returns its answer or calls quit. It need free nothing. */
typedef json_t *child_task(const void *question);

/* The answer, which lasts until the next call, or NULL if `end` has a failure. */
const json_t *ask_child(child_task *task, const void *question, ending *end);

/* The same, but a failure ends the program, with a message that starts with `subject`. */
const json_t *require_of_child(child_task *task, const void *question, const char *subject);

/* JSON has no NaN, so in answers it travels as null. */
json_t *json_figure(double number);
double figure_at(const json_t *object, const char *key);

#endif
