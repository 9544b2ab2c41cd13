/* The levels of discrete columns. They are sorted, so that they do not depend on the rows' order:
 * numbers by value, then text, then gaps. */
#include <stdlib.h>

#include "base/characters.h"
#include "data/prepare.h"
#include "engine/options.h"

enum {
    MANY_LEVELS = 50
};

typedef struct level {
    const char *label;
    double value; /* NaN for text */
    int code;     /* in the table */
} level;

/* Columns to warn of, each with its evidence. */
typedef struct doubts {
    chd_listing alike, merged, named_as_label, fine, unused;
} doubts;

static int compare_levels(const void *left, const void *right) {
    const level *a = left, *b = right;
    int order = isnan(a->value) || isnan(b->value) ? !!isnan(a->value) - !!isnan(b->value)
                                                   : (a->value > b->value) - (a->value < b->value);
    return order ? order : strcmp(a->label, b->label);
}

static int compare_loosely(const void *left, const void *right) {
    const level *a = left, *b = right;
    int order = chd_compare_loosely(a->label, b->label);
    return order ? order : strcmp(a->label, b->label);
}

static void list_pair(chd_listing *listing, const level pair[2], const chd_column *column) {
    chd_list(listing, chd_snippet_of("%s and %s in %s", chd_quote(pair[0].label).text,
                                     chd_quote(pair[1].label).text, chd_quote(column->name).text)
                          .text);
}

static void find_doubts(const chd_column *column, size_t rows, level *levels, size_t count,
                        doubts *found) {
    bool is_named_as_label = false;
    qsort(levels, count, sizeof *levels, compare_loosely);
    for (size_t k = 0; k < count; k++) {
        bool is_text = isnan(levels[k].value);
        is_named_as_label |= is_text && strcmp(levels[k].label, column->name) == 0;
        if (k > 0 && is_text && chd_compare_loosely(levels[k - 1].label, levels[k].label) == 0) {
            list_pair(&found->alike, &levels[k - 1], column);
        }
    }
    if (is_named_as_label) {
        chd_list_name(&found->named_as_label, column->name);
    }
    if (column->levels > MANY_LEVELS && 10 * (size_t)column->levels > rows) {
        chd_list(&found->fine,
                 chd_snippet_of("%s (%d)", chd_quote(column->name).text, column->levels).text);
    }
}

/* Codes such as 01 and 1 may be meant to differ. The levels are in order of value. */
static void find_merged(const chd_column *column, const level *levels, size_t count,
                        doubts *found) {
    for (size_t k = 1; k < count; k++) {
        if (levels[k].value == levels[k - 1].value) {
            list_pair(&found->merged, &levels[k - 1], column);
        }
    }
}

static chd_status add_label(chd_column *column, const char *label) {
    return (column->labels[column->levels++] = strdup(label)) ? CHD_OK : CHD_ERROR_MEMORY;
}

/* `recoded` has a place for each label and a last one for gaps. It comes in saying which are in
 * use, and goes out with their levels. Spellings of one number, as 1 and 1.0, share a level. */
static chd_status number_levels(const chd_cells *cells, chd_column *column, uint16_t *recoded,
                                level *levels, size_t *count) {
    int labels = cells->labels.count;
    for (int k = 0; k < labels; k++) {
        double value = cells->is_declared_labels ? NAN : cells->label_values[k];
        levels[*count] = (level){cells->labels.words[k], value, k};
        *count += recoded[k];
    }
    qsort(levels, *count, sizeof *levels, compare_levels);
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
                              doubts *found) {
    size_t labels = (size_t)cells->labels.count, rows = 0, count = 0;
    uint16_t *codes = column->codes = cells->codes;
    cells->codes = NULL;
    uint16_t *recoded = calloc(labels + 1, sizeof *recoded);
    level *levels = malloc((labels + 1) * sizeof *levels);
    column->labels = calloc(labels + 1, sizeof *column->labels);
    chd_status status = recoded && levels && column->labels ? CHD_OK : CHD_ERROR_MEMORY;
    bool keeps_missing = chd_option_is(work->context, "missing", "em");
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
        find_doubts(column, work->data->layout == CHD_LAYOUT_COUNTS ? (size_t)work->data->n : rows,
                    levels, count, found);
        if (count < labels) {
            chd_list_name(&found->unused, column->name);
        }
    }
    free(recoded);
    free(levels);
    return status;
}

static void report(const chd_context *context, const doubts *found) {
    if (found->unused.count > 0) {
        chd_note(&context->reporter,
                 "Some labels of %s are in no row that is used, so they are not levels.",
                 chd_listed(&found->unused).text);
    }
    if (found->alike.count > 0) {
        chd_warn(&context->reporter,
                 "Labels that differ only in case, spaces, accents or a full stop were kept apart: "
                 "%s. If they mean the same, spell them the same.",
                 chd_listed(&found->alike).text);
    }
    if (found->merged.count > 0) {
        chd_warn(&context->reporter,
                 "Labels that spell the same number were made one level: %s. If they differ, put a "
                 "letter before them.",
                 chd_listed(&found->merged).text);
    }
    if (found->named_as_label.count > 0) {
        chd_warn(&context->reporter,
                 "The name of the column is also one of its labels in %s. If the file has no "
                 "header, use --no-header.",
                 chd_listed(&found->named_as_label).text);
    }
    if (found->fine.count > 0) {
        chd_warn(&context->reporter,
                 "There are few rows to each level of %s. Leave an identifier out with --exclude, "
                 "or cut a measurement into levels with --bins.",
                 chd_listed(&found->fine).text);
    }
}

chd_status chd_make_levels(chd_preparation *work) {
    doubts found = {0};
    chd_column *column = work->data->columns;
    for (int j = 0; j < work->table->count; column += chd_is_variable(work->roles[j++])) {
        if (work->roles[j] == CHD_ROLE_DISCRETE &&
            make_column(work, &work->table->columns[j], column, &found) != CHD_OK) {
            return CHD_ERROR_MEMORY;
        }
    }
    report(work->context, &found);
    return CHD_OK;
}
