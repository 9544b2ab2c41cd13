/* The public functions that read a result. */
#include <math.h>
#include <string.h>

#include "engine/result.h"

/* ---- As its JSON reads ---- */

static const chd_member *json_member(const chd_result *result, const char *name) {
    const chd_member *member = chd_find_member(result->report, name);
    return member && !member->style.not_in_json ? member : NULL;
}

static const chd_array *scalar(const chd_result *result, const char *key) {
    const chd_member *member = json_member(result, key);
    return member && member->style.kind == CHD_MEMBER_SCALAR ? member->columns : NULL;
}

/* With no key the items are the values themselves, as in a list of names. */
static const chd_array *items(const chd_result *result, const char *list, const char *key) {
    const chd_member *member = json_member(result, list);
    if (!member || member->style.kind != (key ? CHD_MEMBER_TABLE : CHD_MEMBER_LIST)) {
        return NULL;
    }
    const chd_array *array = key ? chd_column_named(member, key) : member->columns;
    return array && !array->starts && !array->style.not_in_json ? array : NULL;
}

static double finite_at(const chd_array *array, size_t i) {
    return isfinite(chd_number_at(array, i)) ? chd_number_at(array, i) : NAN;
}

double chd_result_number(const chd_result *result, const char *key) {
    return finite_at(scalar(result, key), 0);
}

const char *chd_result_string(const chd_result *result, const char *key) {
    return chd_string_at(scalar(result, key), 0);
}

size_t chd_result_length(const chd_result *result, const char *list) {
    const chd_member *member = json_member(result, list);
    chd_member_kind kind = chd_member_kind_of(member);
    return kind == CHD_MEMBER_LIST || kind == CHD_MEMBER_TABLE ? chd_row_count(member) : 0;
}

double chd_result_item_number(const chd_result *result, const char *list, size_t index,
                              const char *key) {
    return finite_at(items(result, list, key), index);
}

const char *chd_result_item_string(const chd_result *result, const char *list, size_t index,
                                   const char *key) {
    return chd_string_at(items(result, list, key), index);
}

/* ---- As members ---- */

const chd_member *chd_result_member_at(const chd_result *result, size_t index) {
    return result && index < result->report->count ? result->report->members[index] : NULL;
}

const chd_member *chd_result_member(const chd_result *result, const char *name) {
    return result ? chd_find_member(result->report, name) : NULL;
}

const char *chd_member_name(const chd_member *member) {
    return member ? member->style.name : NULL;
}

chd_member_kind chd_member_kind_of(const chd_member *member) {
    return member ? member->style.kind : CHD_MEMBER_SCALAR;
}

size_t chd_member_rows(const chd_member *member) {
    return chd_row_count(member);
}

/* Columns without names are the summary's alone. */
const chd_array *chd_member_column_at(const chd_member *member, size_t index) {
    for (size_t c = 0; member && c < member->column_count; c++) {
        if (member->columns[c].style.name && index-- == 0) {
            return &member->columns[c];
        }
    }
    return NULL;
}

const chd_array *chd_member_column(const chd_member *member, const char *name) {
    return chd_column_named(member, name);
}

bool chd_member_is_symmetric(const chd_member *matrix) {
    return matrix && matrix->style.kind == CHD_MEMBER_MATRIX;
}

void chd_member_fill(const chd_member *matrix, double *values) {
    if (!matrix || matrix->style.kind != CHD_MEMBER_MATRIX) {
        return;
    }
    const chd_array *rows = &matrix->columns[0], *columns = &matrix->columns[1];
    size_t width = columns->style.names->count;
    memset(values, 0, rows->style.names->count * width * sizeof *values);
    for (size_t i = 0; i < rows->count; i++) {
        size_t row = rows->indices[i], column = columns->indices[i];
        values[row * width + column] = matrix->columns[2].numbers[i];
        values[column * width + row] = matrix->columns[2].numbers[i];
    }
}

const char *chd_array_name(const chd_array *array) {
    return array ? array->style.name : NULL;
}

chd_array_type chd_array_type_of(const chd_array *array) {
    return array ? array->style.type : CHD_ARRAY_NUMBER;
}

size_t chd_array_length(const chd_array *array) {
    return array ? array->count : 0;
}

const double *chd_array_numbers(const chd_array *array) {
    return array ? array->numbers : NULL;
}

const char *const *chd_array_strings(const chd_array *array) {
    return array ? (const char *const *)array->strings : NULL;
}

const int *chd_array_indices(const chd_array *array) {
    return array ? array->indices : NULL;
}

const char *const *chd_array_labels(const chd_array *array, size_t *count) {
    const chd_names *names = array ? array->style.names : NULL;
    *count = names ? names->count : 0;
    return names ? names->words : NULL;
}

const size_t *chd_array_starts(const chd_array *array) {
    return array ? array->starts : NULL;
}

size_t chd_array_width(const chd_array *array) {
    return array ? array->style.width : 0;
}
