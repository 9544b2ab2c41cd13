/* A file of groups. It may cover more variables than the data have, as one list of sectors serves
 * many sets of stocks. */
#include <stdlib.h>

#include "base/characters.h"
#include "base/suggestion.h"
#include "data/read/naming.h"
#include "data/read/spelling.h"
#include "data/read/stated.h"
#include "data/read/titles.h"

enum {
    GROUPS_COMPARED = 256 /* far more than a picture has colours for */
};

typedef struct groups_file {
    const char *noun; /* "group" or "label" */
    chd_naming naming;
    const char *source;
    chd_records records; /* never opened for rows in memory */
    chd_dictionary names;
    int *of_variable;
    size_t column, group_column; /* the fields of the variable and of its group */
    size_t width;                /* how many a row may fill */
    size_t known;
    chd_text *unknown, *alike;
    chd_text *hint; /* for the first unknown name */
} groups_file;

static bool are_groups(const groups_file *file) {
    return strcmp(file->noun, "group") == 0;
}

static int variable_in(const groups_file *file, size_t field) {
    const chd_records *records = &file->records;
    return field < records->count
               ? chd_dictionary_index(&file->naming.names, chd_field_text(records, field))
               : -1;
}

static chd_status assign(groups_file *file, int variable, const char *name) {
    int group = chd_dictionary_index(&file->names, name), before = file->of_variable[variable];
    if (before >= 0 && before != group) {
        return CHD_FAIL(
            file->naming.reporter, CHD_ERROR_DATA, "%s: %s is already %s %s; list it only once",
            file->records.count ? CHD_RECORD_PLACE(&file->records) : file->source,
            CHD_QUOTE(file->naming.names.words[variable]),
            are_groups(file) ? "in the group" : "labelled", CHD_QUOTE(file->names.words[before]));
    }
    for (int k = 0; group < 0 && k < file->names.count && k < GROUPS_COMPARED; k++) {
        if (chd_compare_loosely(name, file->names.words[k]) == 0) {
            chd_text_add_item(file->alike, CHD_FORMAT("%s and %s", CHD_QUOTE(file->names.words[k]),
                                                      CHD_QUOTE(name)));
        }
    }
    file->of_variable[variable] = group >= 0 ? group : file->names.count;
    return group >= 0 ? CHD_OK : chd_dictionary_add(&file->names, name);
}

/* A no-break space cannot be told from a space in a legend. */
static const char *with_plain_spaces(chd_text *plain, const char *name) {
    static const char no_break[] = "\u00a0";
    for (const char *at = NULL; (at = strstr(name, no_break)); name = at + strlen(no_break)) {
        chd_text_add(plain, "%.*s ", (int)(at - name), name);
    }
    return plain->length ? chd_text_add_string(plain, name) : name;
}

static chd_status take_entry(groups_file *file, const char *name, const char *group) {
    const chd_naming *naming = &file->naming;
    int variable = chd_dictionary_index(&naming->names, name);
    if (variable < 0) {
        if (file->unknown->items == 0 && file->hint->length == 0) {
            chd_text_add_suggestion(file->hint, name, naming->names.words,
                                    (size_t)naming->data->count);
        }
        if (!chd_why_left_out(naming->data, name)) {
            chd_text_add_quoted_item(file->unknown, name);
        }
        return CHD_OK;
    }
    file->known++;
    return *group ? assign(file, variable, with_plain_spaces(CHD_SHORT_TEXT, group)) : CHD_OK;
}

static chd_status read_row(groups_file *file) {
    const chd_records *records = &file->records;
    if (records->count <= file->column || records->count <= file->group_column ||
        chd_records_reach(records) > file->width) {
        return CHD_FAIL(file->naming.reporter, CHD_ERROR_DATA,
                        "%s: %s is not a variable and its %s; write two fields, and quote one "
                        "that holds the separator",
                        CHD_RECORD_PLACE(records), CHD_QUOTE_RECORD(records), file->noun);
    }
    const char *group = chd_field_text(records, file->group_column);
    bool is_missing =
        strcmp(group, "NA") == 0 || strcmp(group, "#N/A") == 0 || chd_is_error_cell(group);
    return take_entry(file, chd_field_text(records, file->column), is_missing ? "" : group);
}

static chd_status read_rows(groups_file *file) {
    chd_records *records = &file->records;
    chd_table_start start;
    chd_status status = chd_find_table(records, &start);
    if (status || (status = chd_skip_titles(records, &start))) {
        return status;
    }
    file->width = records->count + start.lacks_corner;
    file->column = file->width > 2 && (start.lacks_corner || records->fields[0].length == 0);
    file->group_column = file->column + 1;
    size_t variable = chd_find_field(records, "variable"),
           group = chd_find_field(records, file->noun);
    if (variable < records->count && group < records->count) {
        file->column = variable + start.lacks_corner;
        file->group_column = group + start.lacks_corner;
    } else if (variable_in(file, 0) >= 0) { /* there is no header */
        file->column = 0;
        file->group_column = 1;
        status = read_row(file);
    }
    while (!status && !(status = chd_records_next(records)) && records->count > 0) {
        status = read_row(file);
    }
    return status;
}

static chd_status report(const groups_file *file) {
    chd_reporter *reporter = file->naming.reporter;
    const chd_data *data = file->naming.data;
    const char *source = file->source;
    if (file->known == 0) {
        return CHD_FAIL(
            reporter, CHD_ERROR_DATA, "%s names no variable of %s%s%s", source, data->source,
            file->records.lines.name
                ? CHD_FORMAT(" in its first column, where the second has the %ss", file->noun)
                : "",
            file->hint->bytes);
    }
    chd_text *alone = CHD_SHORT_TEXT;
    for (int j = 0; j < data->count; j++) {
        if (file->of_variable[j] < 0) {
            chd_text_add_quoted_item(alone, data->columns[j].name);
        }
    }
    if (file->unknown->items > 0) {
        chd_note(reporter, "%s names what the data do not have: %s%s", source,
                 chd_text_end_items(file->unknown),
                 alone->items > 0 && *file->hint->bytes ? file->hint->bytes : ".");
    }
    if (file->alike->items > 0 && are_groups(file)) {
        chd_warn(reporter, "%s has groups that are spelled almost alike, and were kept apart: %s.",
                 source, chd_text_end_items(file->alike));
    }
    if (alone->items > 0) {
        chd_note(reporter, "%s has no %s for %s.", source, file->noun, chd_text_end_items(alone));
    }
    return CHD_OK;
}

static chd_status read_entries(groups_file *file, chd_stated stated) {
    chd_status status = CHD_OK;
    if (stated.path) {
        status = chd_records_open_companion(&file->records, file->naming.reporter, stated.path,
                                            file->naming.data->encoding);
        file->source = file->records.lines.name;
        return status ? status : read_rows(file);
    }
    for (size_t i = 0; i < json_array_size(stated.rows) && !status; i++) {
        status = take_entry(file, chd_stated_field(stated, i, 0), chd_stated_field(stated, i, 1));
    }
    return status;
}

static chd_status read_stated(chd_reporter *reporter, const chd_data *data, chd_stated stated,
                              const char *noun, chd_groups *groups) {
    *groups = (chd_groups){.of_variable = malloc((size_t)data->count * sizeof(int))};
    if (!groups->of_variable) {
        return CHD_ERROR_MEMORY;
    }
    for (int j = 0; j < data->count; j++) {
        groups->of_variable[j] = -1;
    }
    bool are_labels = strcmp(noun, "label") == 0;
    groups_file file = {.noun = noun,
                        .source = are_labels ? CHD_SPELL(reporter, "--labels")
                                             : CHD_SPELL(reporter, "--groups"),
                        .of_variable = groups->of_variable,
                        .unknown = CHD_SHORT_TEXT,
                        .alike = CHD_SHORT_TEXT,
                        .hint = CHD_SHORT_TEXT};
    chd_status status = chd_naming_init(&file.naming, reporter, data);
    if (!status && !(status = read_entries(&file, stated))) {
        status = report(&file);
    }
    groups->names = file.names.words;
    groups->count = file.names.count;
    free(file.names.slots);
    chd_dictionary_clear(&file.naming.names);
    chd_records_close(&file.records);
    if (status) {
        chd_groups_clear(groups);
    }
    return status;
}

chd_status chd_groups_read(chd_reporter *reporter, const chd_data *data, chd_stated stated,
                           chd_groups *groups) {
    return read_stated(reporter, data, stated, "group", groups);
}

chd_status chd_labels_read(chd_reporter *reporter, const chd_data *data, chd_stated stated,
                           chd_groups *labels) {
    return read_stated(reporter, data, stated, "label", labels);
}

void chd_groups_clear(chd_groups *groups) {
    for (int k = 0; k < groups->count; k++) {
        free(groups->names[k]);
    }
    free(groups->names);
    free(groups->of_variable);
    *groups = (chd_groups){0};
}
