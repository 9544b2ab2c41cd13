/* The public functions that make tables and data. */
#include "engine/data/data.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/characters.h"
#include "data/declared.h"
#include "data/limits.h"
#include "data/read/files.h"
#include "data/read/guess.h"
#include "engine/context.h"
#include "engine/options.h"

chd_status chd_table_new(chd_context *context, size_t rows, chd_table **table) {
    *table = chd_table_named("the table", rows);
    if (*table) {
        (*table)->is_declared = true;
    }
    return chd_finish(&context->reporter, *table ? CHD_OK : CHD_ERROR_MEMORY);
}

chd_status chd_table_set_source(chd_context *context, chd_table *table, const char *source) {
    char *copy = strdup(source);
    if (copy) {
        chd_make_printable(copy);
        free(table->source);
        table->source = copy;
        table->is_declared = false;
    }
    return chd_finish(&context->reporter, copy ? CHD_OK : CHD_ERROR_MEMORY);
}

chd_status chd_table_add_numbers(chd_context *context, chd_table *table, const char *name,
                                 const double *values) {
    return chd_finish(&context->reporter,
                      chd_declare_numbers(&context->reporter, table, name, values));
}

chd_status chd_table_add_labels(chd_context *context, chd_table *table, const char *name,
                                const char *const *labels) {
    return chd_finish(&context->reporter,
                      chd_declare_labels(&context->reporter, table, name, labels));
}

chd_status chd_table_add_factor(chd_context *context, chd_table *table, const char *name,
                                const int *codes, const char *const *levels, size_t level_count,
                                bool is_ordered) {
    return chd_finish(&context->reporter, chd_declare_factor(&context->reporter, table, name, codes,
                                                             levels, level_count, is_ordered));
}

/* The option's name and values as one string, which the caller frees. */
static char *statement_of(const chd_context *context, const chd_option *option) {
    chd_text text = {0};
    const char *value = NULL;
    chd_text_add_string(&text, option->name);
    for (size_t i = 0;
         (value = option->kind == CHD_OPTION_REPEATED ? chd_option_item(context, option->name, i)
                  : i                                 ? NULL
                                                      : chd_option_text(context, option->name));
         i++) {
        chd_text_add(&text, " %zu:%s", strlen(value), value);
    }
    return chd_text_take(&text);
}

/* Adds to `record` how the options for making data stand, or else checks those given against the
 * data's record. */
static chd_status visit_options(chd_context *context, const chd_data *data,
                                chd_dictionary *record) {
    const chd_option_group *groups[] = {&chd_file_options, &chd_column_options,
                                        &chd_adjust_options};
    chd_status status = CHD_OK;
    for (size_t g = 0; g < CHD_COUNT_OF(groups); g++) {
        for (size_t i = 0; i < groups[g]->count && !status; i++) {
            const chd_option *option = &groups[g]->options[i];
            if (!chd_option_given(context, option->name) && !(record && option->fallback)) {
                continue;
            }
            char *statement = statement_of(context, option);
            if (!statement || record) {
                status = statement ? chd_dictionary_add(record, statement) : CHD_ERROR_MEMORY;
            } else if (chd_dictionary_index(&data->applied, statement) < 0) {
                status =
                    CHD_FAIL(&context->reporter, CHD_ERROR_OPTION,
                             "--%s was set after the data were made; set it before", option->name);
            }
            free(statement);
        }
    }
    return status;
}

chd_status chd_check_data_options(chd_context *context, const chd_data *data) {
    return visit_options(context, data, NULL);
}

/* A pipe has no readers but its owner. */
static chd_readers readers_of(const char *path) {
    struct stat file = {0};
    (void)(strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file));
    return chd_readers_of(&file);
}

/* From the table, or if that is NULL the path. `n` is that of a covariance matrix, or 0. */
static chd_status make_data(chd_context *context, const char *path, const chd_table *table,
                            double n, chd_data **data) {
    chd_reporter *reporter = &context->reporter;
    chd_data_options options;
    *data = NULL;
    chd_text_close(&context->notes);
    chd_status status = chd_read_data_options(
        context, table ? n > 0 ? CHD_SOURCE_COVARIANCE : CHD_SOURCE_TABLE : CHD_SOURCE_FILE,
        &options);
    options.settings.matrix_n = n > 0 ? n : options.settings.matrix_n;
    if (!status) {
        status = table ? chd_data_of_declared(reporter, &options.settings, table,
                                              table->is_declared ? NULL : chd_guess_dates, data)
                       : chd_data_of_file(reporter, &options.settings, path, data);
    }
    if (!status) {
        (*data)->readers = path ? readers_of(path) : (chd_readers){0};
        (*data)->notes = context->notes;
        context->notes = (chd_text){0};
        status = (*data)->notes.error ? CHD_ERROR_MEMORY
                                      : visit_options(context, *data, &(*data)->applied);
    }
    if (status) {
        chd_data_free(*data);
        *data = NULL;
    }
    free(options.lists);
    return chd_finish(reporter, status);
}

chd_status chd_data_read(chd_context *context, const char *path, chd_data **data) {
    return make_data(context, path, NULL, 0, data);
}

chd_status chd_data_new(chd_context *context, const chd_table *table, chd_data **data) {
    return make_data(context, NULL, table, 0, data);
}

chd_status chd_data_from_covariance(chd_context *context, size_t variables,
                                    const char *const *names, const double *covariance, double n,
                                    chd_data **data) {
    chd_reporter *reporter = &context->reporter;
    *data = NULL;
    if (!(n >= CHD_MIN_SAMPLE && n <= CHD_LARGEST_SAMPLE) || !covariance) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "a covariance matrix needs its entries, and a sample size from 3 to 1e15");
    }
    chd_table *table = chd_table_named("the matrix", variables);
    chd_status status = table ? CHD_OK : CHD_ERROR_MEMORY;
    for (size_t j = 0; j < variables && !status; j++) {
        status = chd_declare_numbers(reporter, table, names ? names[j] : CHD_FORMAT("V%zu", j + 1),
                                     covariance + j * variables);
    }
    status = status ? status : make_data(context, NULL, table, n, data);
    chd_table_free(table);
    return chd_finish(reporter, status);
}
