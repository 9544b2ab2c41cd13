/* --levels: the order of the labels of some columns, or of all that have no other labels. */
#include <stdlib.h>
#include <string.h>

#include "base/characters.h"
#include "base/number.h"
#include "data/column_names.h"
#include "data/polychoric.h"
#include "data/prepare.h"
#include "data/recode.h"

typedef struct scale {
    char *text; /* owned; the labels point into it */
    const char *labels[CHD_MAX_ORDINAL_LEVELS];
    int count;
} scale;

/* Labels that hold commas are separated by '|'. */
static chd_status split_labels(chd_reporter *reporter, const char *list, scale *order) {
    char separator = strchr(list, '|') ? '|' : ',';
    if (!(order->text = strdup(list))) {
        return CHD_ERROR_MEMORY;
    }
    for (char *next = order->text; next;) {
        char *label = next;
        if ((next = strchr(label, separator))) {
            *next++ = '\0';
        }
        bool is_new = *label && order->count < CHD_MAX_ORDINAL_LEVELS;
        for (int k = 0; k < order->count && is_new; k++) {
            is_new = chd_compare_loosely(order->labels[k], label) != 0;
        }
        if (!is_new || (!next && order->count == 0)) {
            return CHD_FAIL(reporter, CHD_ERROR_OPTION,
                            "--levels takes 2 to %d different labels from lowest to highest, as in "
                            "low,medium,high or A,B=low,medium,high, not %s",
                            CHD_MAX_ORDINAL_LEVELS, CHD_QUOTE(list));
        }
        order->labels[order->count++] = label;
    }
    return CHD_OK;
}

/* Returns a label that the scale lacks, or that is a second spelling of one; or else NULL. */
static const char *place_labels(const scale *order, const chd_column *column, double *places) {
    bool is_taken[CHD_MAX_ORDINAL_LEVELS] = {0};
    for (int k = 0; k < column->levels; k++) {
        int place = 0;
        while (place < order->count &&
               chd_compare_loosely(order->labels[place], column->labels[k]) != 0) {
            place++;
        }
        if (place == order->count || is_taken[place]) {
            return column->labels[k];
        }
        is_taken[place] = true;
        places[k] = place + 1;
    }
    return NULL;
}

static bool has_only_these_numbers(const scale *order, const double *numbers, int count) {
    int found = 0;
    for (int k = 0; k < count; k++) {
        for (int j = 0; j < order->count; j++) {
            found += chd_compare_loosely(order->labels[j], chd_numeral_of(numbers[k]).text) == 0;
        }
    }
    return count > 0 && found == count;
}

static chd_status apply_scale(chd_preparation *work, const scale *order, bool is_named,
                              chd_column *column) {
    size_t rows = work->data->rows;
    double places[CHD_MAX_ORDINAL_LEVELS];
    if (column->values) {
        int count = chd_distinct_numbers(column, rows, order->count, places);
        if (!has_only_these_numbers(order, places, count)) {
            return is_named ? CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                                       "--levels does not list all the numbers in %s; add the "
                                       "rest, or give --na if they stand for missing values",
                                       CHD_QUOTE(column->name))
                            : CHD_OK;
        }
        if (chd_order_numbers(column, places, count) || chd_make_categories(column, rows)) {
            return CHD_ERROR_MEMORY;
        }
    }
    const char *stray = place_labels(order, column, places);
    if (stray && is_named) {
        return CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                        "--levels has no place for %s, which is in %s; add it, or give --na if it "
                        "stands for a missing value",
                        CHD_QUOTE(stray), CHD_QUOTE(column->name));
    }
    return stray ? CHD_OK : chd_order_labels(column, rows, places);
}

/* Marks the columns before the first '='. Labels may hold that sign too, so it is one of theirs if
 * it follows no name. */
static chd_status mark_named(chd_preparation *work, const char **statement, bool *marks) {
    const char *equals = strchr(*statement, '=');
    if (!equals || equals == *statement || strchr("<> ", equals[-1])) {
        return CHD_OK;
    }
    chd_column_names names = {work->reporter, "levels", work->table->source, &work->table->names};
    chd_status status = chd_mark_list(names, *statement, (size_t)(equals - *statement), marks);
    *statement = equals + 1;
    return status;
}

static chd_status apply_statement(chd_preparation *work, const char *statement, bool *marks) {
    if (*statement && !statement[strspn(statement, "0123456789")]) {
        /* A program may have set it for a simulation, on the context that now reads the rows. */
        chd_note(work->reporter,
                 "--levels %s has no effect here: a count is for simulate, and data take a list of "
                 "labels.",
                 statement);
        return CHD_OK;
    }
    const char *list = statement;
    scale order = {0};
    chd_status status = mark_named(work, &list, marks);
    status = status ? status : split_labels(work->reporter, list, &order);
    chd_column *column = work->data->columns;
    int ordered = 0;
    for (int j = 0; j < work->table->count && !status;
         column += chd_is_variable(work->roles[j++])) {
        bool is_free = work->stated[j] != CHD_TYPE_GAUSSIAN && work->stated[j] != CHD_TYPE_DISCRETE;
        if (chd_is_variable(work->roles[j]) && !chd_is_ordinal(column) &&
            (list == statement ? is_free : marks[j])) {
            status = apply_scale(work, &order, marks[j], column);
            ordered += chd_is_ordinal(column);
            work->stated[j] = chd_is_ordinal(column) ? CHD_TYPE_ORDINAL : work->stated[j];
        }
    }
    free(order.text);
    return status || ordered
               ? status
               : CHD_FAIL(work->reporter, CHD_ERROR_OPTION,
                          "--levels %s fits no column that is left to order; list every label "
                          "that the columns have, or name them as in A,B=low,medium,high",
                          CHD_QUOTE(statement));
}

chd_status chd_apply_levels(chd_preparation *work) {
    chd_status status = CHD_OK;
    for (chd_strings levels = work->settings->levels; levels && *levels && !status; levels++) {
        bool *marks = calloc((size_t)work->table->count, sizeof *marks);
        status = marks ? apply_statement(work, *levels, marks) : CHD_ERROR_MEMORY;
        free(marks);
    }
    return status;
}
