/* Describing and setting options. */
#include "binding.h"

static const char *describe(const char *job, size_t index, chd_field field) {
    return job ? chd_describe_job_option(job, index, field) : chd_describe_option(index, field);
}

/* Those of a job, or all if it is NULL, as a list of columns. */
SEXP options_describe(SEXP job) {
    static const chd_field fields[] = {CHD_FIELD_NAME,     CHD_FIELD_GROUP,   CHD_FIELD_KIND,
                                       CHD_FIELD_ARGUMENT, CHD_FIELD_DEFAULT, CHD_FIELD_HELP};
    const char *titles[] = {"name", "topic", "kind", "value", "default", "help", ""};
    const char *name = Rf_isNull(job) ? NULL : string_at(job, 0);
    R_xlen_t count = 0;
    while (describe(name, count, CHD_FIELD_NAME)) {
        count++;
    }
    SEXP columns = PROTECT(Rf_mkNamed(VECSXP, titles));
    for (R_xlen_t j = 0; j < XLENGTH(columns); j++) {
        SEXP column = SET_VECTOR_ELT(columns, j, Rf_allocVector(STRSXP, count));
        for (R_xlen_t i = 0; i < count; i++) {
            SET_STRING_ELT(column, i, r_string(describe(name, i, fields[j])));
        }
    }
    UNPROTECT(1);
    return columns;
}

/* NULL restores the default. */
SEXP options_set(SEXP handle, SEXP name, SEXP values) {
    session *run = session_enter(handle, R_NilValue);
    if (Rf_isNull(values)) {
        session_check(run, chd_set(run->context, string_at(name, 0), NULL));
    }
    for (R_xlen_t i = 0; i < Rf_xlength(values); i++) {
        session_check(run, chd_set(run->context, string_at(name, 0), string_at(values, i)));
    }
    return R_NilValue;
}

SEXP options_add_edges(SEXP handle, SEXP name, SEXP from, SEXP to) {
    session *run = session_enter(handle, R_NilValue);
    for (R_xlen_t i = 0; i < XLENGTH(from); i++) {
        session_check(run, chd_add_edge(run->context, string_at(name, 0), string_at(from, i),
                                        string_at(to, i)));
    }
    return R_NilValue;
}

SEXP options_add_entries(SEXP handle, SEXP name, SEXP variables, SEXP texts) {
    session *run = session_enter(handle, R_NilValue);
    for (R_xlen_t i = 0; i < XLENGTH(variables); i++) {
        session_check(run, chd_add_entry(run->context, string_at(name, 0), string_at(variables, i),
                                         string_at(texts, i)));
    }
    return R_NilValue;
}

SEXP options_add_positions(SEXP handle, SEXP variables, SEXP x, SEXP y) {
    session *run = session_enter(handle, R_NilValue);
    for (R_xlen_t i = 0; i < XLENGTH(variables); i++) {
        session_check(
            run, chd_add_position(run->context, string_at(variables, i), REAL(x)[i], REAL(y)[i]));
    }
    return R_NilValue;
}

SEXP options_check(SEXP handle, SEXP job) {
    session *run = session_enter(handle, R_NilValue);
    session_check(run, chd_check_job(run->context, string_at(job, 0), NULL));
    return R_NilValue;
}
