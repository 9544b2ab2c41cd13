#include "base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.h"

extern char **environ; // NOLINT(readability-redundant-declaration): POSIX has it in no header

enum {
    STREAMS = 3,
    COMPLAINT_SIZE = 400
};

/* Each standard stream of the program is a pipe. A file would not do for its output, since gnuplot
 * reports success when a file takes only part of it. */
typedef struct process {
    pid_t id;
    int ours[STREAMS], theirs[STREAMS]; /* the two ends of each; −1 once closed */
    const char *input;                  /* what is still to be sent */
    size_t input_size;
    chd_text product, *complaint;
} process;

chd_status chd_program_check(chd_reporter *reporter, const char *name, const char *package) {
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/bin:/usr/bin"; folder;) {
        int length = (int)strcspn(folder, ":");
        char path[PATH_MAX];
        struct stat file;
        snprintf(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "", name);
        if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0) {
            return CHD_OK;
        }
        folder = folder[length] ? folder + length + 1 : NULL;
    }
    return CHD_FAIL(reporter, CHD_ERROR_IO,
                    "drawing needs the program '%s', which is not on the PATH; install the "
                    "package %s",
                    name, package);
}

static void close_end(int *end) {
    if (*end >= 0) {
        close(*end);
    }
    *end = -1;
}

/* Returns an errno, as do the next three. */
static int open_pipes(process *child) {
    for (int i = 0; i < STREAMS; i++) {
        int ends[2];
        if (pipe(ends) != 0) {
            return errno;
        }
        child->ours[i] = chd_descriptor_claim(ends[i == STDIN_FILENO]);
        child->theirs[i] = chd_descriptor_claim(ends[i != STDIN_FILENO]);
        if (child->ours[i] < 0 || child->theirs[i] < 0 ||
            fcntl(child->ours[i], F_SETFL, O_NONBLOCK) != 0) {
            return errno;
        }
    }
    return 0;
}

static int spawn(process *child, const char *const *arguments) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) {
        return error;
    }
    for (int i = 0; i < STREAMS && !error; i++) {
        error = posix_spawn_file_actions_adddup2(&actions, child->theirs[i], i);
    }
    /* POSIX promises not to change the arguments, but leaves the const out of their type. */
    union {
        const char *const *given;
        char *const *taken;
    } vector = {arguments};
    if (!error) {
        error = posix_spawnp(&child->id, arguments[0], &actions, NULL, vector.taken, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Moves what can be moved through one pipe, and closes it at its end. */
static int transfer(process *child, int stream) {
    char block[BUFSIZ];
    bool sends = stream == STDIN_FILENO;
    ssize_t length = sends ? write(child->ours[stream], child->input, child->input_size)
                           : read(child->ours[stream], block, sizeof block);
    if (length < 0) {
        return errno == EINTR || errno == EAGAIN ? 0 : errno;
    }
    if (sends) {
        child->input += length;
        child->input_size -= (size_t)length;
    } else {
        chd_text_add_bytes(stream == STDOUT_FILENO ? &child->product : child->complaint, block,
                           (size_t)length);
    }
    if (sends ? child->input_size == 0 : length == 0) {
        close_end(&child->ours[stream]);
    }
    return 0;
}

/* The program's end of its input stays open here too, so that sending never raises SIGPIPE. */
static int converse(const chd_reporter *reporter, process *child) {
    close_end(&child->theirs[STDOUT_FILENO]);
    close_end(&child->theirs[STDERR_FILENO]);
    int error = 0;
    while (!error && (child->ours[STDOUT_FILENO] >= 0 || child->ours[STDERR_FILENO] >= 0)) {
        struct pollfd pipes[STREAMS];
        for (int i = 0; i < STREAMS; i++) {
            pipes[i] = (struct pollfd){child->ours[i], i == STDIN_FILENO ? POLLOUT : POLLIN, 0};
        }
        error = chd_descriptor_wait(reporter, "drawing", pipes, STREAMS);
        for (int i = 0; i < STREAMS && !error; i++) {
            error = pipes[i].revents ? transfer(child, i) : 0;
        }
    }
    return error;
}

static chd_status report_failure(chd_reporter *reporter, const char *name, const char *how,
                                 chd_text *complaint) {
    for (char *line_end; (line_end = strchr(complaint->bytes, '\n'));) {
        *line_end = line_end[1] ? ' ' : '\0';
    }
    return CHD_FAIL(reporter, CHD_ERROR_IO, "the program '%s' %s%s%s", name, how,
                    complaint->length ? ": " : "", complaint->bytes);
}

static chd_status await_ending(chd_reporter *reporter, const char *name, process *child) {
    int ending = 0;
    pid_t ended;
    while ((ended = waitpid(child->id, &ending, 0)) < 0 && errno == EINTR) {
    }
    /* A host that ignores SIGCHLD, or reaps every child itself, leaves no exit status. The program
     * has then succeeded if it printed something and had no complaint. */
    if (ended < 0 && (child->product.length == 0 || child->complaint->length > 0)) {
        return report_failure(reporter, name, "failed", child->complaint);
    }
    if (ending == 0) {
        return CHD_OK;
    }
    const char *how = WIFSIGNALED(ending)
                          ? CHD_FORMAT("was stopped: %s", strsignal(WTERMSIG(ending)))
                          : CHD_FORMAT("failed with status %d", WEXITSTATUS(ending));
    return report_failure(reporter, name, how, child->complaint);
}

chd_status chd_program_run(chd_reporter *reporter, const char *const *arguments, const char *input,
                           chd_text *output) {
    process child = {.ours = {-1, -1, -1},
                     .theirs = {-1, -1, -1},
                     .input = input,
                     .input_size = strlen(input),
                     .complaint = CHD_FIXED_TEXT(COMPLAINT_SIZE)};
    int error = open_pipes(&child);
    error = error ? error : spawn(&child, arguments);
    bool has_started = !error;
    error = error ? error : converse(reporter, &child);
    if (has_started && error) {
        kill(child.id, SIGKILL);
    }
    for (int i = 0; i < STREAMS; i++) {
        close_end(&child.ours[i]);
        close_end(&child.theirs[i]);
    }
    chd_status status = has_started ? await_ending(reporter, arguments[0], &child) : CHD_OK;
    if (error == ECANCELED) {
        status =
            CHD_FAIL(reporter, CHD_ERROR_CANCELLED, "stopped while '%s' was drawing", arguments[0]);
    } else if (error) {
        status = CHD_FAIL(reporter, CHD_ERROR_IO, "cannot run the program '%s': %s", arguments[0],
                          strerror(error));
    } else if (child.product.error) {
        status = CHD_ERROR_MEMORY;
    } else if (!status && child.product.length) {
        chd_text_add_bytes(output, child.product.bytes, child.product.length);
    }
    chd_text_close(&child.product);
    return status;
}
