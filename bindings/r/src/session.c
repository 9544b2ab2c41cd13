/* A session's life, and the callbacks through which the library reaches R. */
#include <setjmp.h>
#include <stdlib.h>
#include <time.h>

#include "binding.h"

static const double seconds_between_polls = 0.05;

/* R collects when its own heap fills, which results that are small to R may never make it do. */
static const double bytes_between_collections = 256e6, bytes_of_any_session = 64e3;
static double bytes_held, bytes_after_collection;
static int open_sessions;

/* ---- Calling R from inside the library, through which nothing may jump ---- */

typedef struct event {
    session *run;
    const char *text;
    bool is_warning;
    double done, best_score;
} event;

static void come_back(void *place, Rboolean is_jumping) {
    if (is_jumping) {
        longjmp(*(jmp_buf *)place, 1);
    }
}

/* An error, an interrupt or an exiting handler ends here, until session_check sends it on. */
static void call_guarded(SEXP (*function)(void *), event *what) {
    jmp_buf place;
    if (what->run->is_jumping) {
        return;
    }
    if (setjmp(place)) {
        what->run->is_jumping = true;
        return;
    }
    R_UnwindProtect(function, what, come_back, &place, what->run->jump);
}

/* Calls a function of the package with a number and a text. */
static void call_package(const char *function, int number, const char *text) {
    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("chordata"))));
    SEXP first = PROTECT(Rf_ScalarInteger(number));
    SEXP second = PROTECT(Rf_ScalarString(r_string(text)));
    Rf_eval(PROTECT(Rf_lang3(Rf_install(function), first, second)), package);
    UNPROTECT(5);
}

static SEXP signal_note(void *user) {
    const event *note = user;
    call_package("signal_note", note->is_warning, note->text);
    return R_NilValue;
}

static SEXP poll_r(void *user) {
    const event *step = user;
    if (step->run->progress != R_NilValue) {
        SEXP stage = PROTECT(Rf_ScalarString(r_string(step->text)));
        SEXP done = PROTECT(Rf_ScalarReal(ISNAN(step->done) ? NA_REAL : step->done));
        SEXP score = PROTECT(Rf_ScalarReal(ISNAN(step->best_score) ? NA_REAL : step->best_score));
        Rf_eval(PROTECT(Rf_lang4(step->run->progress, stage, done, score)), R_GlobalEnv);
        UNPROTECT(4);
    }
    R_CheckUserInterrupt();
    return R_NilValue;
}

static void on_note(void *user, bool is_warning, const char *text) {
    call_guarded(signal_note, &(event){.run = user, .text = text, .is_warning = is_warning});
}

static bool on_progress(void *user, const char *stage, double done, double best_score) {
    session *run = user;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (now - run->polled_at >= seconds_between_polls) {
        run->polled_at = now;
        call_guarded(poll_r,
                     &(event){.run = run, .text = stage, .done = done, .best_score = best_score});
    }
    return !run->is_jumping;
}

void session_relay_notes(session *run) {
    chd_on_note(run->context, on_note, run);
}

session *session_enter(SEXP handle, SEXP progress) {
    session *run = R_ExternalPtrAddr(handle);
    if (!run) {
        Rf_error("this session of chordata is closed");
    }
    run->progress = progress;
    run->polled_at = R_NegInf;
    return run;
}

void session_check(session *run, chd_status status) {
    if (run->is_jumping) {
        run->is_jumping = false;
        R_ContinueUnwind(run->jump);
    }
    if (status) {
        call_package("signal_failure", (int)status, chd_message(run->context));
    }
}

/* ---- Opening and closing ---- */

void session_add_bytes(session *run, double bytes) {
    run->bytes += bytes;
    bytes_held += bytes;
}

static void release(SEXP handle) {
    session *run = R_ExternalPtrAddr(handle);
    if (!run) {
        return;
    }
    R_ClearExternalPtr(handle);
    bytes_held -= run->bytes;
    if (bytes_after_collection > bytes_held) {
        bytes_after_collection = bytes_held;
    }
    open_sessions--;
    free(run->text);
    chd_result_free(run->rows);
    chd_result_free(run->result);
    chd_model_free(run->model);
    chd_data_free(run->data);
    chd_table_free(run->table);
    chd_context_free(run->context);
    free(run);
}

SEXP session_open(void) {
    if (bytes_held - bytes_after_collection > bytes_between_collections) {
        R_gc();
        bytes_after_collection = bytes_held;
    }
    SEXP jump = PROTECT(R_MakeUnwindCont());
    SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, jump));
    R_RegisterCFinalizer(handle, release); /* not at exit, which may come from inside a job */
    session *run = calloc(1, sizeof *run);
    chd_context *context = run ? chd_context_new() : NULL;
    if (!context) {
        free(run);
        call_package("signal_failure", CHD_ERROR_MEMORY, "out of memory");
    } else {
        *run = (session){.context = context, .progress = R_NilValue, .jump = jump};
        R_SetExternalPtrAddr(handle, run);
        open_sessions++;
        session_add_bytes(run, bytes_of_any_session);
        chd_set_spelling(context, CHD_SPELLING_R);
        chd_on_progress(context, on_progress, run);
        session_relay_notes(run);
    }
    UNPROTECT(2);
    return handle;
}

SEXP session_close(SEXP handle) {
    release(handle);
    return R_NilValue;
}

SEXP session_count(void) {
    return Rf_ScalarInteger(open_sessions);
}

/* On whatever inputs the session has, and on the rows at `path` unless that is NULL. */
SEXP session_run(SEXP handle, SEXP job, SEXP path, SEXP progress) {
    session *run = session_enter(handle, progress);
    chd_inputs inputs = {.data = run->data,
                         .model = run->model,
                         .table = run->table,
                         .path = Rf_isNull(path) ? NULL : string_at(path, 0)};
    session_check(run, chd_run_job(run->context, string_at(job, 0), &inputs, &run->result));
    return R_NilValue;
}
