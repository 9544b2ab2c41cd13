#include "engine/cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* `timeout` and some schedulers signal a process and then its group. That is one request. */
enum {
    ECHO_MILLISECONDS = 500
};

/* Atomic, since any thread may take the signal. */
static atomic_int first_signal;
static atomic_llong first_time;

static void on_signal(int number) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    long long now = 1000LL * clock.tv_sec + clock.tv_nsec / 1000000, first = 0;
    if (atomic_compare_exchange_strong(&first_time, &first, now)) {
        first_signal = number;
    } else if (now - first > ECHO_MILLISECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void cli_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
}

bool cli_is_interrupted(void) {
    return first_signal != 0;
}

int cli_take_signal(void) {
    return atomic_exchange(&first_signal, 0);
}
