#include "engine/cli/labelled_table.h"

#include <stdlib.h>

#include "engine/cli/labelled_file.h"
#include "engine/cli/terminal.h"

/* The distinct values of a numeric variable, rising. It owns its arrays. */
typedef struct levels {
    double *numbers;
    char **names;
    size_t count, labelled;
} levels;

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool find_levels(const cli_labelled_file *file, const cli_variable *variable,
                        levels *found) {
    double *numbers = found->numbers = malloc((variable->count + 1) * sizeof *numbers);
    if (!numbers) {
        return false;
    }
    size_t filled = 0;
    for (size_t i = 0; i < variable->count; i++) {
        numbers[filled] = variable->values[i].number;
        filled += !isnan(numbers[filled]);
    }
    qsort(numbers, filled, sizeof *numbers, compare_numbers);
    for (size_t i = 0; i < filled; i++) {
        if (found->count == 0 || numbers[i] != numbers[found->count - 1]) {
            numbers[found->count++] = numbers[i];
            found->labelled += cli_label_of(file, variable, (cli_value){numbers[i]}) != NULL;
        }
    }
    return true;
}

/* Codes stay apart even if they have one label. */
static bool name_levels(const cli_labelled_file *file, const cli_variable *variable,
                        levels *found) {
    found->names = calloc(found->count + 1, sizeof *found->names);
    for (size_t k = 0; found->names && k < found->count; k++) {
        const char *label = cli_label_of(file, variable, (cli_value){found->numbers[k]});
        bool is_taken = false;
        for (size_t other = 0; label && other < k && !is_taken; other++) {
            is_taken = strcmp(found->names[other], label) == 0;
        }
        size_t size = (label ? strlen(label) : 0) + 32;
        if (!(found->names[k] = malloc(size))) {
            return false;
        }
        if (!label) {
            snprintf(found->names[k], size, "%.17g", found->numbers[k]);
        } else if (is_taken) {
            snprintf(found->names[k], size, "%s (%.17g)", label, found->numbers[k]);
        } else {
            snprintf(found->names[k], size, "%s", label);
        }
    }
    return found->names != NULL;
}

static int level_of(const levels *found, double number) {
    const double *level = isnan(number) ? NULL
                                        : bsearch(&number, found->numbers, found->count,
                                                  sizeof number, compare_numbers);
    return level ? (int)(level - found->numbers) : -1;
}

/* What is no factor goes in as text, which can still prove to be identifiers or ratings. */
static chd_status add_levels(chd_context *context, chd_table *table, const cli_variable *variable,
                             const levels *found, bool is_factor) {
    bool is_ordered = variable->measure == READSTAT_MEASURE_ORDINAL;
    int *codes = calloc(variable->count + 1, sizeof *codes);
    const char **texts = calloc(variable->count + 1, sizeof *texts);
    chd_status status = codes && texts ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t i = 0; !status && i < variable->count; i++) {
        codes[i] = level_of(found, variable->values[i].number);
        texts[i] = codes[i] < 0 ? NULL : found->names[codes[i]];
    }
    if (!status) {
        status = is_factor ? chd_table_add_factor(context, table, variable->name, codes,
                                                  (const char *const *)found->names, found->count,
                                                  is_ordered)
                           : chd_table_add_labels(context, table, variable->name, texts);
    }
    free(codes);
    free(texts);
    return status;
}

static chd_status add_numbers(chd_context *context, chd_table *table,
                              const cli_variable *variable) {
    double *numbers = calloc(variable->count + 1, sizeof *numbers);
    for (size_t i = 0; numbers && i < variable->count; i++) {
        numbers[i] = variable->values[i].number;
    }
    chd_status status =
        numbers ? chd_table_add_numbers(context, table, variable->name, numbers) : CHD_ERROR_MEMORY;
    free(numbers);
    return status;
}

static chd_status add_strings(chd_context *context, chd_table *table, const cli_labelled_file *file,
                              const cli_variable *variable) {
    const char **texts = calloc(variable->count + 1, sizeof *texts);
    for (size_t i = 0; texts && i < variable->count; i++) {
        cli_value value = variable->values[i];
        const char *label = value.string ? cli_label_of(file, variable, value) : NULL;
        texts[i] = label ? label : value.string;
    }
    chd_status status =
        texts ? chd_table_add_labels(context, table, variable->name, texts) : CHD_ERROR_MEMORY;
    free(texts);
    return status;
}

/* Whether the name is an item in the value of an option, or of any if that is NULL. */
static bool is_named(const cli_request *request, const char *option, const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < request->option_count; i++) {
        const cli_flag *flag = &request->options[i];
        const char *at = !option || cli_is(flag->name, option) ? flag->value : NULL;
        for (; at && *at; at += strcspn(at, ",="), at += strspn(at, ",= ")) {
            if (strncmp(at, name, length) == 0 && strchr(",= ", at[length])) {
                return true;
            }
        }
    }
    return false;
}

static bool is_given_type(const cli_request *request, const char *name, const char *kind) {
    bool is_given = false;
    for (size_t i = 0; i < request->option_count; i++) {
        cli_request one = {.options = &request->options[i], .option_count = 1};
        const char *value = one.options->value;
        if (cli_is(one.options->name, "type") &&
            (!strchr(value, '=') || is_named(&one, NULL, name))) {
            is_given = is_given || is_named(&one, NULL, kind);
        }
    }
    return is_given;
}

/* Without a measurement level, which only SPSS has, a variable is discrete if each of its values
 * has a label. */
static chd_status add_variable(chd_context *context, const cli_request *request, chd_table *table,
                               const cli_labelled_file *file, const cli_variable *variable) {
    if (variable->is_string) {
        return add_strings(context, table, file, variable);
    }
    bool is_declared = variable->measure != READSTAT_MEASURE_UNKNOWN;
    if (variable->measure == READSTAT_MEASURE_SCALE || (!is_declared && !variable->label_set) ||
        is_given_type(request, variable->name, "gaussian") ||
        is_named(request, "weights", variable->name) ||
        is_named(request, "counts", variable->name)) {
        return add_numbers(context, table, variable);
    }
    levels found = {0};
    chd_status status = find_levels(file, variable, &found) ? CHD_OK : CHD_ERROR_MEMORY;
    if (!status && !is_declared && found.labelled < found.count) {
        status = add_numbers(context, table, variable);
    } else if (!status) {
        bool is_factor = variable->measure == READSTAT_MEASURE_ORDINAL ||
                         (is_declared && found.labelled > 0) ||
                         is_given_type(request, variable->name, "ordinal");
        status = name_levels(file, variable, &found)
                     ? add_levels(context, table, variable, &found, is_factor)
                     : CHD_ERROR_MEMORY;
    }
    for (size_t k = 0; found.names && k < found.count; k++) {
        free(found.names[k]);
    }
    free(found.names);
    free(found.numbers);
    return status;
}

static cli_exit make_table(chd_context *context, const cli_request *request,
                           cli_labelled_file *file, chd_table **table) {
    size_t rows = file->variable_count ? file->variables[0].count : 0;
    chd_status status = chd_table_new(context, rows, table);
    status = status ? status : chd_table_set_source(context, *table, request->data_path);
    for (size_t j = 0; j < file->variable_count && !status; j++) {
        cli_variable *variable = &file->variables[j];
        if (variable->is_date && !request->model_path && !is_named(request, NULL, variable->name)) {
            cli_tell("note", "Left out '%s': dates or times; to keep it, use --type %s=gaussian.",
                     variable->name, variable->name);
        } else {
            status = add_variable(context, request, *table, file, variable);
        }
        if (!variable->is_string) { /* so that the file is not held twice */
            free(variable->values);
            variable->values = NULL;
        }
    }
    if (status == CHD_ERROR_MEMORY) {
        cli_tell("error", "out of memory while reading %s", request->data_path);
        return CLI_FAILURE;
    }
    return cli_report(context, status);
}

static cli_exit check_weight(const cli_request *request, const cli_labelled_file *file) {
    const char *name =
        (size_t)file->weight < file->variable_count ? file->variables[file->weight].name : NULL;
    if (!name || request->model_path || is_named(request, NULL, name)) {
        return CLI_SUCCESS;
    }
    cli_tell("error",
             "%s weights its rows by '%s'; give --weights %s for survey weights, --counts %s for "
             "frequencies, or --exclude %s to ignore it",
             request->data_path, name, name, name, name);
    return CLI_FAILURE;
}

static const char *option_value(const cli_request *request, const char *name) {
    for (size_t i = 0; i < request->option_count; i++) {
        if (cli_is(request->options[i].name, name)) {
            return request->options[i].value;
        }
    }
    return NULL;
}

cli_exit cli_read_labelled_table(chd_context *context, const cli_request *request,
                                 chd_table **table) {
    const char *path = request->data_path, *program = path ? cli_labelled_format(path) : NULL;
    *table = NULL;
    if (!program) {
        return CLI_SUCCESS;
    }
    cli_labelled_file file;
    cli_exit verdict = CLI_SUCCESS;
    readstat_error_t error = cli_labelled_file_read(&file, path, option_value(request, "encoding"));
    bool is_undecoded =
        error == READSTAT_ERROR_UNSUPPORTED_CHARSET ||
        (error >= READSTAT_ERROR_CONVERT && error <= READSTAT_ERROR_CONVERT_LONG_STRING);
    /* A file that does not begin as its name says is left to the library, which says what it is. */
    if (error && (file.variable_count > 0 || is_undecoded)) {
        cli_tell("error", "cannot read the %s file %s: %s; %s", program, path,
                 readstat_error_message(error),
                 is_undecoded ? "name its encoding with --encoding, such as windows-1252"
                              : "save it again, or as CSV");
        verdict = CLI_FAILURE;
    } else if (!error && !(verdict = check_weight(request, &file)) &&
               !(verdict = make_table(context, request, &file, table))) {
        verdict = cli_report(context, chd_set(context, "encoding", NULL));
    }
    cli_labelled_file_clear(&file);
    return verdict;
}
