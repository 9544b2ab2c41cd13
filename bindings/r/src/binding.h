/* The bridge between R and the library. The R code checks every argument and passes its strings as
 * UTF-8, so these functions check none. */
#ifndef CHORDATA_R_BINDING_H
#define CHORDATA_R_BINDING_H

#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include <chordata.h>

/* One run of one job. It owns all that the library hands out, and an external pointer owns it, so R
 * may jump out of any function here without a leak. */
typedef struct session {
    chd_context *context;
    chd_table *table;
    chd_data *data;
    chd_model *model;
    chd_result *result, *rows;
    char *text;    /* an output on its way to R */
    double bytes;  /* about how much all that takes */
    SEXP progress; /* a function, borrowed for one call into the library; or R_NilValue */
    SEXP jump;     /* where R was going when a callback stopped it; the pointer protects it */
    bool is_jumping;
    double polled_at; /* in seconds */
} session;

/* ---- session.c ---- */

SEXP session_open(void);
SEXP session_close(SEXP handle);
SEXP session_count(void);
SEXP session_run(SEXP handle, SEXP job, SEXP path, SEXP progress);

/* Comes before each call into the library, and session_check after it. That resumes any jump which
 * a callback held back, and otherwise raises any failure as an R error. */
session *session_enter(SEXP handle, SEXP progress);
void session_check(session *run, chd_status status);

/* Passes notes on to R, as is done unless another callback is set. */
void session_relay_notes(session *run);

/* Counts memory that R's collector cannot see. */
void session_add_bytes(session *run, double bytes);

/* ---- options.c ---- */

SEXP options_describe(SEXP job);
SEXP options_set(SEXP handle, SEXP name, SEXP values);
SEXP options_add_edges(SEXP handle, SEXP name, SEXP from, SEXP to);
SEXP options_add_entries(SEXP handle, SEXP name, SEXP variables, SEXP texts);
SEXP options_add_positions(SEXP handle, SEXP variables, SEXP x, SEXP y);
SEXP options_check(SEXP handle, SEXP job);

/* ---- inputs.c ---- */

SEXP input_table(SEXP handle, SEXP columns, SEXP source);
SEXP input_data(SEXP handle, SEXP path, SEXP progress);
SEXP input_covariance(SEXP handle, SEXP covariance, SEXP names, SEXP n, SEXP progress);
SEXP input_model(SEXP handle, SEXP text);
SEXP input_model_file(SEXP handle, SEXP path);

/* ---- members.c ---- */

SEXP members_of_result(SEXP handle, SEXP max_dense);
SEXP members_draw_rows(SEXP handle, SEXP progress);

/* ---- outputs.c ---- */

void outputs_register(DllInfo *library);
SEXP outputs_of_job(SEXP job);
SEXP outputs_defer(SEXP handle, SEXP names);
SEXP outputs_write(SEXP handle, SEXP text, SEXP path, SEXP is_private);

/* ---- blas.c ---- */

void host_blas_find(void);
int host_blas_threads(void);
void host_blas_set_threads(int threads);

static inline const char *string_at(SEXP strings, R_xlen_t index) {
    SEXP string = STRING_ELT(strings, index);
    return string == NA_STRING ? NULL : CHAR(string);
}

static inline SEXP r_string(const char *text) {
    return text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING;
}

#endif
