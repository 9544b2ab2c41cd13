/* A result's members as R's vectors, lists, data frames and matrices. It knows no job. */
#include <limits.h>
#include <math.h>

#include "binding.h"

static SEXP strings_of(const char *const *texts, size_t count) {
    SEXP strings = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
    for (size_t i = 0; i < count; i++) {
        SET_STRING_ELT(strings, (R_xlen_t)i, r_string(texts[i]));
    }
    UNPROTECT(1);
    return strings;
}

static SEXP labels_of(const chd_array *array) {
    size_t count = 0;
    const char *const *labels = chd_array_labels(array, &count);
    return strings_of(labels, count);
}

static void set_attribute(SEXP object, SEXP name, SEXP value) {
    Rf_setAttrib(object, name, PROTECT(value));
    UNPROTECT(1);
}

/* As with length(), a whole number too large for an integer is a double. */
static SEXP numbers_of(const chd_array *array, size_t first, size_t count) {
    const double *values = chd_array_numbers(array);
    SEXP numbers = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)count));
    double *to = REAL(numbers), largest = 0;
    for (size_t i = 0; i < count; i++) {
        to[i] = isnan(values[first + i]) ? NA_REAL : values[first + i];
        largest = fabs(to[i]) > largest ? fabs(to[i]) : largest;
    }
    chd_array_type type = chd_array_type_of(array);
    if (type == CHD_ARRAY_TRUTH || (type == CHD_ARRAY_INTEGER && largest <= INT_MAX)) {
        numbers = Rf_coerceVector(numbers, type == CHD_ARRAY_TRUTH ? LGLSXP : INTSXP);
    }
    UNPROTECT(1);
    return numbers;
}

/* Indices come as the names that they stand for. */
static SEXP values_of(const chd_array *array, size_t first, size_t count) {
    if (chd_array_type_of(array) == CHD_ARRAY_STRING) {
        return strings_of(count ? chd_array_strings(array) + first : NULL, count);
    }
    if (chd_array_type_of(array) != CHD_ARRAY_INDEX) {
        return numbers_of(array, first, count);
    }
    const char *const *labels = chd_array_labels(array, &(size_t){0});
    const int *indices = chd_array_indices(array);
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
    for (size_t i = 0; i < count; i++) {
        int index = indices[first + i];
        SET_STRING_ELT(names, (R_xlen_t)i, r_string(index < 0 ? NULL : labels[index]));
    }
    UNPROTECT(1);
    return names;
}

static SEXP factor_of(const chd_array *array) {
    const int *indices = chd_array_indices(array);
    SEXP factor = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)chd_array_length(array)));
    int *codes = INTEGER(factor);
    for (R_xlen_t i = 0; i < XLENGTH(factor); i++) {
        codes[i] = indices[i] < 0 ? NA_INTEGER : indices[i] + 1;
    }
    set_attribute(factor, R_LevelsSymbol, labels_of(array));
    set_attribute(factor, R_ClassSymbol, Rf_mkString("factor"));
    UNPROTECT(1);
    return factor;
}

static SEXP cell_of(const chd_array *array, size_t row) {
    const size_t *starts = chd_array_starts(array);
    size_t count = starts ? starts[row + 1] - starts[row] : 1, width = chd_array_width(array);
    SEXP values = values_of(array, starts ? starts[row] : row, count);
    if (width == 0) {
        return values;
    }
    PROTECT(values);
    SEXP matrix = PROTECT(Rf_allocMatrix(TYPEOF(values), (int)(count / width), (int)width));
    if (count > 0) {
        Rf_copyMatrix(matrix, values, TRUE);
    }
    UNPROTECT(2);
    return matrix;
}

static SEXP column_of(const chd_array *array, size_t rows) {
    if (!chd_array_starts(array)) {
        return values_of(array, 0, chd_array_length(array));
    }
    SEXP cells = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)rows));
    for (size_t row = 0; row < rows; row++) {
        SET_VECTOR_ELT(cells, (R_xlen_t)row, cell_of(array, row));
    }
    UNPROTECT(1);
    return cells;
}

/* A record is a plain list of its cells, and anything else a data frame. */
static SEXP list_of(const chd_member *member, bool has_factors) {
    bool is_record = chd_member_kind_of(member) == CHD_MEMBER_RECORD;
    size_t rows = chd_member_rows(member);
    R_xlen_t count = 0;
    while ((rows > 0 || !is_record) && chd_member_column_at(member, count)) {
        count++;
    }
    SEXP list = PROTECT(Rf_allocVector(VECSXP, count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t j = 0; j < count; j++) {
        const chd_array *array = chd_member_column_at(member, j);
        bool is_factor = has_factors && chd_array_type_of(array) == CHD_ARRAY_INDEX;
        SET_STRING_ELT(names, j, r_string(chd_array_name(array)));
        SET_VECTOR_ELT(list, j,
                       is_record   ? cell_of(array, 0)
                       : is_factor ? factor_of(array)
                                   : column_of(array, rows));
    }
    Rf_setAttrib(list, R_NamesSymbol, names);
    if (!is_record) {
        SEXP row_names = Rf_allocVector(INTSXP, rows > 0 ? 2 : 0); /* R's short form of 1:rows */
        if (rows > 0) {
            INTEGER(row_names)[0] = NA_INTEGER;
            INTEGER(row_names)[1] = -(int)rows;
        }
        set_attribute(list, R_RowNamesSymbol, row_names);
        set_attribute(list, R_ClassSymbol, Rf_mkString("data.frame"));
    }
    UNPROTECT(2);
    return list;
}

/* A symmetric one of over `max_dense` rows stays a frame of entries, marked for R to make sparse.
 */
static SEXP matrix_of(const chd_member *member, double max_dense) {
    SEXP names = PROTECT(Rf_allocVector(VECSXP, 2));
    int rows = LENGTH(SET_VECTOR_ELT(names, 0, labels_of(chd_member_column(member, "row"))));
    int columns = LENGTH(SET_VECTOR_ELT(names, 1, labels_of(chd_member_column(member, "column"))));
    SEXP matrix = NULL;
    if (rows > max_dense && chd_member_is_symmetric(member)) {
        matrix = PROTECT(list_of(member, true));
        set_attribute(matrix, R_ClassSymbol, Rf_mkString("chordata_entries"));
    } else {
        matrix = PROTECT(Rf_allocMatrix(REALSXP, rows, columns));
        if (chd_member_is_symmetric(member)) {
            chd_member_fill(member, REAL(matrix));
        } else if (XLENGTH(matrix) > 0) {
            SEXP by_row = PROTECT(Rf_allocVector(REALSXP, XLENGTH(matrix)));
            chd_member_fill(member, REAL(by_row));
            Rf_copyMatrix(matrix, by_row, TRUE);
            UNPROTECT(1);
        }
        Rf_setAttrib(matrix, R_DimNamesSymbol, names);
    }
    UNPROTECT(2);
    return matrix;
}

static SEXP object_of(const chd_member *member, double max_dense) {
    switch (chd_member_kind_of(member)) {
    case CHD_MEMBER_SCALAR:
        return cell_of(chd_member_column_at(member, 0), 0);
    case CHD_MEMBER_LIST:
        return column_of(chd_member_column_at(member, 0), chd_member_rows(member));
    case CHD_MEMBER_MATRIX:
        return matrix_of(member, max_dense);
    default:
        return list_of(member, false);
    }
}

SEXP members_of_result(SEXP handle, SEXP max_dense) {
    session *run = session_enter(handle, R_NilValue);
    R_xlen_t count = 0;
    while (chd_result_member_at(run->result, count)) {
        count++;
    }
    SEXP members = PROTECT(Rf_allocVector(VECSXP, count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++) {
        const chd_member *member = chd_result_member_at(run->result, i);
        SET_STRING_ELT(names, i, r_string(chd_member_name(member)));
        SET_VECTOR_ELT(members, i, object_of(member, Rf_asReal(max_dense)));
    }
    Rf_setAttrib(members, R_NamesSymbol, names);
    UNPROTECT(2);
    return members;
}

/* The rows of a simulation, as a data frame of numbers and factors. */
SEXP members_draw_rows(SEXP handle, SEXP progress) {
    session *run = session_enter(handle, progress);
    session_check(run, chd_result_rows(run->context, run->result, &run->rows));
    SEXP frame = list_of(chd_result_member(run->rows, "data"), true);
    chd_result_free(run->rows);
    run->rows = NULL;
    return frame;
}
