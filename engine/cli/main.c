/* The command: check everything that can be checked, run one job, write its outputs. */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "engine/cli/blas_threads.h"
#include "engine/cli/clashes.h"
#include "engine/cli/help.h"
#include "engine/cli/interrupt.h"
#include "engine/cli/labelled_table.h"
#include "engine/cli/outputs.h"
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

/* A job that cannot stream keeps the rows. That is no option of the user's, for its JSON. */
static chd_status read_data(chd_context *context, const cli_request *request, chd_data **data) {
    if (cli_find_option(request->command, "streaming").job || cli_gives_option(request, "matrix")) {
        return chd_data_read(context, request->data_path, data);
    }
    chd_status status = chd_set(context, "streaming", "off");
    status = status ? status : chd_data_read(context, request->data_path, data);
    return status ? status : chd_set(context, "streaming", NULL);
}

static chd_status read_inputs(chd_context *context, const cli_request *request, chd_table **table,
                              chd_model **model, chd_data **data) {
    if (request->model_path) {
        return chd_model_read(context, request->model_path, model);
    }
    chd_status status = *table               ? chd_data_new(context, *table, data)
                        : request->data_path ? read_data(context, request, data)
                                             : CHD_OK;
    chd_table_free(*table);
    *table = NULL;
    for (size_t i = 0; !status && *data && i < request->output_count; i++) {
        status = chd_check_output_data(context, request->outputs[i].name, *data);
    }
    return status;
}

static bool is_shared(const cli_request *request) {
    return request->job && cli_command_field(request->command, CHD_FIELD_SHARED);
}

static cli_exit run_job(chd_context *context, const cli_request *request) {
    chd_model *model = NULL;
    chd_data *data = NULL;
    chd_result *result = NULL;
    chd_on_note(context, on_note, NULL);
    chd_on_progress(context, on_progress, NULL);
    chd_status status = cli_prepare_outputs(context, request);
    chd_table *table = NULL;
    cli_exit reading = status ? CLI_SUCCESS : cli_read_labelled_table(context, request, &table);
    if (reading) {
        chd_table_free(table);
        return reading;
    }
    status = status ? status : read_inputs(context, request, &table, &model, &data);
    if (!status) {
        cli_catch_interrupts();
        chd_inputs inputs = {.data = data,
                             .model = model,
                             .table = table,
                             .path = model && !table ? request->data_path : NULL};
        status = chd_run_job(context, request->job, &inputs, &result);
    }
    int stop = cli_take_signal();
    stop = !status && is_shared(request) ? cli_agree_on_signal(stop) : stop;
    cli_exit verdict = status ? cli_report(context, status) : CLI_SUCCESS;
    if (result) { /* also after the failure of a stream */
        cli_exit writing = cli_write_outputs(context, request, result, stop != 0);
        verdict = verdict ? verdict : writing;
    }
    stop = stop || !verdict ? stop : cli_take_signal(); /* one that cut an output short */
    chd_result_free(result);
    chd_table_free(table);
    chd_data_free(data);
    chd_model_free(model);
    return stop && cli_own_rank() == 0 ? (cli_exit)(CLI_STOPPED + stop) : verdict;
}

/* All processes run a job that can be shared, but only the first has outputs. */
static cli_exit assign_work(cli_request *request, bool *has_work) {
    *has_work = is_shared(request) || cli_own_rank() == 0;
    request->output_count = cli_own_rank() == 0 ? request->output_count : 0;
    if (cli_rank_count() > 1 && is_shared(request) && cli_is(request->data_path, "-")) {
        cli_tell("error", "only one process can read standard input; give the data as a file");
        return CLI_BAD_USAGE;
    }
    if (cli_rank_count() > 1 && request->job && !is_shared(request)) {
        cli_tell("note", "'%s' is not shared among processes; one does all of this.",
                 request->command);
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
    bool has_failed = fflush(stdout) != 0 || ferror(stdout);
    if (has_failed && !verdict) {
        cli_tell("error", "cannot write to standard output: %s", strerror(errno));
        return CLI_FAILURE;
    }
    return verdict;
}

int main(int argc, char **argv) {
    cli_restore_cores();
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
    verdict = verdict ? verdict : assign_work(&request, &has_work);
    if (!verdict && has_work) {
        verdict = serve(context, &request);
    }
    cli_ranks_leave(verdict);
    cli_request_clear(&request);
    chd_context_free(context);
    return (int)verdict;
}
