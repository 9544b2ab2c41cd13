#include "bench/kit/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "bench/kit/files.h"

enum {
    COMPLAINT_BYTES = 2048,
    COMPLAINT_LINES = 3
};

static volatile sig_atomic_t interrupt_seen;

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void on_interrupt(int number) {
    (void)number;
    interrupt_seen = 1;
}

void catch_interrupts(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (signal(numbers[i], on_interrupt) == SIG_IGN && numbers[i] == SIGHUP) {
            signal(SIGHUP, SIG_IGN); /* under nohup */
        }
    }
}

bool interrupted(void) {
    return interrupt_seen;
}

static void redirect(int descriptor, const char *path, int flags) {
    int opened = open(path, flags, 0600);
    if (opened < 0 || dup2(opened, descriptor) < 0) {
        quit(EXIT_FAILURE, "cannot open %s: %s", path, strerror(errno));
    }
    if (opened != descriptor) {
        close(opened);
    }
}

/* Returns 0 in the child, which leads a process group so that its own children end with it. */
static pid_t start_child(const char *output) {
    const char *log = scratch_path("log");
    remove(log);
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) {
        quit(EXIT_FAILURE, "cannot start a process: %s", strerror(errno));
    }
    setpgid(child, child); /* on both sides, as either may run first */
    if (child == 0) {
        become_child();
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
        redirect(STDERR_FILENO, log, O_WRONLY | O_CREAT | O_APPEND);
        redirect(STDOUT_FILENO, output ? output : log,
                 O_WRONLY | O_CREAT | (output ? O_TRUNC : O_APPEND));
    }
    return child;
}

static const char *complaint(int status) {
    if (WIFSIGNALED(status)) {
        return text_of("ended by a signal: %s", strsignal(WTERMSIG(status)));
    }
    words lines = split(file_tail(scratch_path("log"), COMPLAINT_BYTES), "\r\n");
    if (lines.count > COMPLAINT_LINES) {
        lines = (words){lines.items + lines.count - COMPLAINT_LINES, COMPLAINT_LINES};
    }
    return lines.count ? joined(lines, " ") : text_of("exit status %d", WEXITSTATUS(status));
}

static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static ending await_child(pid_t child, double start, double limit) {
    ending end = {0};
    while (!has_ended(child) && !interrupted() && !end.timed_out) {
        /* Each nap is short beside the time so far, so the wall time is good to about 1%. */
        double nap = fmin(0.05, 1e-4 + (now() - start) / 100);
        nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * nap)}, NULL);
        end.timed_out = now() - start > limit;
    }
    end.seconds = now() - start;
    kill(-child, SIGKILL);
    int status = 0;
    struct rusage usage = {0};
    wait4(child, &status, 0, &usage);
    end.megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
    end.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (interrupted()) {
        end.failure = "interrupted";
    } else if (end.timed_out) {
        end.failure = text_of("stopped at the time limit of %g s", limit);
    } else if (end.status != 0) {
        end.failure = complaint(status);
    }
    return end;
}

ending run_program(words arguments, const char *output, double limit) {
    double start = now();
    pid_t child = start_child(output);
    if (child == 0) {
        char **vector = allocate(arguments.count + 1, sizeof *vector);
        memcpy(vector, arguments.items, arguments.count * sizeof *vector);
        execvp(vector[0], vector);
        quit(EXIT_FAILURE, "cannot run %s: %s", vector[0], strerror(errno));
    }
    return await_child(child, start, limit);
}

const json_t *ask_child(child_task *task, const void *question, ending *end) {
    static json_t *answer;
    json_decref(answer);
    answer = NULL;
    const char *path = scratch_path("answer.json");
    double start = now();
    pid_t child = start_child(NULL);
    if (child == 0) {
        if (json_dump_file(needed(task(question)), path, JSON_COMPACT) != 0) {
            quit(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
        }
        _exit(EXIT_SUCCESS);
    }
    *end = await_child(child, start, INFINITY);
    if (!end->failure) {
        answer = needed(json_load_file(path, 0, NULL));
    }
    return answer;
}

const json_t *require_of_child(child_task *task, const void *question, const char *subject) {
    ending end;
    const json_t *answer = ask_child(task, question, &end);
    if (!answer) {
        quit(end.status == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILURE, "%s: %s", subject, end.failure);
    }
    return answer;
}

json_t *json_figure(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

double figure_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
