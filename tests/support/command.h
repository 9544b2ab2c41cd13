/* Running the command under test, and other programs, as a user would. */
#ifndef CHD_TESTS_SUPPORT_COMMAND_H
#define CHD_TESTS_SUPPORT_COMMAND_H

#include <sys/types.h>

/* The strings last until the test program exits. */
typedef struct command_run {
    int status; /* 128 + the signal, if one ended it */
    const char *out, *err;
} command_run;

/* $CHORDATA_BUILD/chordata, or else build/chordata. */
const char *chordata_path(void);

/* The first argument is the program. Its standard input is empty. */
#define run_program(...) run_vector((const char *[]){__VA_ARGS__, NULL})
#define run_chordata(...) run_program(chordata_path(), __VA_ARGS__)
command_run run_vector(const char *const *arguments);

/* For a test that must act while the program runs. `out` and `err` are the descriptors it writes
 * to. Waiting returns the status. */
pid_t start_program(const char *const *arguments, int out, int err);
int wait_for_program(pid_t program);

#endif
