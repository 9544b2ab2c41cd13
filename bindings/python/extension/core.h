/* chordata._core: the public C API as plain Python functions, on the limited API of Python 3.11.
 * Whatever can be said in Python is said in the package. chordata/_core.pyi has the signatures. */
#ifndef CHD_BINDINGS_PYTHON_EXTENSION_CORE_H
#define CHD_BINDINGS_PYTHON_EXTENSION_CORE_H

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include <stdlib.h>
#include <string.h>

#include "chordata.h"

/* ---- handles.c ---- */

typedef enum py_kind {
    PY_SESSION,
    PY_TABLE,
    PY_DATA,
    PY_MODEL,
    PY_RESULT
} py_kind;

/* A capsule that owns `pointer`, even if this fails, and keeps `parent` alive, which may be NULL.
 * A NULL pointer gives None. */
PyObject *py_wrap(py_kind kind, void *pointer, PyObject *parent);

/* Converters for "O&". They borrow the pointer from its capsule. */
int py_as_session(PyObject *capsule, void *session);
int py_as_table(PyObject *capsule, void *table);
int py_as_data(PyObject *capsule, void *data);
int py_as_model(PyObject *capsule, void *model);
int py_as_result(PyObject *capsule, void *result);

/* ---- session.c ---- */

/* A context with the state of its callbacks. It owns every member. */
typedef struct py_session {
    chd_context *context;
    PyObject *notes;    /* a list, which gains (is_warning, text) */
    PyObject *progress; /* a callable, or None */
    PyObject *raised;   /* by a signal handler or a callback, until the library returns; or NULL */
    double next_poll;   /* in seconds of the monotonic clock */
    bool is_stopping;
} py_session;

/* The exception for a status, with the arguments (status, message). */
extern PyObject *py_failure;

void py_session_free(py_session *session);

/* Ends a call of the library: steals `value` and returns it, unless the call failed or something
 * was raised while it ran. */
PyObject *py_finish(py_session *session, chd_status status, PyObject *value);

/* Evaluates `call` while other Python threads run. */
#define PY_UNLOCKED(call)                                                                          \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        call;                                                                                      \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

static inline PyObject *py_none(void) {
    return Py_NewRef(Py_None);
}

/* None for NULL. A path in a message need not be UTF-8, so stray bytes are replaced. */
PyObject *py_text(const char *text);

/* The module's functions, a table for each file. */
extern PyMethodDef py_session_methods[], py_table_methods[], py_job_methods[], py_member_methods[];

#endif
