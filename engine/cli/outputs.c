#include "engine/cli/outputs.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/cli/ranks.h"
#include "engine/cli/terminal.h"

static bool is_streamed(const cli_request *request, const cli_flag *output) {
    return cli_is(cli_field(cli_find_output(request->command, output->name), CHD_FIELD_KIND),
                  "stream");
}

chd_status cli_prepare_outputs(chd_context *context, const cli_request *request) {
    chd_status status = CHD_OK;
    for (size_t i = 0; !status && i < request->output_count; i++) {
        const cli_flag *output = &request->outputs[i];
        status = chd_check_output(context, request->command, output->name, output->value);
        if (!status && is_streamed(request, output)) {
            status = chd_set(context, output->name, output->value);
        }
    }
    return status;
}

/* Files hold names as they are, so on a terminal their control characters are spelt out. Under
 * mpirun standard output looks like a terminal wherever it leads, so only prose is treated so. */
static chd_status print_output(chd_context *context, const chd_result *result, const char *name) {
    if (!isatty(STDOUT_FILENO) || (cli_is_under_mpirun() && !cli_is(name, "summary"))) {
        return chd_result_write(context, result, name, "-");
    }
    char *text = NULL;
    chd_status status = chd_result_text(context, result, name, &text);
    if (!status) {
        cli_clear_progress();
        cli_print_safely(stdout, text);
    }
    free(text);
    return status;
}

/* A name for an open descriptor stands for a stream, which is written to and never replaced. */
static bool would_replace(const char *path) {
    static const char *const streams[] = {"/dev/fd/", "/dev/std", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof streams / sizeof *streams; i++) {
        if (strncmp(path, streams[i], strlen(streams[i])) == 0) {
            return false;
        }
    }
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

/* Takes the first free name of a.stopped.csv, a.stopped-2.csv and so on. The ending stays, as it
 * may choose the format. */
static chd_status write_beside(chd_context *context, const chd_result *result,
                               const cli_flag *output) {
    const char *path = output->value, *slash = strrchr(path, '/');
    const char *ending = strrchr((slash ? slash + 1 : path) + 1, '.');
    int stem = (int)(ending ? (size_t)(ending - path) : strlen(path));
    char beside[PATH_MAX + 32];
    snprintf(beside, sizeof beside, "%.*s.stopped%s", stem, path, path + stem);
    struct stat file;
    for (int number = 2; lstat(beside, &file) == 0; number++) {
        snprintf(beside, sizeof beside, "%.*s.stopped-%d%s", stem, path, number, path + stem);
    }
    chd_status status = chd_result_write(context, result, output->name, beside);
    if (!status) {
        cli_tell("warning",
                 "The run was stopped, so %s is left as it was. The best so far is in %s", path,
                 beside);
    }
    return status;
}

cli_exit cli_write_outputs(chd_context *context, const cli_request *request,
                           const chd_result *result, bool was_stopped) {
    cli_exit verdict = CLI_SUCCESS;
    for (size_t i = 0; i < request->output_count; i++) {
        const cli_flag *output = &request->outputs[i];
        if (is_streamed(request, output)) {
            continue;
        }
        cli_clear_progress();
        chd_status status = cli_is(output->value, "-") ? print_output(context, result, output->name)
                            : was_stopped && would_replace(output->value)
                                ? write_beside(context, result, output)
                                : chd_result_write(context, result, output->name, output->value);
        verdict = cli_report(context, status) ? CLI_FAILURE : verdict;
    }
    cli_clear_progress();
    return verdict;
}
