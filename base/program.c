#include "base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/printing.h"
#include "engine/context.h"

/* The program's input and errors are files in memory, since more than one pipe could block or raise
 * SIGPIPE. Its output is a pipe, since gnuplot reports success when a file takes only part of it.
 */
enum {
    STREAMS = 3,
    READ_END = STREAMS /* of that pipe */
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
    return CHD_FAIL(&context->reporter, CHD_ERROR_IO,
                    "drawing needs the program '%s', which is not on the PATH; install the "
                    "package %s",
                    name, package);
}

/* Returns an errno. */
static int open_streams(int streams[static STREAMS + 1], const char *input) {
    int ends[2];
    if ((streams[STDIN_FILENO] = memfd_create("chordata", MFD_CLOEXEC)) < 0 ||
        (streams[STDERR_FILENO] = memfd_create("chordata", MFD_CLOEXEC)) < 0 ||
        pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    streams[READ_END] = ends[0];
    streams[STDOUT_FILENO] = ends[1];
    bool filled = dprintf(streams[STDIN_FILENO], "%s", input) >= 0 &&
                  lseek(streams[STDIN_FILENO], 0, SEEK_SET) == 0;
    return filled ? 0 : errno;
}

/* Returns an errno. */
static int spawn(const char *const *arguments, const int streams[static STREAMS], pid_t *child) {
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
    if (!error) {
        error = posix_spawnp(child, arguments[0], &actions, NULL, vector.taken, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Returns an errno. */
static int copy_out(int file, FILE *output) {
    char block[BUFSIZ];
    for (ssize_t length = 0; (length = read(file, block, sizeof block)) != 0;) {
        if (length > 0) {
            fwrite(block, 1, (size_t)length, output);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

static void close_stream(int *stream) {
    if (*stream >= 0) {
        close(*stream);
    }
    *stream = -1;
}

/* Returns an errno. */
static int run(const char *const *arguments, int streams[static STREAMS + 1], FILE *output,
               int *ending) {
    pid_t child = 0;
    int error = spawn(arguments, streams, &child);
    if (error) {
        return error;
    }
    close_stream(&streams[STDOUT_FILENO]);
    error = copy_out(streams[READ_END], output);
    close_stream(&streams[READ_END]);
    while (waitpid(child, ending, 0) < 0) {
        if (errno != EINTR) {
            return errno;
        }
    }
    return error;
}

static chd_status report_ending(chd_context *context, const char *name, int ending, int errors) {
    if (WIFSIGNALED(ending)) {
        return CHD_FAIL(&context->reporter, CHD_ERROR_IO, "the program '%s' was stopped: %s", name,
                        strsignal(WTERMSIG(ending)));
    }
    char complaint[400] = "";
    ssize_t length = pread(errors, complaint, sizeof complaint - 1, 0);
    for (ssize_t i = 0; i < length; i++) {
        if (complaint[i] == '\n') {
            complaint[i] = i + 1 < length ? ' ' : '\0';
        }
    }
    return CHD_FAIL(&context->reporter, CHD_ERROR_IO, "the program '%s' failed with status %d%s%s",
                    name, WEXITSTATUS(ending), length > 0 ? ": " : "", complaint);
}

chd_status chd_program_run(chd_context *context, const char *const *arguments, const char *input,
                           FILE *output) {
    chd_string product; /* held back until the program has succeeded */
    if (!chd_string_open(&product)) {
        return CHD_ERROR_MEMORY;
    }
    int streams[STREAMS + 1] = {-1, -1, -1, -1}, ending = 0;
    int error = open_streams(streams, input);
    error = error ? error : run(arguments, streams, product.stream, &ending);
    char *bytes = chd_string_close(&product);
    chd_status status = bytes ? CHD_OK : CHD_ERROR_MEMORY;
    if (error) {
        status = CHD_FAIL(&context->reporter, CHD_ERROR_IO, "cannot run the program '%s': %s",
                          arguments[0], strerror(error));
    } else if (ending != 0) {
        status = report_ending(context, arguments[0], ending, streams[STDERR_FILENO]);
    }
    if (!status) {
        fwrite(bytes, 1, product.size, output);
    }
    free(bytes);
    for (int i = 0; i <= STREAMS; i++) {
        close_stream(&streams[i]);
    }
    return status;
}
