#include "engine/write/program.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/context.h"

/* The program's standard streams are files in memory. Pipes could block, or raise SIGPIPE. */
enum {
    STREAMS = 3
};

chd_status chd_program_check(chd_context *context, const char *name, const char *package) {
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
    return CHD_FAIL(context, CHD_ERROR_IO,
                    "drawing needs the program '%s', which is not on the PATH; install the "
                    "package %s",
                    name, package);
}

/* Returns an errno. */
static int open_streams(int streams[static STREAMS], const char *input) {
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = memfd_create("chordata", MFD_CLOEXEC);
        if (streams[i] < 0) {
            return errno;
        }
    }
    bool filled = dprintf(streams[STDIN_FILENO], "%s", input) >= 0 &&
                  lseek(streams[STDIN_FILENO], 0, SEEK_SET) == 0;
    return filled ? 0 : errno;
}

/* Returns an errno. */
static int spawn_and_wait(const char *const *arguments, const int streams[static STREAMS],
                          int *ending) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) {
        return error;
    }
    for (int i = 0; i < STREAMS && !error; i++) {
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    /* POSIX promises not to change the arguments, but leaves the const out of their type. */
    union {
        const char *const *given;
        char *const *taken;
    } vector = {arguments};
    pid_t child = 0;
    if (!error) {
        error = posix_spawnp(&child, arguments[0], &actions, NULL, vector.taken, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, ending, 0) < 0) {
        error = errno == EINTR ? 0 : errno;
    }
    return error;
}

/* Returns an errno. */
static int copy_out(int file, FILE *output) {
    char block[BUFSIZ];
    ssize_t length = 0;
    for (off_t offset = 0; (length = pread(file, block, sizeof block, offset)) > 0;
         offset += length) {
        fwrite(block, 1, (size_t)length, output);
    }
    return length < 0 ? errno : 0;
}

static chd_status report_ending(chd_context *context, const char *name, int ending, int errors) {
    if (WIFSIGNALED(ending)) {
        return CHD_FAIL(context, CHD_ERROR_IO, "the program '%s' was stopped: %s", name,
                        strsignal(WTERMSIG(ending)));
    }
    char complaint[400] = "";
    ssize_t length = pread(errors, complaint, sizeof complaint - 1, 0);
    for (ssize_t i = 0; i < length; i++) {
        if (complaint[i] == '\n') {
            complaint[i] = i + 1 < length ? ' ' : '\0';
        }
    }
    return CHD_FAIL(context, CHD_ERROR_IO, "the program '%s' failed with status %d%s%s", name,
                    WEXITSTATUS(ending), length > 0 ? ": " : "", complaint);
}

chd_status chd_program_run(chd_context *context, const char *const *arguments, const char *input,
                           FILE *output) {
    int streams[STREAMS] = {-1, -1, -1}, ending = 0;
    int error = open_streams(streams, input);
    if (!error) {
        error = spawn_and_wait(arguments, streams, &ending);
    }
    if (!error && ending == 0) {
        error = copy_out(streams[STDOUT_FILENO], output);
    }
    chd_status status = CHD_OK;
    if (error) {
        status = CHD_FAIL(context, CHD_ERROR_IO, "cannot run the program '%s': %s", arguments[0],
                          strerror(error));
    } else if (ending != 0) {
        status = report_ending(context, arguments[0], ending, streams[STDERR_FILENO]);
    }
    for (int i = 0; i < STREAMS && streams[i] >= 0; i++) {
        close(streams[i]);
    }
    return status;
}
