#include "engine/cli/clashes.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/cli/terminal.h"

enum {
    MAX_LINKS = 40
};

/* A file that is there has no name here; one that is not is a name in its folder. */
typedef struct place {
    struct stat file;
    char name[NAME_MAX + 1];
} place;

/* "-" is the descriptor `standard`. False for a place that cannot clash, such as /dev/null. */
static bool locate(const char *path, int standard, place *found) {
    *found = (place){0};
    if (strcmp(path, "-") == 0 ? fstat(standard, &found->file) == 0
                               : stat(path, &found->file) == 0) {
        return S_ISREG(found->file.st_mode) || S_ISFIFO(found->file.st_mode);
    }
    char folder[PATH_MAX] = "./", link[PATH_MAX];
    char *name = folder + strlen(folder);
    for (int links = 0; path && links < MAX_LINKS; links++) {
        name = path[0] == '/' ? folder : name;
        snprintf(name, (size_t)(folder + sizeof folder - name), "%s", path);
        name = strrchr(folder, '/') + 1;
        memset(link, 0, sizeof link);
        path = readlink(folder, link, sizeof link - 1) > 0 ? link : NULL;
    }
    snprintf(found->name, sizeof found->name, "%.*s", NAME_MAX, name);
    *name = '\0';
    return stat(folder, &found->file) == 0;
}

static bool lands_on(const char *output, const char *other, int standard) {
    place a, b;
    return locate(output, STDOUT_FILENO, &a) && locate(other, standard, &b) &&
           a.file.st_dev == b.file.st_dev && a.file.st_ino == b.file.st_ino &&
           strcmp(a.name, b.name) == 0;
}

static bool names_a_file(const cli_flag *option) {
    const char *argument = option->argument;
    return argument && (strstr(argument, "FILE") || strstr(argument, "EDGES"));
}

static const char *input_under(const cli_request *request, const char *path) {
    if (request->model_path && lands_on(path, request->model_path, STDIN_FILENO)) {
        return request->model_path;
    }
    if (request->data_path && lands_on(path, request->data_path, STDIN_FILENO)) {
        return request->data_path;
    }
    for (size_t i = 0; i < request->option_count; i++) {
        const cli_flag *option = &request->options[i];
        if (names_a_file(option) && lands_on(path, option->value, STDIN_FILENO)) {
            return option->value;
        }
    }
    return NULL;
}

static cli_exit check_output(const cli_request *request, const cli_flag *output) {
    bool is_standard = strcmp(output->value, "-") == 0;
    const char *input = input_under(request, output->value);
    if (input) {
        cli_tell("error", "the output '%s' would overwrite the input '%s'; choose another file",
                 output->name, input);
        return CLI_BAD_USAGE;
    }
    for (const cli_flag *earlier = request->outputs; earlier < output; earlier++) {
        if ((is_standard && strcmp(earlier->value, "-") == 0) ||
            lands_on(output->value, earlier->value, STDOUT_FILENO)) {
            cli_tell("error",
                     "the outputs '%s' and '%s' would both go to %s; give each its own file",
                     earlier->name, output->name, is_standard ? "standard output" : output->value);
            return CLI_BAD_USAGE;
        }
    }
    return CLI_SUCCESS;
}

cli_exit cli_check_clashes(const cli_request *request) {
    cli_exit verdict = CLI_SUCCESS;
    for (size_t i = 0; !verdict && i < request->output_count; i++) {
        verdict = check_output(request, &request->outputs[i]);
    }
    return verdict;
}
