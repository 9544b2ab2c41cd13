#include "engine/cli/request.h"

#include <stdlib.h>
#include <string.h>

#include "engine/cli/guess.h"
#include "engine/cli/terminal.h"

#define BAD_USAGE(...) (cli_tell("error", __VA_ARGS__), CLI_BAD_USAGE)

cli_exit cli_report(const chd_context *context, chd_status status) {
    if (status == CHD_OK) {
        return CLI_SUCCESS;
    }
    cli_tell("error", "%s", chd_message(context));
    return status == CHD_ERROR_OPTION ? CLI_BAD_USAGE : CLI_FAILURE;
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const cli_flag *find_flag(const cli_flag *flags, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(flags[i].name, name) == 0) {
            return &flags[i];
        }
    }
    return NULL;
}

bool cli_gives_option(const cli_request *request, const char *name) {
    return find_flag(request->options, request->option_count, name) != NULL;
}

static cli_exit find_command(const char *word, const char **command) {
    cli_guess guess = {.typed = word};
    for (size_t i = 0; (*command = cli_command_at(i)); i++) {
        if (cli_is(*command, word)) {
            return CLI_SUCCESS;
        }
        cli_guess_offer(&guess, *command);
    }
    if (guess.best) {
        return BAD_USAGE("there is no command '%s'; did you mean '%s'?", word, guess.best);
    }
    return BAD_USAGE("there is no command '%s'; the command comes first, as in 'chordata learn "
                     "DATA', and 'chordata --help' lists them",
                     word);
}

/* Among the flags of all commands: the library says later whether one applies to the job. */
static bool look_up(const char *name, cli_flag *flag) {
    const char *found = cli_field(cli_find_output(NULL, name), CHD_FIELD_NAME);
    if (found) {
        *flag = (cli_flag){found, "-", cli_is(name, "json") ? NULL : "FILE", .is_output = true};
        return !cli_is(name, "summary");
    }
    for (size_t i = 0; (found = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        if (cli_is(found, name)) {
            *flag = (cli_flag){found, "true", chd_describe_option(i, CHD_FIELD_ARGUMENT),
                               .repeats = chd_describe_option(i, CHD_FIELD_REPEATS) != NULL};
            return true;
        }
    }
    return false;
}

static void offer_flags(const char *job, cli_guess *guess) {
    const char *name = NULL;
    for (size_t i = 0; (name = chd_describe_job_option(job, i, CHD_FIELD_NAME)); i++) {
        cli_guess_offer(guess, name);
    }
    for (size_t i = 0; (name = chd_describe_job_output(job, i, CHD_FIELD_NAME)); i++) {
        cli_guess_offer(guess, cli_is(name, "summary") ? "help" : name);
    }
}

static cli_exit identify(const char *command, const char *word, cli_flag *flag) {
    char name[64];
    size_t dashes = strspn(word, "-"), length = strcspn(word, "=");
    snprintf(name, sizeof name, "%.*s", (int)(length - dashes), word + dashes);
    if (look_up(name, flag)) {
        return dashes == 2 ? CLI_SUCCESS : BAD_USAGE("write --%s, with two dashes", name);
    }
    cli_guess guess = {.typed = name};
    for (size_t j = 0; cli_job_at(command, j); j++) {
        offer_flags(cli_job_at(command, j), &guess);
    }
    if (guess.best) {
        return BAD_USAGE("there is no option %.*s; did you mean --%s?", (int)length, word,
                         guess.best);
    }
    return BAD_USAGE("there is no option %.*s; 'chordata %s --help' lists them", (int)length, word,
                     command);
}

/* Takes the flag at **words, and leaves *words at the last word it used. */
static cli_exit take_flag(chd_context *context, cli_request *request, char ***words) {
    const char *word = **words, *equals = strchr(word, '='), *next = (*words)[1];
    cli_flag flag;
    cli_exit verdict = identify(request->command, word, &flag);
    if (verdict) {
        return verdict;
    }
    if (!flag.argument && equals) {
        return BAD_USAGE("--%s takes no value", flag.name);
    }
    if (flag.argument && !equals && (!next || strncmp(next, "--", 2) == 0)) {
        return BAD_USAGE("--%s needs a value, as in --%s %s", flag.name, flag.name, flag.argument);
    }
    if (flag.argument) {
        flag.value = equals ? equals + 1 : *++*words;
    }
    if (flag.is_output && strcmp(flag.value, "/dev/stdout") == 0) {
        flag.value = "-";
    }
    cli_flag *flags = flag.is_output ? request->outputs : request->options;
    size_t *count = flag.is_output ? &request->output_count : &request->option_count;
    const cli_flag *earlier = flag.repeats ? NULL : find_flag(flags, *count, flag.name);
    if (earlier && strcmp(earlier->value, flag.value) != 0) {
        return BAD_USAGE("--%s is given twice, as '%s' and as '%s'; keep one", flag.name,
                         earlier->value, flag.value);
    }
    if (!earlier) {
        flags[(*count)++] = flag;
    }
    return cli_report(context, flag.is_output ? CHD_OK : chd_set(context, flag.name, flag.value));
}

static cli_exit take_operand(cli_request *request, const char *word) {
    const char *command = request->command;
    bool takes_rows = cli_job_on(command, "model and rows");
    if ((takes_rows || cli_job_on(command, "model")) && !request->model_path) {
        request->model_path = word;
        return CLI_SUCCESS;
    }
    if (!takes_rows && !cli_job_on(command, "data")) {
        return BAD_USAGE("'%s' reads no data, but was given '%s'; see 'chordata %s --help'",
                         command, word, command);
    }
    if (request->data_path) {
        return BAD_USAGE("'%s' reads one data file, but was given '%s' and '%s'; put quotes round "
                         "a value with spaces in it%s",
                         command, request->data_path, word,
                         find_flag(request->outputs, request->output_count, "json")
                             ? ", and note that --json takes no file: use --json > FILE"
                             : "");
    }
    request->data_path = word;
    return CLI_SUCCESS;
}

static cli_exit choose_job(cli_request *request) {
    const char *command = request->command, *model = request->model_path,
               *data = request->data_path;
    request->job = cli_job_on(command, model ? (data ? "model and rows" : "model")
                                             : (data ? "data" : "nothing"));
    if (!request->job) {
        return BAD_USAGE("name the %s file, as in: chordata %s %s",
                         model || cli_job_on(command, "data") ? "data" : "model", command,
                         cli_command_field(command, CHD_FIELD_EXAMPLE));
    }
    return cli_is(model, "-") && cli_is(data, "-")
               ? BAD_USAGE("the model and the data cannot both come from standard input")
               : CLI_SUCCESS;
}

/* Standard output holds the job's default output or, if that has a file, the summary. */
static void add_default_output(cli_request *request) {
    for (size_t i = 0; i < request->output_count; i++) {
        if (cli_is(request->outputs[i].value, "-")) {
            return;
        }
    }
    size_t index = 0;
    while (!chd_describe_job_output(request->job, index, CHD_FIELD_DEFAULT)) {
        index++;
    }
    const char *name = chd_describe_job_output(request->job, index, CHD_FIELD_NAME);
    bool has_its_file = find_flag(request->outputs, request->output_count, name);
    request->outputs[request->output_count++] =
        (cli_flag){.name = has_its_file ? "summary" : name, .value = "-"};
}

static cli_exit check_job(chd_context *context, const cli_request *request) {
    const char **names = calloc(request->output_count + 1, sizeof *names);
    if (!names) {
        cli_tell("error", "out of memory");
        return CLI_FAILURE;
    }
    for (size_t i = 0; i < request->output_count; i++) {
        names[i] = request->outputs[i].name;
    }
    chd_status status = chd_check_job(context, request->job, names);
    free(names);
    return cli_report(context, status);
}

static cli_exit parse_arguments(chd_context *context, char **words, cli_request *request) {
    for (char **word = words; *word && strcmp(*word, "--") != 0; word++) {
        request->wants_help |= is_help(*word);
        request->wants_version |= strcmp(*word, "--version") == 0;
    }
    if (request->wants_help || request->wants_version) {
        return CLI_SUCCESS;
    }
    cli_exit verdict = CLI_SUCCESS;
    for (bool flags_ended = false; !verdict && *words; words++) {
        if (flags_ended || (*words)[0] != '-' || strcmp(*words, "-") == 0) {
            verdict = take_operand(request, *words);
        } else if (strcmp(*words, "--") == 0) {
            flags_ended = true;
        } else {
            verdict = take_flag(context, request, &words);
        }
    }
    verdict = verdict ? verdict : choose_job(request);
    if (verdict) {
        return verdict;
    }
    add_default_output(request);
    return check_job(context, request);
}

cli_exit cli_request_parse(chd_context *context, int argc, char **argv, cli_request *request) {
    *request = (cli_request){0};
    if (argc < 2) {
        return BAD_USAGE("name a command, as in 'chordata learn DATA'; 'chordata --help' lists "
                         "them");
    }
    if (strcmp(argv[1], "--version") == 0) {
        request->wants_version = true;
        return CLI_SUCCESS;
    }
    if (is_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        request->wants_help = true;
        return argc > 2 ? find_command(argv[2], &request->command) : CLI_SUCCESS;
    }
    *request = (cli_request){.options = calloc((size_t)argc, sizeof(cli_flag)),
                             .outputs = calloc((size_t)argc, sizeof(cli_flag))};
    if (!request->options || !request->outputs) {
        cli_tell("error", "out of memory");
        return CLI_FAILURE;
    }
    cli_exit verdict = find_command(argv[1], &request->command);
    return verdict ? verdict : parse_arguments(context, argv + 2, request);
}

void cli_request_clear(cli_request *request) {
    free(request->options);
    free(request->outputs);
    *request = (cli_request){0};
}
