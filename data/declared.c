#include "data/declared.h"

#include <stdlib.h>

#include "base/characters.h"
#include "base/number.h"
#include "data/limits.h"

static bool is_text(const char *text) {
    return text && chd_is_utf8(text, strlen(text));
}

static chd_status check_column(chd_reporter *reporter, const chd_table *table, const char *name,
                               const void *cells) {
    if (!is_text(name) || !*name) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA, "column %d of the table needs a name in UTF-8",
                        table->count + 1);
    }
    return cells || table->rows == 0
               ? CHD_OK
               : CHD_FAIL(reporter, CHD_ERROR_DATA, "column %s is NULL; give it one value per row",
                          CHD_QUOTE(name));
}

/* Adds `cells` if they were filled without failure, and otherwise clears them. */
static chd_status finish_column(chd_reporter *reporter, chd_table *table, const char *name,
                                chd_cells *cells, chd_status status) {
    status = status ? status : chd_table_add(reporter, table, name, cells);
    chd_cells_clear(cells);
    return status;
}

chd_status chd_declare_numbers(chd_reporter *reporter, chd_table *table, const char *name,
                               const double *values) {
    chd_cells cells = {0};
    chd_status status = check_column(reporter, table, name, values);
    for (size_t i = 0; i < table->rows && !status; i++) {
        status = isinf(values[i])
                     ? CHD_FAIL(reporter, CHD_ERROR_DATA,
                                "row %zu of column %s is infinite; use NaN for a missing value",
                                i + 1, CHD_QUOTE(name))
                     : chd_cells_add_number(&cells, values[i]);
    }
    return finish_column(reporter, table, name, &cells, status);
}

/* The number serves --na and --type gaussian. */
static chd_status code_of(chd_cells *cells, const char *label, uint16_t *code) {
    return chd_cells_code_of(cells, label, chd_read_number(label, CHD_PLAIN_NOTATION), code);
}

chd_status chd_declare_labels(chd_reporter *reporter, chd_table *table, const char *name,
                              const char *const *labels) {
    chd_cells cells = {.is_declared_labels = true};
    chd_status status = check_column(reporter, table, name, labels);
    for (size_t i = 0; i < table->rows && !status; i++) {
        uint16_t code = CHD_MISSING_CODE;
        if (labels[i]) {
            status = is_text(labels[i]) ? code_of(&cells, labels[i], &code)
                                        : CHD_FAIL(reporter, CHD_ERROR_DATA,
                                                   "row %zu of column %s is not UTF-8 text", i + 1,
                                                   CHD_QUOTE(name));
        }
        status = status ? status : chd_cells_add_code(&cells, code);
    }
    return finish_column(reporter, table, name, &cells, status);
}

chd_status chd_declare_factor(chd_reporter *reporter, chd_table *table, const char *name,
                              const int *codes, const char *const *levels, size_t level_count,
                              bool is_ordered) {
    chd_cells cells = {.is_declared_labels = true, .is_factor = true, .is_ordered = is_ordered};
    chd_status status = check_column(reporter, table, name, codes);
    if (!status && level_count > CHD_MAX_LEVELS) {
        status = CHD_FAIL(reporter, CHD_ERROR_LIMIT,
                          "column %s has more than the limit of %d levels; leave it out",
                          CHD_QUOTE(name), CHD_MAX_LEVELS);
    }
    for (size_t k = 0; k < level_count && !status; k++) {
        status =
            levels && is_text(levels[k]) && chd_dictionary_index(&cells.labels, levels[k]) < 0
                ? code_of(&cells, levels[k], &(uint16_t){0})
                : CHD_FAIL(
                      reporter, CHD_ERROR_DATA,
                      "the level with code %zu in column %s needs a label of its own, in UTF-8", k,
                      CHD_QUOTE(name));
    }
    for (size_t i = 0; i < table->rows && !status; i++) {
        status =
            codes[i] < (int)level_count
                ? chd_cells_add_code(&cells, codes[i] < 0 ? CHD_MISSING_CODE : (uint16_t)codes[i])
                : CHD_FAIL(reporter, CHD_ERROR_DATA,
                           "row %zu of column %s has the code %d, but there are %zu levels; count "
                           "them from 0, and use a negative code for a missing value",
                           i + 1, CHD_QUOTE(name), codes[i], level_count);
    }
    return finish_column(reporter, table, name, &cells, status);
}

static chd_status copy_labels(const chd_table *table, const chd_cells *from,
                              const chd_missing_codes *missing, const char *name, chd_cells *to) {
    int count = from->labels.count;
    uint16_t *recoded = calloc((size_t)count + 1, sizeof *recoded);
    chd_status status = recoded ? CHD_OK : CHD_ERROR_MEMORY;
    for (int k = 0; k < count && !status; k++) {
        const char *label = from->labels.words[k];
        recoded[k] = CHD_MISSING_CODE;
        if (!chd_match_missing_code(missing, name, label, from->label_values[k]) &&
            !chd_table_misses_label(table, from, label)) {
            status = chd_cells_code_of(to, label, from->label_values[k], &recoded[k]);
        }
    }
    for (size_t i = 0; i < from->rows && !status; i++) {
        status = chd_cells_add_code(to, from->codes[i] < count ? recoded[from->codes[i]]
                                                               : from->codes[i]);
    }
    free(recoded);
    return status;
}

static chd_status copy_column(chd_reporter *reporter, const chd_cells *from,
                              const chd_missing_codes *missing, const char *name, chd_table *copy) {
    chd_cells to = {.has_overflowed = from->has_overflowed,
                    .is_declared_labels = from->is_declared_labels,
                    .is_factor = from->is_factor,
                    .is_ordered = from->is_ordered};
    chd_status status = from->codes ? copy_labels(copy, from, missing, name, &to) : CHD_OK;
    for (size_t i = 0; from->values && i < from->rows && !status; i++) {
        double value = from->values[i];
        status = chd_cells_add_number(&to, chd_is_missing_code(missing, name, value) ? NAN : value);
    }
    return finish_column(reporter, copy, name, &to, status);
}

/* Of the labels that a text file would take as missing and no option names, those that are missing
 * here too, or the others. Lists the variables that have one, and returns an example or NULL. */
static const char *find_missing_labels(const chd_table *table, const chd_missing_codes *stated,
                                       const chd_data *data, bool are_missing, chd_text *names) {
    const char *example = NULL;
    for (int v = 0; v < data->count; v++) {
        const char *name = data->columns[v].name;
        int j = chd_dictionary_index(&table->names, name);
        for (int k = 0; j >= 0 && k < table->columns[j].labels.count; k++) {
            const char *label = table->columns[j].labels.words[k];
            if (*label && chd_is_default_missing(label) &&
                chd_table_misses_label(table, &table->columns[j], label) == are_missing &&
                !chd_match_missing_code(stated, name, label, NAN)) {
                example = label;
                chd_text_add_quoted_item(names, name);
                break;
            }
        }
    }
    return example;
}

/* Such a label may be meant, or be left from reading a file, so either reading is told. */
static void tell_of_missing_labels(const chd_reporter *reporter, const chd_table *table,
                                   const chd_missing_codes *stated, const chd_data *data) {
    chd_text *missed = CHD_SHORT_TEXT, *kept = CHD_SHORT_TEXT;
    const char *example = find_missing_labels(table, stated, data, true, missed);
    if (example) {
        chd_note(reporter,
                 "Text such as %s in %s is a missing value, as in a text file. A factor, or "
                 "categorical column, would keep it as a level.",
                 CHD_QUOTE(example), chd_text_end_items(missed));
    }
    example = find_missing_labels(table, stated, data, false, kept);
    if (example) {
        chd_warn(reporter,
                 "A label such as %s is a level of %s, where in a text file it would be a missing "
                 "value. If it is one, give --na %s.",
                 CHD_QUOTE(example), chd_text_end_items(kept), CHD_QUOTE(example));
    }
}

chd_status chd_data_of_declared(chd_reporter *reporter, const chd_data_settings *settings,
                                const chd_table *table, chd_role_guesser *guess, chd_data **data) {
    chd_missing_codes missing = {0};
    chd_table *copy = chd_table_named(table->source, table->rows);
    double bytes = chd_table_bytes(table, table->columns, (size_t)table->count);
    chd_status status = copy ? chd_require_table_memory(reporter, settings->memory, "memory", bytes)
                             : CHD_ERROR_MEMORY;
    if (copy) {
        copy->is_declared = table->is_declared;
    }
    for (chd_strings na = settings->na; na && *na && !status; na++) {
        status = chd_missing_codes_add(&missing, *na, '.');
    }
    for (int j = 0; j < table->count && !status; j++) {
        status =
            copy_column(reporter, &table->columns[j], &missing, chd_table_name(table, j), copy);
        status = status ? status : chd_poll_preparation(reporter, j, table->rows);
    }
    status = status ? status
                    : chd_review_missing_codes(reporter, &missing, table->source, &table->names);
    status = status ? status : chd_prepare(reporter, settings, copy, guess, data);
    if (!status && !table->is_declared) {
        tell_of_missing_labels(reporter, table, &missing, *data);
    }
    chd_missing_codes_clear(&missing);
    chd_table_free(copy);
    return status;
}
