/* What a job runs on: a table, data or a model. */
#include <math.h>

#include "binding.h"

/* It lasts until the next vmaxset, or the end of the .Call. */
static const char **c_strings(SEXP strings) {
    const char **texts = (const char **)R_alloc(XLENGTH(strings) + 1, sizeof *texts);
    for (R_xlen_t i = 0; i < XLENGTH(strings); i++) {
        texts[i] = string_at(strings, i);
    }
    return texts;
}

static chd_status add_column(const session *run, const char *name, SEXP column) {
    if (TYPEOF(column) == REALSXP) {
        return chd_table_add_numbers(run->context, run->table, name, REAL(column));
    }
    if (TYPEOF(column) == STRSXP) {
        return chd_table_add_labels(run->context, run->table, name, c_strings(column));
    }
    const int *from_one = INTEGER(column);
    int *codes = (int *)R_alloc(XLENGTH(column) + 1, sizeof *codes);
    for (R_xlen_t i = 0; i < XLENGTH(column); i++) {
        codes[i] = from_one[i] == NA_INTEGER ? -1 : from_one[i] - 1;
    }
    SEXP levels = Rf_getAttrib(column, R_LevelsSymbol);
    return chd_table_add_factor(run->context, run->table, name, codes, c_strings(levels),
                                XLENGTH(levels), Rf_inherits(column, "ordered"));
}

/* `columns` is a named list of one or more doubles, strings and factors, all of one length. */
SEXP input_table(SEXP handle, SEXP columns, SEXP source) {
    session *run = session_enter(handle, R_NilValue);
    SEXP names = PROTECT(Rf_getAttrib(columns, R_NamesSymbol));
    session_check(run, chd_table_new(run->context, XLENGTH(VECTOR_ELT(columns, 0)), &run->table));
    session_check(run, chd_table_set_source(run->context, run->table, string_at(source, 0)));
    for (R_xlen_t j = 0; j < XLENGTH(columns); j++) {
        const void *scratch = vmaxget();
        session_check(run, add_column(run, string_at(names, j), VECTOR_ELT(columns, j)));
        vmaxset(scratch);
        R_CheckUserInterrupt();
    }
    UNPROTECT(1);
    return R_NilValue;
}

/* The cells, and a matrix of cross products that is never larger than they are. */
static void count_data(session *run) {
    double variables = (double)chd_data_variables(run->data);
    double rows = fmax((double)chd_data_rows(run->data), variables);
    session_add_bytes(run, 16 * variables * rows);
}

/* From the file at `path`, or if that is NULL from the session's table, which is then let go. */
SEXP input_data(SEXP handle, SEXP path, SEXP progress) {
    session *run = session_enter(handle, progress);
    session_check(run, Rf_isNull(path)
                           ? chd_data_new(run->context, run->table, &run->data)
                           : chd_data_read(run->context, string_at(path, 0), &run->data));
    chd_table_free(run->table);
    run->table = NULL;
    count_data(run);
    return R_NilValue;
}

SEXP input_covariance(SEXP handle, SEXP covariance, SEXP names, SEXP n, SEXP progress) {
    session *run = session_enter(handle, progress);
    session_check(run, chd_data_from_covariance(run->context, XLENGTH(names), c_strings(names),
                                                REAL(covariance), Rf_asReal(n), &run->data));
    count_data(run);
    return R_NilValue;
}

SEXP input_model(SEXP handle, SEXP text) {
    session *run = session_enter(handle, R_NilValue);
    session_check(run, chd_model_from_text(run->context, string_at(text, 0), &run->model));
    session_add_bytes(run, 2.0 * LENGTH(STRING_ELT(text, 0)));
    return R_NilValue;
}

/* Returns the model's text. */
SEXP input_model_file(SEXP handle, SEXP path) {
    session *run = session_enter(handle, R_NilValue);
    session_check(run, chd_model_read(run->context, string_at(path, 0), &run->model));
    session_check(run, chd_model_text(run->context, run->model, &run->text));
    return Rf_ScalarString(r_string(run->text));
}
