/* Matching a header to known columns. A variable without a field is unknown in every row, which is
 * a fair question to ask, but gives answers without meaning if the field is there by another name.
 */
#include <stdlib.h>

#include "base/shell_word.h"
#include "base/suggestion.h"
#include "data/read/matched_rows.h"

static int count_observed(const chd_known_columns *known) {
    return known->variables - known->factors;
}

static chd_status match_names(chd_matched_rows *rows) {
    const chd_known_columns *known = rows->settings.known;
    const char *weights = rows->settings.reading->weights;
    for (int j = 0; j < known->count; j++) {
        rows->fields[j] = -1;
    }
    for (size_t field = 0; field < rows->width; field++) {
        const char *name = rows->names[field];
        bool is_weight = weights && strcmp(name, weights) == 0;
        int j = is_weight ? -1 : chd_dictionary_index(&known->names, name);
        j = rows->columns[field] = j >= count_observed(known) && j < known->variables ? -1 : j;
        int *found = is_weight ? &rows->weight_field : j >= 0 ? &rows->fields[j] : &(int){-1};
        if (*found >= 0) {
            return CHD_FAIL(rows->reporter, CHD_ERROR_DATA,
                            "%s has two columns named %s; rename one", rows->name, CHD_QUOTE(name));
        }
        *found = (int)field;
    }
    if (weights && rows->weight_field < 0) {
        return CHD_FAIL(
            rows->reporter, CHD_ERROR_OPTION, "--%s names %s, which is not a column of %s%s",
            rows->settings.reading->weights_are_counts ? "counts" : "weights", CHD_QUOTE(weights),
            rows->name, CHD_SUGGEST(weights, rows->names, rows->width));
    }
    for (int j = known->variables; j < known->count; j++) {
        const char *name = known->names.words[j];
        if (rows->fields[j] < 0) {
            return CHD_FAIL(rows->reporter, CHD_ERROR_DATA, "%s lacks the model's covariate %s%s",
                            rows->name, CHD_QUOTE(name),
                            CHD_SUGGEST(name, rows->names, rows->width));
        }
    }
    return CHD_OK;
}

static bool is_unused(const chd_matched_rows *rows, size_t field) {
    return *rows->names[field] && (int)field != rows->weight_field && rows->columns[field] < 0;
}

/* Adds a name without its case, spaces and punctuation, which exporting programs change. */
static const char *add_folded(chd_text *text, const char *name) {
    for (; *name; name++) {
        unsigned char letter =
            (unsigned char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        if (letter >= 0x80 || (letter >= 'a' && letter <= 'z') ||
            (letter >= '0' && letter <= '9')) {
            chd_text_add_bytes(text, (const char *)&letter, 1);
        }
    }
    return text->bytes;
}

static chd_status refuse_respelt_names(const chd_matched_rows *rows) {
    const chd_known_columns *known = rows->settings.known;
    chd_dictionary absent = {0};
    int *variables = calloc((size_t)known->variables, sizeof *variables); /* of those words */
    chd_status status = variables ? CHD_OK : CHD_ERROR_MEMORY;
    for (int v = 0; !status && v < count_observed(known); v++) {
        const char *word =
            rows->fields[v] < 0 ? add_folded(CHD_SHORT_TEXT, known->names.words[v]) : "";
        if (*word && chd_dictionary_index(&absent, word) < 0) {
            variables[absent.count] = v;
            status = chd_dictionary_add(&absent, word);
        }
    }
    for (size_t field = 0; !status && field < rows->width; field++) {
        int word =
            is_unused(rows, field)
                ? chd_dictionary_index(&absent, add_folded(CHD_SHORT_TEXT, rows->names[field]))
                : -1;
        if (word >= 0) {
            status = CHD_FAIL(
                rows->reporter, CHD_ERROR_DATA,
                "%s has a column %s, where the model has %s; names must be spelt as in the model, "
                "case and all, so rename it, or remove it if it is another variable",
                rows->name, CHD_QUOTE(rows->names[field]),
                CHD_QUOTE(known->names.words[variables[word]]));
        }
    }
    chd_dictionary_clear(&absent);
    free(variables);
    return status;
}

/* Most predictors may be absent, but not while most of the header goes unused. */
static chd_status refuse_other_header(const chd_matched_rows *rows, chd_text *absent,
                                      chd_text *unused) {
    const chd_match_settings *settings = &rows->settings;
    int target = settings->target;
    size_t matched = (size_t)(settings->known->count - settings->known->factors - rows->absent -
                              (target >= 0 && target < count_observed(settings->known)));
    bool has_target = target >= 0 && rows->fields[target] >= 0;
    if (matched == 0 && (!has_target || (rows->absent > 0 && !settings->is_series))) {
        return CHD_FAIL(
            rows->reporter, CHD_ERROR_DATA,
            "%s has none of the model's variables%s, such as %s; check its %s", rows->name,
            has_target ? " but the target" : "",
            CHD_QUOTE(settings->known->names.words[target == 0 && rows->absent > 0]),
            settings->table && !rows->transposed
                ? "column names"
                : CHD_SPELL(rows->reporter, "header, --separator, --no-header and --transpose"));
    }
    if (absent->items > matched && unused->items > matched) {
        return CHD_FAIL(rows->reporter, CHD_ERROR_DATA,
                        "%s lacks most of the model's variables, %s, and has %s instead; spell the "
                        "names as in the model, or remove those columns to predict from the rest",
                        rows->name, chd_text_end_items(absent), chd_text_end_items(unused));
    }
    return CHD_OK;
}

chd_status chd_match_header(chd_matched_rows *rows) {
    const chd_known_columns *known = rows->settings.known;
    chd_text *absent = CHD_SHORT_TEXT, *unused = CHD_SHORT_TEXT;
    const char *counts = NULL;
    chd_status status = match_names(rows);
    for (int v = 0; !status && v < count_observed(known); v++) {
        if (rows->fields[v] < 0 && v != rows->settings.target) {
            chd_text_add_quoted_item(absent, known->names.words[v]);
            rows->absent++;
        }
    }
    for (size_t field = 0; !status && field < rows->width; field++) {
        if (is_unused(rows, field)) {
            chd_text_add_quoted_item(unused, rows->names[field]);
            counts = chd_is_name_of_counts(rows->names[field]) ? rows->names[field] : counts;
        }
    }
    status = status ? status : refuse_respelt_names(rows);
    status = status ? status : refuse_other_header(rows, absent, unused);
    if (!status && unused->items > 0) {
        chd_note(rows->reporter, "Ignored %s, which the model does not have.",
                 chd_text_end_items(unused));
    }
    if (!status && counts && rows->weight_field < 0) {
        chd_warn(rows->reporter,
                 "Each row counts once. If %s is a contingency table, give --counts %s.",
                 rows->name, CHD_SHELL_WORD("%s", counts));
    }
    if (!status && absent->items > 0) {
        chd_warn(rows->reporter,
                 "%s lacks the model's %s, taken as unknown in every row. Columns are matched by "
                 "their exact names.",
                 rows->name, chd_text_end_items(absent));
    }
    return status;
}
