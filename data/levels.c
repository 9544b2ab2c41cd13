/* The levels of discrete columns. They are sorted, so that they do not depend on the rows' order:
 * numbers by value, then text, then missing values. A factor's keep the order that it came with. */
#include <stdlib.h>

#include "base/characters.h"
#include "data/label_order.h"
#include "data/prepare.h"

/* Columns to warn of, each with its evidence. */
typedef struct warnings {
    chd_text *alike, *merged, *named_as_label, *unused;
} warnings;

static int compare_loosely(const void *left, const void *right) {
    const chd_coded_label *a = left, *b = right;
    int order = chd_compare_loosely(a->label, b->label);
    return order ? order : strcmp(a->label, b->label);
}

static void list_pair(chd_text *list, const chd_coded_label pair[2], const chd_column *column) {
    chd_text_add_item(list, CHD_FORMAT("%s and %s in %s", CHD_QUOTE(pair[0].label),
                                       CHD_QUOTE(pair[1].label), CHD_QUOTE(column->name)));
}

static void find_warnings(const chd_column *column, chd_coded_label *levels, size_t count,
                          warnings *found) {
    bool is_named_as_label = false;
    qsort(levels, count, sizeof *levels, compare_loosely);
    for (size_t k = 0; k < count; k++) {
        bool is_text = isnan(levels[k].value);
        is_named_as_label |= is_text && strcmp(levels[k].label, column->name) == 0;
        if (k > 0 && is_text && chd_compare_loosely(levels[k - 1].label, levels[k].label) == 0) {
            list_pair(found->alike, &levels[k - 1], column);
        }
    }
    if (is_named_as_label) {
        chd_text_add_quoted_item(found->named_as_label, column->name);
    }
}

/* Codes such as 01 and 1 may be meant to differ. The levels are in order of value. */
static void find_merged(const chd_column *column, const chd_coded_label *levels, size_t count,
                        warnings *found) {
    for (size_t k = 1; k < count; k++) {
        if (levels[k].value == levels[k - 1].value) {
            list_pair(found->merged, &levels[k - 1], column);
        }
    }
}

static chd_status add_label(chd_column *column, const char *label) {
    return (column->labels[column->levels++] = strdup(label)) ? CHD_OK : CHD_ERROR_MEMORY;
}

/* `recoded` has a place for each label and a last one for missing values. It comes in saying which
 * are in use, and goes out with their levels. Spellings of one number, as 1 and 1.0, share a level.
 */
static chd_status number_levels(const chd_cells *cells, chd_column *column, uint16_t *recoded,
                                chd_coded_label *levels, size_t *count) {
    int labels = cells->labels.count;
    for (int k = 0; k < labels; k++) {
        double value = cells->is_declared_labels ? NAN : cells->label_values[k];
        levels[*count] = (chd_coded_label){cells->labels.words[k], value, k};
        *count += recoded[k];
    }
    if (!cells->is_factor) {
        qsort(levels, *count, sizeof *levels, chd_compare_labels);
    }
    chd_status status = CHD_OK;
    for (size_t k = 0; k < *count && !status; k++) {
        if (k == 0 || levels[k].value != levels[k - 1].value) {
            status = add_label(column, levels[k].label);
        }
        recoded[levels[k].code] = (uint16_t)(column->levels - 1);
    }
    if (recoded[labels] && !status) {
        recoded[labels] = (uint16_t)column->levels;
        status = add_label(column, CHD_MISSING_LABEL);
    }
    return status;
}

static chd_status make_column(const chd_preparation *work, chd_cells *cells, chd_column *column,
                              warnings *found) {
    size_t labels = (size_t)cells->labels.count, rows = 0, count = 0;
    uint16_t *codes = column->codes = cells->codes;
    cells->codes = NULL;
    column->is_ordered = cells->is_ordered;
    uint16_t *recoded = calloc(labels + 1, sizeof *recoded);
    chd_coded_label *levels = malloc((labels + 1) * sizeof *levels);
    column->labels = calloc(labels + 1, sizeof *column->labels);
    chd_status status = recoded && levels && column->labels ? CHD_OK : CHD_ERROR_MEMORY;
    bool keeps_missing = work->settings->missing == CHD_MISSING_KEEP;
    for (size_t i = 0; i < cells->rows && !status; i++) {
        if (work->is_kept[i]) {
            uint16_t code = codes[i] < labels ? codes[i] : (uint16_t)labels;
            recoded[codes[rows++] = code] = code < labels || !keeps_missing;
        }
    }
    if (!status && !(status = number_levels(cells, column, recoded, levels, &count))) {
        for (size_t i = 0; i < rows; i++) {
            codes[i] = keeps_missing && codes[i] == labels ? CHD_MISSING_CODE : recoded[codes[i]];
        }
        find_merged(column, levels, count, found);
        if (!work->stated[cells - work->table->columns] && !cells->is_factor) {
            find_warnings(column, levels, count, found);
        }
        if (count < labels) {
            chd_text_add_quoted_item(found->unused, column->name);
        }
    }
    free(recoded);
    free(levels);
    return status;
}

static chd_status report(const chd_preparation *work, const warnings *found) {
    chd_reporter *reporter = work->reporter;
    if (found->unused->items > 0) {
        chd_note(reporter, "Some labels of %s are in no row that is used, so they are not levels.",
                 chd_text_end_items(found->unused));
    }
    if (found->merged->items > 0) {
        chd_warn(reporter,
                 "Labels that spell the same number were made one level: %s. If they differ, put a "
                 "letter before them.",
                 chd_text_end_items(found->merged));
    }
    if (found->alike->items > 0) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s has labels that differ only in case, spaces, accents or a full stop: "
                        "%s. If they mean the same, spell them the same; if not, give --type "
                        "COLUMN=discrete",
                        work->table->source, chd_text_end_items(found->alike));
    }
    /* One column may well be named for a level, as 'smoker' is. */
    size_t named = found->named_as_label->items;
    const char *cure =
        work->table->line_runs
            ? CHD_SPELL(reporter, "If the file has no header, use --no-header")
            : "If the names are really the first row of data, read the data again without a header";
    if (named > 1 && 2 * named > (size_t)work->data->count) {
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "%s: the name of the column is also one of its labels in %s. %s; otherwise "
                        "give --type COLUMN=discrete",
                        work->table->source, chd_text_end_items(found->named_as_label), cure);
    }
    if (named > 0) {
        chd_warn(reporter, "The name of the column is also one of its labels in %s. %s.",
                 chd_text_end_items(found->named_as_label), cure);
    }
    return CHD_OK;
}

chd_status chd_make_levels(chd_preparation *work) {
    warnings found = {CHD_SHORT_TEXT, CHD_SHORT_TEXT, CHD_SHORT_TEXT, CHD_SHORT_TEXT};
    chd_column *column = work->data->columns;
    chd_status status = CHD_OK;
    for (int j = 0; j < work->table->count && !status;
         column += chd_is_variable(work->roles[j++])) {
        if (work->roles[j] == CHD_ROLE_DISCRETE &&
            !(status = make_column(work, &work->table->columns[j], column, &found))) {
            status = chd_poll_preparation(work->reporter, j, work->table->rows);
        }
    }
    return status ? status : report(work, &found);
}
