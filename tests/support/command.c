#include "tests/support/command.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum {
    MAX_ARGUMENTS = 64,
    NOT_RUN = 127
};

const char *chordata_path(void) {
    static char path[PATH_MAX];
    const char *build = getenv("CHORDATA_BUILD");
    snprintf(path, sizeof path, "%s/chordata", build ? build : "build");
    return path;
}

pid_t start_program(const char *const *arguments, int out, int err) {
    char *vector[MAX_ARGUMENTS] = {NULL};
    for (size_t i = 0; arguments[i]; i++) {
        require(i + 1 < MAX_ARGUMENTS);
        memcpy(&vector[i], &arguments[i], sizeof vector[i]); /* execvp's type lacks the const */
    }
    pid_t program = fork();
    require(program >= 0 && vector[0]);
    if (program == 0) {
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        if (freopen("/dev/null", "r", stdin)) {
            execvp(vector[0], vector);
        }
        _exit(NOT_RUN);
    }
    return program;
}

int wait_for_program(pid_t program) {
    int ending = 0;
    require(waitpid(program, &ending, 0) == program);
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
}

command_run run_vector(const char *const *arguments) {
    const char *out_path = scratch_file("standard-output", "");
    const char *err_path = scratch_file("standard-error", "");
    int out = open(out_path, O_WRONLY | O_CLOEXEC), err = open(err_path, O_WRONLY | O_CLOEXEC);
    require(out >= 0 && err >= 0);
    int status = wait_for_program(start_program(arguments, out, err));
    close(out);
    close(err);
    return (command_run){status, file_text(out_path), file_text(err_path)};
}
