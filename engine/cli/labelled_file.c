#include "engine/cli/labelled_file.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

typedef struct format {
    const char *ending, *program;
    readstat_error_t (*parse)(readstat_parser_t *parser, const char *path, void *user);
} format;

static const format formats[] = {
    {".sav", "SPSS", readstat_parse_sav},          {".zsav", "SPSS", readstat_parse_sav},
    {".por", "SPSS", readstat_parse_por},          {".dta", "Stata", readstat_parse_dta},
    {".sas7bdat", "SAS", readstat_parse_sas7bdat}, {".xpt", "SAS", readstat_parse_xport},
};

static const format *format_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof formats / sizeof *formats; i++) {
        if (strcasecmp(ending, formats[i].ending) == 0) {
            return &formats[i];
        }
    }
    return NULL;
}

const char *cli_labelled_format(const char *path) {
    const format *known = format_of(path);
    return known ? known->program : NULL;
}

/* The array with room for one more item, or NULL if it could not grow. */
static void *with_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    void *grown = realloc(items, (count + count / 2 + 16) * size);
    *capacity = grown ? count + count / 2 + 16 : *capacity;
    return grown;
}

/* By the display format: Stata's %td and the like, or the names that SPSS and SAS use. */
static bool shows_date(const char *display) {
    static const char *const parts[] = {"%t",   "%-t",  "%d",    "DATE",  "TIME",  "MOYR", "QYR",
                                        "WKYR", "YYMM", "MMDDY", "DDMMY", "MONYY", "8601"};
    for (size_t i = 0; display && i < sizeof parts / sizeof *parts; i++) {
        if (strstr(display, parts[i])) {
            return true;
        }
    }
    return false;
}

/* A handler aborts only when memory runs out. */
static int outcome(bool is_done) {
    return is_done ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static int on_variable(int index, readstat_variable_t *source, const char *set, void *user) {
    (void)index;
    cli_labelled_file *file = user;
    cli_variable *variables = with_room(file->variables, file->variable_count,
                                        &file->variable_capacity, sizeof *variables);
    if (!variables) {
        return READSTAT_HANDLER_ABORT;
    }
    file->variables = variables;
    const char *name = readstat_variable_get_name(source);
    cli_variable *variable = &variables[file->variable_count++];
    *variable = (cli_variable){.name = strdup(name ? name : ""),
                               .label_set = set ? strdup(set) : NULL,
                               .measure = readstat_variable_get_measure(source),
                               .is_string = readstat_variable_get_type_class(source) ==
                                            READSTAT_TYPE_CLASS_STRING,
                               .is_date = shows_date(readstat_variable_get_format(source))};
    return outcome(variable->name && (!set || variable->label_set));
}

static int on_weight(readstat_variable_t *source, void *user) {
    ((cli_labelled_file *)user)->weight = readstat_variable_get_index(source);
    return READSTAT_HANDLER_OK;
}

static int on_value(int row, readstat_variable_t *source, readstat_value_t value, void *user) {
    (void)row;
    cli_labelled_file *file = user;
    size_t index = (size_t)readstat_variable_get_index(source);
    if (index >= file->variable_count) {
        return READSTAT_HANDLER_OK;
    }
    cli_variable *variable = &file->variables[index];
    cli_value *values =
        with_room(variable->values, variable->count, &variable->capacity, sizeof *values);
    if (!values) {
        return READSTAT_HANDLER_ABORT;
    }
    variable->values = values;
    cli_value *cell = &values[variable->count++];
    bool is_missing = readstat_value_is_missing(value, source);
    if (!variable->is_string) {
        cell->number = is_missing ? NAN : readstat_double_value(value);
        return READSTAT_HANDLER_OK;
    }
    const char *string = is_missing ? NULL : readstat_string_value(value);
    cell->string = string && *string ? strdup(string) : NULL;
    return outcome(cell->string || !string || !*string);
}

static int on_label(const char *set, readstat_value_t value, const char *text, void *user) {
    cli_labelled_file *file = user;
    bool is_string = readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING;
    const char *string = is_string ? readstat_string_value(value) : NULL;
    double number = is_string ? 0 : readstat_double_value(value);
    if (!set || !text || !*text || (is_string && !string) || isnan(number)) {
        return READSTAT_HANDLER_OK;
    }
    cli_label *labels =
        with_room(file->labels, file->label_count, &file->label_capacity, sizeof *labels);
    if (!labels) {
        return READSTAT_HANDLER_ABORT;
    }
    file->labels = labels;
    cli_label *label = &labels[file->label_count++];
    *label = (cli_label){strdup(set), strdup(text), string ? strdup(string) : NULL, number};
    return outcome(label->set && label->text && (!string || label->string));
}

static int compare_labels(const void *left, const void *right) {
    const cli_label *a = left, *b = right;
    int order = strcmp(a->set, b->set);
    order = order ? order : strcmp(a->string ? a->string : "", b->string ? b->string : "");
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

const char *cli_label_of(const cli_labelled_file *file, const cli_variable *variable,
                         cli_value value) {
    cli_label key = {.set = variable->label_set,
                     .string = variable->is_string ? value.string : NULL,
                     .number = variable->is_string ? 0 : value.number};
    const cli_label *found =
        key.set && file->labels
            ? bsearch(&key, file->labels, file->label_count, sizeof key, compare_labels)
            : NULL;
    return found ? found->text : NULL;
}

/* SAS keeps labels in a catalog: the file's namesake, or else formats.sas7bcat beside it. */
static readstat_error_t read_catalog(readstat_parser_t *parser, cli_labelled_file *file,
                                     const char *path) {
    const char *slash = strrchr(path, '/');
    char catalog[PATH_MAX];
    snprintf(catalog, sizeof catalog, "%.*s.sas7bcat", (int)(strrchr(path, '.') - path), path);
    if (access(catalog, F_OK) != 0) {
        snprintf(catalog, sizeof catalog, "%.*sformats.sas7bcat",
                 slash ? (int)(slash + 1 - path) : 0, path);
    }
    return access(catalog, F_OK) == 0 ? readstat_parse_sas7bcat(parser, catalog, file)
                                      : READSTAT_OK;
}

readstat_error_t cli_labelled_file_read(cli_labelled_file *file, const char *path,
                                        const char *encoding) {
    *file = (cli_labelled_file){.weight = -1};
    readstat_parser_t *parser = readstat_parser_init();
    if (!parser) {
        return READSTAT_ERROR_MALLOC;
    }
    readstat_set_variable_handler(parser, on_variable);
    readstat_set_fweight_handler(parser, on_weight);
    readstat_set_value_handler(parser, on_value);
    readstat_set_value_label_handler(parser, on_label);
    readstat_set_file_character_encoding(parser, encoding);
    const format *known = format_of(path);
    readstat_error_t error = known->parse(parser, path, file);
    if (!error && known->parse == readstat_parse_sas7bdat) {
        error = read_catalog(parser, file, path);
    }
    readstat_parser_free(parser);
    if (!error && file->labels) {
        qsort(file->labels, file->label_count, sizeof *file->labels, compare_labels);
    }
    for (size_t j = 1; !error && j < file->variable_count; j++) {
        error = file->variables[j].count == file->variables[0].count
                    ? READSTAT_OK
                    : READSTAT_ERROR_ROW_COUNT_MISMATCH;
    }
    return error == READSTAT_ERROR_USER_ABORT ? READSTAT_ERROR_MALLOC : error;
}

void cli_labelled_file_clear(cli_labelled_file *file) {
    for (size_t j = 0; j < file->variable_count; j++) {
        cli_variable *variable = &file->variables[j];
        for (size_t i = 0; variable->is_string && i < variable->count; i++) {
            free(variable->values[i].string);
        }
        free(variable->values);
        free(variable->name);
        free(variable->label_set);
    }
    for (size_t k = 0; k < file->label_count; k++) {
        free(file->labels[k].set);
        free(file->labels[k].text);
        free(file->labels[k].string);
    }
    free(file->variables);
    free(file->labels);
}
