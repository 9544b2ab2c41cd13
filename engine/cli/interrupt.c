#include "engine/cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* `timeout` and some schedulers signal a process and then its group. That is one request. */
enum {
    ECHO_MILLISECONDS = 500
};

/* Atomic, since any thread may take the signal. */
static atomic_bool interrupted;
static atomic_llong first_time;

static void on_signal(int number) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    long long now = 1000LL * clock.tv_sec + clock.tv_nsec / 1000000, first = 0;
    if (atomic_compare_exchange_strong(&first_time, &first, now)) {
        interrupted = true;
    } else if (now - first > ECHO_MILLISECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void cli_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool cli_is_interrupted(void) {
    return interrupted;
}

void cli_forget_interrupt(void) {
    interrupted = false;
}
