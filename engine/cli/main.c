/* The command: check everything that can be checked, run one job, write its outputs. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/cli/clashes.h"
#include "engine/cli/help.h"
#include "engine/cli/interrupt.h"
#include "engine/cli/ranks.h"
#include "engine/cli/terminal.h"

static void on_note(void *user, bool is_warning, const char *text) {
    (void)user;
    cli_tell(is_warning ? "warning" : "note", "%s", text);
}

static bool on_progress(void *user, const char *stage, double done, double best_score) {
    (void)user;
    cli_show_progress(stage, done, best_score);
    return !cli_is_interrupted();
}

static bool is_streamed(const cli_request *request, const cli_flag *output) {
    return cli_is_listed(request->command->streamed_outputs, output->name);
}

static bool gives_option(const cli_request *request, const char *name) {
    for (size_t i = 0; i < request->option_count; i++) {
        if (strcmp(request->options[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* A command that cannot stream keeps the rows. That is no option of the user's, for its JSON. */
static chd_status read_data(chd_context *context, const cli_request *request, chd_data **data) {
    if (!cli_is_listed(request->command->but_not, "streaming") || gives_option(request, "matrix")) {
        return chd_data_read(context, request->data_path, data);
    }
    chd_status status = chd_set(context, "streaming", "off");
    status = status ? status : chd_data_read(context, request->data_path, data);
    return status ? status : chd_set(context, "streaming", NULL);
}

static chd_status prepare(chd_context *context, const cli_request *request, chd_model **model,
                          chd_data **data) {
    chd_status status = CHD_OK;
    for (size_t i = 0; !status && i < request->output_count; i++) {
        const cli_flag *output = &request->outputs[i];
        status = chd_check_output(context, request->command->name, output->name, output->value);
        if (!status && is_streamed(request, output)) {
            status = chd_set(context, output->name, output->value);
        }
    }
    if (!status && request->model_path) {
        status = chd_model_read(context, request->model_path, model);
    } else if (!status && request->data_path) {
        status = read_data(context, request, data);
    }
    for (size_t i = 0; !status && *data && i < request->output_count; i++) {
        status = chd_check_output_data(context, request->outputs[i].name, *data);
    }
    return status;
}

/* Files hold names as they are, so on a terminal their control characters are spelt out here. */
static chd_status write_output(chd_context *context, const chd_result *result,
                               const cli_flag *output) {
    if (strcmp(output->value, "-") != 0 || !isatty(STDOUT_FILENO)) {
        return chd_result_write(context, result, output->name, output->value);
    }
    char *text = NULL;
    chd_status status = chd_result_text(context, result, output->name, &text);
    if (!status) {
        cli_clear_progress();
        cli_print_safely(stdout, text);
    }
    free(text);
    return status;
}

/* A search may have taken hours, so one output that fails does not cost the others. */
static cli_exit write_outputs(chd_context *context, const cli_request *request,
                              const chd_result *result) {
    cli_exit verdict = CLI_SUCCESS;
    for (size_t i = 0; i < request->output_count; i++) {
        if (is_streamed(request, &request->outputs[i])) {
            continue;
        }
        cli_clear_progress();
        chd_status status = write_output(context, result, &request->outputs[i]);
        verdict = cli_report(context, status) ? CLI_FAILURE : verdict;
        if (status == CHD_ERROR_CANCELLED) {
            break;
        }
    }
    cli_clear_progress();
    return verdict;
}

static chd_status start_job(chd_context *context, const cli_request *request,
                            const chd_model *model, const chd_data *data, chd_result **result) {
    const cli_command *command = request->command;
    if (model) {
        return request->data_path ? command->job_on_rows(context, model, request->data_path, result)
                                  : command->job_on_model(context, model, result);
    }
    return data ? command->job_on_data(context, data, result) : command->job(context, result);
}

static cli_exit run_job(chd_context *context, const cli_request *request) {
    chd_model *model = NULL;
    chd_data *data = NULL;
    chd_result *result = NULL;
    chd_on_note(context, on_note, NULL);
    chd_on_progress(context, on_progress, NULL);
    chd_status status = prepare(context, request, &model, &data);
    if (!status) {
        cli_catch_interrupts();
        status = start_job(context, request, model, data, &result);
        cli_forget_interrupt();
    }
    cli_exit verdict =
        status ? cli_report(context, status) : write_outputs(context, request, result);
    chd_result_free(result);
    chd_data_free(data);
    chd_model_free(model);
    return verdict;
}

/* All processes run a job that can be shared, but the others have no outputs. */
static cli_exit share_out(cli_request *request, bool *has_work) {
    bool is_shared = !request->wants_help && !request->wants_version && request->command->is_shared;
    *has_work = is_shared || cli_own_rank() == 0;
    request->output_count = cli_own_rank() == 0 ? request->output_count : 0;
    if (cli_rank_count() > 1 && is_shared && strcmp(request->data_path, "-") == 0) {
        cli_tell("error", "only one process can read standard input; give the data as a file");
        return CLI_BAD_USAGE;
    }
    if (cli_rank_count() > 1 && !is_shared && request->command) {
        cli_tell("note", "Only learn and sample are shared among processes; one does all of this.");
    }
    return CLI_SUCCESS;
}

static cli_exit serve(chd_context *context, const cli_request *request) {
    cli_exit verdict = CLI_SUCCESS;
    if (request->wants_help) {
        cli_print_help(request->command);
    } else if (request->wants_version) {
        printf("chordata %s\n", chd_version());
    } else {
        verdict = cli_check_clashes(request);
        verdict = verdict ? verdict : run_job(context, request);
    }
    if (!verdict && (fflush(stdout) != 0 || ferror(stdout))) {
        cli_tell("error", "cannot write to standard output: %s", strerror(errno));
        return CLI_FAILURE;
    }
    return verdict;
}

int main(int argc, char **argv) {
    /* A closed pipe or a limit on file size is then an error, which leaves no partial file. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    cli_terminal_start();
    chd_context *context = chd_context_new();
    if (!context) {
        cli_tell("error", "out of memory");
        return CLI_FAILURE;
    }
    cli_request request = {0};
    bool has_work = false;
    cli_exit verdict = cli_ranks_join(context);
    verdict = verdict ? verdict : cli_request_parse(context, argc, argv, &request);
    verdict = verdict ? verdict : share_out(&request, &has_work);
    if (!verdict && has_work) {
        verdict = serve(context, &request);
    }
    cli_ranks_leave(verdict);
    cli_request_clear(&request);
    chd_context_free(context);
    return (int)verdict;
}
