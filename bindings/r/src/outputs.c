/* Outputs such as the summary, the model and the report, rendered when they are first read.
 *
 * Rendering them all would take longer than a small job, yet a saved result must have them all. So
 * each is an ALTREP character vector that holds the session. It has no serialised state of its own,
 * so R reads it in order to save it, and it comes back as a plain vector. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "binding.h"

#include <R_ext/Altrep.h>

/* The vector's elements. Either the text or the failure is NA. */
enum {
    PART_TEXT,
    PART_FAILURE,
    PART_NOTES, /* one to a line */
    PART_COUNT
};

enum {
    NOTES_SIZE = 4096
};

static R_altrep_class_t deferred_output;

static void keep_note(void *user, bool is_warning, const char *text) {
    (void)is_warning;
    char *notes = user;
    size_t used = strlen(notes);
    if (used + strlen(text) + 2 <= NOTES_SIZE) {
        snprintf(notes + used, NOTES_SIZE - used, "%s%s", used ? "\n" : "", text);
    }
}

/* An output that a result cannot have must not keep it from being saved, so that failure is kept
 * as a value. An interrupt or a lack of memory is raised, and the next reading tries again. */
static SEXP render(SEXP handle, const char *name) {
    session *run = session_enter(handle, R_NilValue);
    char notes[NOTES_SIZE] = "";
    free(run->text);
    run->text = NULL;
    chd_on_note(run->context, keep_note, notes);
    chd_status status = chd_result_text(run->context, run->result, name, &run->text);
    session_relay_notes(run);
    session_check(run, status == CHD_ERROR_MEMORY ? status : CHD_OK);

    SEXP parts = PROTECT(Rf_allocVector(STRSXP, PART_COUNT));
    SET_STRING_ELT(parts, PART_TEXT, r_string(run->text));
    SET_STRING_ELT(parts, PART_FAILURE, r_string(status ? chd_message(run->context) : NULL));
    SET_STRING_ELT(parts, PART_NOTES, r_string(*notes ? notes : NULL));
    free(run->text);
    run->text = NULL;
    UNPROTECT(1);
    return parts;
}

/* The first datum is the pair of the session and the output's name, and the second the parts. */
static SEXP parts_of(SEXP output) {
    if (Rf_isNull(R_altrep_data2(output))) {
        SEXP source = R_altrep_data1(output);
        R_set_altrep_data2(output, render(CAR(source), CHAR(CADR(source))));
        R_set_altrep_data1(output, R_NilValue);
    }
    return R_altrep_data2(output);
}

static R_xlen_t part_count(SEXP output) {
    (void)output;
    return PART_COUNT;
}

static SEXP part_at(SEXP output, R_xlen_t index) {
    return STRING_ELT(parts_of(output), index);
}

static void set_part(SEXP output, R_xlen_t index, SEXP value) {
    SET_STRING_ELT(parts_of(output), index, value);
}

static void *all_parts(SEXP output, Rboolean is_writable) {
    (void)is_writable; /* R writes strings only through set_part */
    union {
        const void *readable;
        void *any;
    } parts = {DATAPTR_RO(parts_of(output))};
    return parts.any;
}

void outputs_register(DllInfo *library) {
    deferred_output = R_make_altstring_class("deferred_output", "chordata", library);
    R_set_altrep_Length_method(deferred_output, part_count);
    R_set_altvec_Dataptr_method(deferred_output, all_parts);
    R_set_altstring_Elt_method(deferred_output, part_at);
    R_set_altstring_Set_elt_method(deferred_output, set_part);
}

SEXP outputs_of_job(SEXP job) {
    R_xlen_t count = 0;
    while (chd_describe_job_output(string_at(job, 0), count, CHD_FIELD_NAME)) {
        count++;
    }
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t i = 0; i < count; i++) {
        SET_STRING_ELT(names, i,
                       r_string(chd_describe_job_output(string_at(job, 0), i, CHD_FIELD_NAME)));
    }
    UNPROTECT(1);
    return names;
}

/* A named list of outputs. The session stays open until all are rendered or collected. */
SEXP outputs_defer(SEXP handle, SEXP names) {
    SEXP outputs = PROTECT(Rf_allocVector(VECSXP, XLENGTH(names)));
    for (R_xlen_t i = 0; i < XLENGTH(names); i++) {
        SEXP source = PROTECT(Rf_list2(handle, STRING_ELT(names, i)));
        SET_VECTOR_ELT(outputs, i, R_new_altrep(deferred_output, source, R_NilValue));
        UNPROTECT(1);
    }
    Rf_setAttrib(outputs, R_NamesSymbol, names);
    UNPROTECT(1);
    return outputs;
}

SEXP outputs_write(SEXP handle, SEXP text, SEXP path, SEXP is_private) {
    session *run = session_enter(handle, R_NilValue);
    session_check(run, chd_write_text(run->context, string_at(text, 0), string_at(path, 0),
                                      Rf_asLogical(is_private)));
    return R_NilValue;
}
