/* The columns of a report's members: filling and reading them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/report.h"

static const void *address_of(chd_strided values, size_t i) {
    return (const char *)values.first + i * values.stride;
}

static double number_of(chd_strided values, size_t i) {
    const void *value = address_of(values, i);
    switch (values.storage) {
    case CHD_STORED_DOUBLE:
        return *(const double *)value;
    case CHD_STORED_BOOL:
        return *(const bool *)value;
    case CHD_STORED_INT:
        return *(const int *)value;
    case CHD_STORED_UINT16:
        return *(const uint16_t *)value;
    case CHD_STORED_UNSIGNED:
        return *(const unsigned *)value;
    case CHD_STORED_LONG:
        return (double)*(const unsigned long *)value;
    case CHD_STORED_LONG_LONG:
        return (double)*(const unsigned long long *)value;
    default:
        return NAN;
    }
}

static chd_array_type type_of(const chd_column_style *style) {
    if (style->names) {
        return CHD_ARRAY_INDEX;
    }
    switch (style->values.storage) {
    case CHD_STORED_NOWHERE:
    case CHD_STORED_DOUBLE:
        return style->type;
    case CHD_STORED_BOOL:
        return CHD_ARRAY_TRUTH;
    case CHD_STORED_STRING:
        return CHD_ARRAY_STRING;
    default:
        return CHD_ARRAY_INTEGER;
    }
}

/* A column of strings takes `string`, and any other `number`. */
static void append(chd_report *report, chd_array *array, double number, const char *string) {
    size_t i = array->count;
    if (array->style.type == CHD_ARRAY_STRING) {
        char **strings =
            chd_report_grow(report, array->strings, sizeof *strings, i, &array->capacity);
        if (strings) {
            array->strings = strings;
            strings[i] = string ? strdup(string) : NULL;
            report->has_failed = string && !strings[i];
        }
    } else if (array->style.type == CHD_ARRAY_INDEX) {
        int *indices =
            chd_report_grow(report, array->indices, sizeof *indices, i, &array->capacity);
        if (indices) {
            array->indices = indices;
            indices[i] = number >= 0 ? (int)number : -1;
        }
    } else {
        double *numbers =
            chd_report_grow(report, array->numbers, sizeof *numbers, i, &array->capacity);
        if (numbers) {
            array->numbers = numbers;
            numbers[i] = number;
        }
    }
    array->count += !report->has_failed;
    array->rows = array->style.has_lists ? array->rows : array->count;
}

static void append_all(chd_report *report, chd_array *array, chd_strided values) {
    for (size_t i = 0; i < values.count; i++) {
        bool is_string = values.storage == CHD_STORED_STRING;
        append(report, array, number_of(values, i),
               is_string ? *(const char *const *)address_of(values, i) : NULL);
    }
}

/* Records that the list of `row` starts after the values so far. */
static void start_list(chd_report *report, chd_array *array, size_t row) {
    size_t *starts =
        chd_report_grow(report, array->starts, sizeof *starts, row, &array->starts_capacity);
    if (starts) {
        array->starts = starts;
        array->rows = row;
        starts[row] = array->count;
    }
}

void chd_add_column(chd_member *member, const chd_column_style *style) {
    chd_array *columns = !member ? NULL
                                 : chd_report_grow(member->report, member->columns, sizeof *columns,
                                                   member->column_count, &member->column_capacity);
    if (!columns) {
        return;
    }
    member->columns = columns;
    if (member->is_filling) {
        member->first_open = member->next = member->column_count;
    }
    chd_array *array = &columns[member->column_count++];
    *array = (chd_array){.style = *style};
    array->style.name = chd_report_copy(member->report, style->name);
    array->style.heading = chd_report_copy(member->report, style->heading);
    array->style.type = type_of(style);
    array->style.values = (chd_strided){0};
    member->is_filling = style->values.storage != CHD_STORED_NOWHERE;
    append_all(member->report, array, style->values);
    if (style->has_lists) {
        start_list(member->report, array, 0);
    }
}

static chd_array *open_column(chd_member *member) {
    if (!member || member->report->has_failed) {
        return NULL;
    }
    member->is_filling = true;
    return &member->columns[member->next];
}

static void advance(chd_member *member) {
    member->next = member->next + 1 < member->column_count ? member->next + 1 : member->first_open;
}

static void put(chd_member *member, double number, const char *string) {
    chd_array *array = open_column(member);
    if (array) {
        append(member->report, array, number, string);
    }
    if (array && !array->style.has_lists) {
        advance(member);
    }
}

void chd_put(chd_member *member, double value) {
    put(member, value, NULL);
}

void chd_put_string(chd_member *member, const char *value) {
    put(member, NAN, value);
}

void chd_put_list(chd_member *member, chd_strided values) {
    chd_array *array = open_column(member);
    if (array) {
        append_all(member->report, array, values);
        start_list(member->report, array, array->rows + 1);
        advance(member);
    }
}

void chd_end_list(chd_member *member) {
    chd_put_list(member, (chd_strided){0});
}

void chd_drop_rows(chd_member *member) {
    for (size_t c = 0; member && c < member->column_count; c++) {
        chd_array *array = &member->columns[c];
        for (size_t i = 0; array->strings && i < array->count; i++) {
            free(array->strings[i]);
        }
        array->rows = array->count = 0;
    }
}

static void put_entry(chd_member *matrix, size_t row, size_t column, double value) {
    chd_put(matrix, (double)row);
    chd_put(matrix, (double)column);
    chd_put(matrix, value);
}

/* The diagonal is listed even where it is zero, so that the entries name every variable. */
chd_member *chd_add_symmetric(chd_report *report, const char *name, const chd_member *pairs,
                              chd_strided values, chd_strided diagonal) {
    if (chd_report_status(report)) {
        return NULL;
    }
    const chd_array *from = &pairs->columns[0], *to = &pairs->columns[1];
    const chd_names *names = from->style.names;
    chd_member *matrix = chd_add_member(
        report, &(chd_member_style){name, .kind = CHD_MEMBER_MATRIX, .not_in_json = true});
    CHD_COLUMN(matrix, "row", .names = names);
    CHD_COLUMN(matrix, "column", .names = names);
    CHD_COLUMN(matrix, "value");
    for (size_t u = 0, e = 0; u < names->count; u++) {
        put_entry(matrix, u, u, number_of(diagonal, u));
        for (; e < from->count && from->indices[e] == (int)u; e++) {
            put_entry(matrix, u, to->indices[e], number_of(values, e));
        }
    }
    return matrix;
}

const chd_array *chd_column_named(const chd_member *member, const char *name) {
    for (size_t c = 0; member && name && c < member->column_count; c++) {
        if (member->columns[c].style.name && strcmp(member->columns[c].style.name, name) == 0) {
            return &member->columns[c];
        }
    }
    return NULL;
}

size_t chd_row_count(const chd_member *member) {
    return member && member->column_count ? member->columns[member->column_count - 1].rows : 0;
}

double chd_number_at(const chd_array *array, size_t i) {
    return array && array->numbers && i < array->count ? array->numbers[i] : NAN;
}

const char *chd_string_at(const chd_array *array, size_t i) {
    if (!array || i >= array->count) {
        return NULL;
    }
    if (array->indices) {
        return array->indices[i] < 0 ? NULL : array->style.names->words[array->indices[i]];
    }
    return array->strings ? array->strings[i] : NULL;
}

bool chd_is_missing_at(const chd_array *array, size_t i) {
    return isnan(chd_number_at(array, i)) && !chd_string_at(array, i);
}
